"""Where a network runs, in what precision, and what happens when the memory there runs out."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import torch

from projects.errors import Refusal

Result = TypeVar("Result")

# Only CUDA has an exception class for it.
OUT_OF_MEMORY_MESSAGES = ("out of memory", "can't allocate memory")


def best_device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def mixed_precision(device: torch.device) -> torch.autocast:
    """bfloat16 on the GPUs that have it. It has the range of float32, so the loss needs no scaling."""
    native = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.autocast(device.type if native else "cpu", torch.bfloat16, enabled=native)


def is_out_of_memory(error: RuntimeError) -> bool:
    return isinstance(error, torch.OutOfMemoryError) or any(words in str(error) for words in OUT_OF_MEMORY_MESSAGES)


def halved(batch_size: int) -> int:
    """The size to try after a batch did not fit."""
    if batch_size == 1:
        raise Refusal("The memory ran out, even for one example at a time. Choose a smaller encoder, or free memory.")
    return (batch_size + 1) // 2


def in_pieces_that_fit(run: Callable[[list[int]], Result], batch: Sequence[int]) -> Iterator[Result]:
    """The results of `run` on the whole batch, or on its pieces in order."""
    start, size = 0, len(batch)
    while piece := list(batch[start : start + size]):
        try:
            result = run(piece)
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
            size = halved(len(piece))
        else:
            start += len(piece)
            yield result
