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


def mixed_precision(device: torch.device, *, training: bool = False) -> torch.autocast:
    """bfloat16 where the hardware has it. It has the range of float32, so the loss needs no scaling.

    A CPU uses it only in training, so that a saved model gives the same scores on every CPU.
    """
    if device.type == "cuda":
        return torch.autocast("cuda", torch.bfloat16, enabled=torch.cuda.is_bf16_supported(including_emulation=False))
    return torch.autocast("cpu", torch.bfloat16, enabled=training and device.type == "cpu" and _cpu_has("avx512_bf16"))


class OneDnnLinear(torch.nn.Linear):
    def forward(self, values: torch.Tensor) -> torch.Tensor:
        if torch.is_autocast_enabled("cpu") or torch.is_grad_enabled():
            return super().forward(values)
        return torch.nn.functional.linear(values.to_mkldnn(), self.weight, self.bias).to_dense()


def use_widest_instructions(network: torch.nn.Module, device: torch.device) -> None:
    """torch's usual matrix product leaves AVX-512 unused on AMD's processors. oneDNN's does not."""
    if device.type == "cpu" and torch.backends.mkldnn.is_available() and _cpu_has("avx512_f"):
        for layer in network.modules():
            if type(layer) is torch.nn.Linear:
                layer.__class__ = OneDnnLinear


def _cpu_has(instructions: str) -> bool:
    return bool(torch.cpu.get_capabilities().get(instructions))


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
