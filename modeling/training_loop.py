"""The one training loop, for any torch module with a loss."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import torch

from modeling.checkpoints import restore_checkpoint, save_checkpoint
from modeling.devices import halved, is_out_of_memory, mixed_precision
from modeling.schedule import OnStep, Schedule, ignore_step, rate_factor
from projects.errors import Refusal, gettext_noop
from projects.progress import Progress, silent

TRAINING = gettext_noop("Training the model")

WEIGHT_DECAY = 0.01
LARGEST_GRADIENT = 1.0
CHECKPOINT_SECONDS = 120


def fit(
    module: torch.nn.Module,
    loss_of: Callable[[list[int]], torch.Tensor],
    lengths: Sequence[int],
    schedule: Schedule,
    *,
    rate_multiples: Mapping[str, float] | None = None,
    checkpoint: Path | None = None,
    progress: Progress = silent,
    on_step: OnStep = ignore_step,
) -> None:
    """Trains the parameters that require gradients, where they are, and leaves the module in evaluation mode.

    `loss_of` gives the mean loss of the examples at some positions in `lengths`. `rate_multiples` multiplies the
    learning rate of the parameters whose names start with a key. To cancel, raise from `progress`.

    A run resumes from the file `checkpoint` if it exists, so its name must stand for the data and the settings.
    The caller deletes it once the model is safe.
    """
    parameters = {name: parameter for name, parameter in module.named_parameters() if parameter.requires_grad}
    device = next(iter(parameters.values())).device
    optimizer = adamw(parameters, schedule.learning_rate, rate_multiples or {})
    steps, steps_per_epoch = schedule.steps(len(lengths)), math.ceil(len(lengths) / schedule.batch_size)
    first_step = restore_checkpoint(checkpoint, parameters, optimizer) if checkpoint else 0
    rows_at_once, saved_at = schedule.batch_size, time.monotonic()
    batches: list[list[int]] = []

    def accumulate_gradients(batch: list[int]) -> float:
        total = 0.0
        for start in range(0, len(batch), rows_at_once):
            piece = batch[start : start + rows_at_once]
            with mixed_precision(device, training=True):
                loss = loss_of(piece) * len(piece) / len(batch)
            loss.backward()
            total += loss.item()
        return total

    module.train()
    for step in range(first_step, steps):
        progress(TRAINING, step / steps)
        epoch, place = divmod(step, steps_per_epoch)
        if place == 0 or not batches:
            batches = schedule.batches(lengths, epoch)

        while True:
            # Dropout depends on the step alone, so a checkpoint needs no random state.
            torch.manual_seed(schedule.seed + (step + 1) * 2_654_435_761)
            optimizer.zero_grad()
            try:
                loss = accumulate_gradients(batches[place])
                break
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                rows_at_once = halved(rows_at_once)
        if not math.isfinite(loss):
            raise Refusal("The loss stopped being a number at step {step}. Lower the learning rate.", step=step + 1)

        torch.nn.utils.clip_grad_norm_(parameters.values(), LARGEST_GRADIENT)
        for group in optimizer.param_groups:
            group["lr"] = group["peak_lr"] * rate_factor(step, steps)
        optimizer.step()

        if checkpoint and time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
            save_checkpoint(checkpoint, parameters, optimizer, step + 1)
            saved_at = time.monotonic()
        on_step(step + 1, steps, loss)

    optimizer.zero_grad()
    module.eval()
    progress(TRAINING, 1)


def adamw(
    parameters: Mapping[str, torch.nn.Parameter], rate: float, multiples: Mapping[str, float]
) -> torch.optim.Optimizer:
    groups: dict[tuple[float, float], list[torch.nn.Parameter]] = {}
    for name, parameter in parameters.items():
        multiple = next((multiple for prefix, multiple in multiples.items() if name.startswith(prefix)), 1)
        groups.setdefault((rate * multiple, WEIGHT_DECAY if parameter.dim() > 1 else 0), []).append(parameter)
    return torch.optim.AdamW(
        [{"params": members, "peak_lr": peak, "weight_decay": decay} for (peak, decay), members in groups.items()],
        fused=True,
    )
