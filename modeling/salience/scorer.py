"""What every salience model is behind the one interface.

A model's module has `train(setup, lesson) -> Scorer` and `restore(setup, stored) -> Scorer`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol

import numpy as np
import pandas as pd

from annotation.phrasing import Phrasing
from modeling.encoders.files import EncoderFiles, find_encoder
from modeling.salience.settings import Settings
from modeling.schedule import OnStep, Schedule
from projects.progress import Progress, silent

LOG_ODDS = "log_odds"
LABEL_COLUMNS = ["label", "sufficiency", "necessity"]


@dataclass(frozen=True)
class Setup:
    settings: Settings
    phrasings: Mapping[str, Phrasing]
    revision: str
    """That of `settings.encoder`."""
    cache: Path

    def encoder_files(self, progress: Progress = silent) -> EncoderFiles:
        return find_encoder(self.settings.encoder, self.revision, progress)

    def schedule(self) -> Schedule:
        chosen = self.settings
        assert chosen.epochs is not None and chosen.batch_size and chosen.learning_rate  # noqa: PT018
        return Schedule(chosen.epochs, chosen.batch_size, chosen.learning_rate, chosen.max_steps, chosen.seed)


@dataclass(frozen=True)
class Lesson:
    train: pd.DataFrame
    dev: pd.DataFrame | None
    """None unless it has both labels."""
    progress: Progress
    on_step: OnStep
    checkpoint: Path | None


@dataclass(frozen=True)
class Stored:
    tensors: dict[str, np.ndarray]
    facts: dict[str, Any] = field(default_factory=dict)
    """Anything that JSON can hold."""


class Scorer(Protocol):
    def outputs(self, triples: pd.DataFrame, progress: Progress) -> dict[str, np.ndarray]:
        """Uncalibrated `LOG_ODDS` of salience for at least one triple, and whatever else the model can show."""

    def stored(self) -> Stored: ...


def module_of(settings: Settings) -> ModuleType:
    return import_module(f"modeling.salience.{settings.kind.module}")
