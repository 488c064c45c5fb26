"""How texts are grouped, and run through a frozen encoder."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import groupby

import torch

TOKENS_PER_BATCH = {"cpu": 1024, "mps": 4096, "cuda": 16384}


def unpadded_batches(lengths: Sequence[int], device: torch.device) -> Iterator[list[int]]:
    """Positions in `lengths`. The texts of a batch have the same number of tokens."""
    by_length = sorted(range(len(lengths)), key=lengths.__getitem__)
    for length, group in groupby(by_length, key=lengths.__getitem__):
        places, rows = list(group), max(1, TOKENS_PER_BATCH[device.type] // length)
        for start in range(0, len(places), rows):
            yield places[start : start + rows]


@contextmanager
def batch_workers(device: torch.device) -> Iterator[Executor]:
    """On a CPU, each core gets batches of its own.

    Threads that share a batch wait for each other after every operation, and crawl while the web server has a core.
    """
    threads = torch.get_num_threads()
    workers = ThreadPoolExecutor(threads if device.type == "cpu" else 1, initializer=lambda: torch.set_num_threads(1))
    try:
        yield workers
    finally:
        workers.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)
