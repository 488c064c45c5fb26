"""The state of a training run in one safetensors file: the trained parameters, the optimiser's moments, the step."""

from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from projects.errors import Refusal

STEP = "step"
MOMENTS = ("step", "exp_avg", "exp_avg_sq")


def save_checkpoint(
    path: Path, parameters: Mapping[str, torch.nn.Parameter], optimizer: torch.optim.Optimizer, step: int
) -> None:
    tensors = {STEP: torch.tensor(step)}
    for name, parameter in parameters.items():
        tensors[f"value/{name}"] = parameter.detach()
        tensors |= {f"{moment}/{name}": value for moment, value in optimizer.state.get(parameter, {}).items()}
    partial = path.with_suffix(".partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # Copies, because an LSTM on a GPU keeps its weights in one buffer, which safetensors refuses.
        save_file({name: tensor.to("cpu", copy=True).contiguous() for name, tensor in tensors.items()}, partial)
        partial.replace(path)
    except (OSError, SafetensorError) as error:
        raise Refusal(
            "The checkpoint {path} cannot be saved: {cause}. Check that its disk has room and can be written to.",
            path=path,
            cause=str(error),
        ) from error


def restore_checkpoint(
    path: Path, parameters: Mapping[str, torch.nn.Parameter], optimizer: torch.optim.Optimizer
) -> int:
    """The number of steps already made: 0 if there is no checkpoint, or if a power cut left it unreadable."""
    try:
        tensors = load_file(path)
    except (OSError, SafetensorError):
        return 0
    for name, parameter in parameters.items():
        with torch.no_grad():
            parameter.copy_(tensors[f"value/{name}"])
        if f"{MOMENTS[0]}/{name}" in tensors:
            optimizer.state[parameter] = {
                moment: tensors[f"{moment}/{name}"].to(parameter.device, copy=True) for moment in MOMENTS
            }
    return int(tensors[STEP])
