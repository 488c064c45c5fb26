"""The interface. Its defaults suit a yes-or-no task that has releases, and whose rounds choose among its items."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

import pandas as pd
from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.models import Task
from datasets.models import Release
from modeling import item_pool
from modeling.measures.binary import Statistic
from modeling.measures.curves import curves
from modeling.metrics import WHY_UNDEFINED, binary_statistics
from modeling.release_splits import Splits, splits_of
from modeling.schedule import OnStep, ignore_step
from modeling.strategies import STRATEGIES, Strategy, diverse_batch
from projects.errors import gettext_noop
from projects.progress import Progress

Variant = dict[str, Any]
"""`model`, and any of the learner's `options`. With `BSEE_ENCODER` set, it always has an `encoder`."""

ENCODER = forms.CharField(label=_("Encoder"), max_length=200, required=False)


def one_of(names: tuple[str, ...], label: Any, help_text: Any) -> forms.Field:
    choices = [("", _("Default")), *((name, name) for name in names)]
    return forms.ChoiceField(label=label, help_text=help_text, choices=choices, required=False)


class Model(Protocol):
    def save(self, folder: Path) -> None:
        """The folder becomes the run's download."""


@dataclass(frozen=True)
class Watch:
    """How a training run is followed and resumed."""

    progress: Progress
    on_step: OnStep = ignore_step
    checkpoints: Path | None = None
    """A folder that outlives a killed worker, and may not exist yet."""


@dataclass(frozen=True)
class Study:
    """A preset experiment."""

    title: str
    summary: str
    variants: Sequence[Variant]
    axis: str = ""
    """The numeric setting to draw the results against, if there is one."""


@dataclass(frozen=True)
class Request:
    """What a round is asked for."""

    strategy: str
    size: int
    seed: int


@dataclass(frozen=True)
class Choice:
    rows: pd.DataFrame
    """Rows of the pool, best first."""
    details: dict[str, Any] = field(default_factory=dict)
    """Kept with the round as JSON, after `queue` has seen it."""


M = TypeVar("M", bound=Model)


class Learner(ABC, Generic[M]):
    """Rows are DataFrames with the kind's fields. Labelled ones also have the kind's id field and a `label`."""

    models: Mapping[str, tuple[str, str]]
    """Each model's title and a line about it, by name. Texts here are `gettext_noop` strings."""
    round_model: str
    options: Mapping[str, forms.Field] = {}
    """The settings that a lead may change, none of them required. `encoder` is kept from naming a folder."""
    studies: Mapping[str, Study] = {}
    strategies: Mapping[str, Strategy] = STRATEGIES
    metrics: Mapping[str, str] = {"f1": "F1", "accuracy": gettext_noop("Accuracy"), "auc": "AUC"}
    headline = "auc"
    """The metric of the learning curve."""
    why_undefined: Mapping[str, str] = WHY_UNDEFINED
    grouped_by = ("predicate", _("Predicate"))
    """The column by which errors are counted, and its heading."""
    has_releases = True
    round_template = ""
    """Shown on a round's card, with `round.details`."""

    def applies(self, option: str, model: str) -> bool:
        """An option that a model lacks is left out of its variant."""
        return True

    def splits(self, task: Task, release: Release | None) -> Splits:
        """Without releases, a row must stay in its split from call to call."""
        assert release is not None
        return splits_of(release)

    @abstractmethod
    def train(self, task: Task, splits: Splits, variant: Variant, seed: int, watch: Watch) -> M:
        """`splits.train` has at least two classes. `splits.test` is empty."""

    @abstractmethod
    def settings_of(self, model: M) -> dict[str, Any]:
        """Everything that the model was trained with, as JSON. Pages show `threshold`; `trained_on` counts its rows."""

    @abstractmethod
    def load(self, folder: Path) -> M: ...

    @abstractmethod
    def predict(self, model: M, rows: pd.DataFrame, progress: Progress) -> pd.DataFrame:
        """`rows` with `score` and `predicted`, which compares with `label`. There may be no rows."""

    def predict_dev(self, model: M, dev: pd.DataFrame, progress: Progress) -> pd.DataFrame:
        """For a model that keeps its scores of dev from training."""
        return self.predict(model, dev, progress)

    def statistics(self, predictions: pd.DataFrame) -> dict[str, Statistic]:
        """One for each of `metrics`."""
        return binary_statistics(predictions["label"], predictions["score"], predictions["predicted"])

    def curves(self, predictions: pd.DataFrame) -> dict[str, list[list[float]]]:
        return curves(predictions["label"].to_numpy(dtype=int), predictions["score"].to_numpy(dtype=float))

    def label_name(self, task: Task, label: Any) -> str:
        """A `label` or `predicted` value, for people."""
        question = next(each for each in task.shown_questions if each.key == task.spec.target)
        return next((option.label for option in question.options if label in (option.score, option.key)), str(label))

    def pool(self, task: Task) -> pd.DataFrame:
        """Everything that a round may choose, with a stable integer index."""
        return item_pool.open_items(task)

    @abstractmethod
    def choose(
        self, task: Task, model: M, splits: Splits, candidates: pd.DataFrame, request: Request, progress: Progress
    ) -> Choice:
        """Up to `request.size` of the candidates, which are a part of the pool that is small enough to score."""

    def choose_without_model(self, task: Task, pool: pd.DataFrame, request: Request) -> Choice:
        return Choice(pool.iloc[diverse_batch(pool, request.size, request.seed)])

    def queue(self, task: Task, choice: Choice, size: int, *, by_model: bool) -> list[int]:
        """The ids of up to `size` items to move to the front. Runs in the round's last transaction.

        A choice has rows to spare, because annotation and releases went on while the model trained.
        """
        return item_pool.reserve(task, choice.rows, size, keep_in_train=by_model)
