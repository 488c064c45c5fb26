"""How texts are grouped, and run through an encoder that is not being trained."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import groupby
from typing import TypeVar

import numpy as np
import torch

from modeling.devices import in_pieces_that_fit, mixed_precision
from projects.errors import gettext_noop
from projects.progress import Progress

Result = TypeVar("Result")

SCORING = gettext_noop("Scoring triples")

TOKENS_PER_BATCH = {"cpu": 1024, "mps": 4096, "cuda": 16384}


def unpadded_batches(lengths: Sequence[int], device: torch.device) -> Iterator[list[int]]:
    """Positions in `lengths`. The texts of a batch have the same number of tokens."""
    by_length = sorted(range(len(lengths)), key=lengths.__getitem__)
    for length, group in groupby(by_length, key=lengths.__getitem__):
        places, rows = list(group), max(1, TOKENS_PER_BATCH[device.type] // length)
        for start in range(0, len(places), rows):
            yield places[start : start + rows]


def padded(rows: Sequence[Sequence[int]], device: torch.device, fill: int = 0) -> tuple[torch.Tensor, torch.Tensor]:
    """The rows filled up to the longest, and their attention mask."""
    width = max(map(len, rows))
    values = torch.tensor([[*row, *[fill] * (width - len(row))] for row in rows], device=device)
    lengths = torch.tensor([len(row) for row in rows], device=device)
    return values, (torch.arange(width, device=device) < lengths[:, None]).long()


def run_batches(
    run: Callable[[list[int]], Result], batches: Iterable[list[int]], device: torch.device
) -> Generator[tuple[list[int], Result]]:
    """Each batch with its result, in order. A batch that does not fit in memory is split. Close this to stop early."""

    @torch.inference_mode()
    def run_whole(batch: list[int]) -> list[tuple[list[int], Result]]:
        return list(in_pieces_that_fit(lambda piece: (piece, run(piece)), batch))

    with batch_workers(device) as workers:
        for pieces in workers.map(run_whole, batches):
            yield from pieces


def run_all(
    run: Callable[[list[int]], torch.Tensor], lengths: Sequence[int], device: torch.device, progress: Progress
) -> np.ndarray:
    """`run` gives one number for each position in `lengths` that it is passed."""

    def in_mixed_precision(batch: list[int]) -> np.ndarray:
        with mixed_precision(device):
            return run(batch).float().cpu().numpy()

    results, done = np.empty(len(lengths)), 0
    with closing(run_batches(in_mixed_precision, unpadded_batches(lengths, device), device)) as batches:
        for places, values in batches:
            results[places], done = values, done + len(places)
            progress(SCORING, done / len(lengths))
    return results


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
