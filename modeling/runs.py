"""Training one run on a worker, measuring it, and keeping it."""

import json
import platform
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd
from django.conf import settings
from django.core.files.base import ContentFile, File

from annotation.models import Task
from modeling.encoder_names import require_hub_name
from modeling.learners import learner_of
from modeling.learners.base import Learner, Watch
from modeling.measures.bootstrap import interval
from modeling.metrics import figures_of
from modeling.models import Run
from modeling.release_splits import Splits
from projects.errors import Refusal, gettext_noop
from projects.progress import portion
from projects.storage import unused_name
from projects.tables.writing import jsonl_bytes

LIBRARIES = ("bsee", "torch", "transformers", "scikit-learn", "numpy")
MOST_GROUPS = 30
MOST_MISTAKES = 20
MEASURING = gettext_noop("Measuring the model")


@dataclass(frozen=True)
class Trained:
    model: Any
    predictions: pd.DataFrame


def can_train(splits: Splits) -> bool:
    return splits.train["label"].nunique() > 1


def train_run(task: Task, run: Run, splits: Splits, watch: Watch) -> Trained:
    """Fills in `run`, but does not save it."""
    learner, variant = learner_of(task), dict(run.variant)
    if not can_train(splits):
        raise Refusal("Training needs labels of at least two classes in train. Label more items.")
    if "encoder" in variant:
        require_hub_name(variant["encoder"])
    elif settings.ENCODER:
        variant["encoder"] = settings.ENCODER

    started, training = time.monotonic(), replace(watch, progress=portion(watch.progress, 0, 0.88))
    model = learner.train(task, replace(splits, test=splits.test.iloc[:0]), variant, run.seed, training)
    run.seconds, run.settings = time.monotonic() - started, learner.settings_of(model)
    run.trained_on = run.settings.pop("trained_on", len(splits.train))
    run.versions = {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}

    dev = learner.predict_dev(model, splits.dev, portion(watch.progress, 0.88, 0.9))
    test = learner.predict(model, splits.test, portion(watch.progress, 0.9, 0.99))
    watch.progress(MEASURING, 0.99)
    run.metrics = {"dev": measure(learner, dev), "test": measure(learner, test)}
    run.analysis = analysis_of(learner, test)
    return Trained(model, test)


def measure(learner: Learner[Any], predictions: pd.DataFrame) -> dict[str, Any]:
    return figures_of(learner.statistics(predictions), len(predictions), learner.why_undefined)


def analysis_of(learner: Learner[Any], test: pd.DataFrame) -> dict[str, Any]:
    groups, is_wrong = test[learner.grouped_by[0]], test["label"] != test["predicted"]
    wrong = test[is_wrong]
    surest = (wrong["score"] - test["score"].median()).abs().sort_values(ascending=False)
    return {
        "intervals": {name: interval(statistic, len(test)) for name, statistic in learner.statistics(test).items()},
        "curves": learner.curves(test),
        "groups": [
            {"name": name, "errors": int(is_wrong[groups == name].sum()), **measure(learner, test[groups == name])}
            for name in groups.value_counts().index[:MOST_GROUPS]
        ],
        "mistakes": _records(wrong.loc[surest.groupby(wrong["label"]).head(MOST_MISTAKES // 2).index[:MOST_MISTAKES]]),
    }


def _records(rows: pd.DataFrame) -> list[dict[str, Any]]:
    return [{str(key): value for key, value in row.items()} for row in rows.to_dict("records")]


def _store_files(run: Run, trained: Trained) -> None:
    """Before the transaction that saves the run, because a fine-tuned encoder is hundreds of megabytes."""
    with tempfile.TemporaryDirectory() as name, tempfile.TemporaryFile() as packed:
        folder = Path(name)
        trained.model.save(folder)
        with zipfile.ZipFile(packed, "w") as archive:
            for path in sorted(folder.rglob("*")):
                archive.write(path, path.relative_to(folder))
        run.archive.save(unused_name("models/", ".zip"), File(packed), save=False)
    predictions = ContentFile(jsonl_bytes(_records(trained.predictions)))
    run.predictions.save(unused_name("models/", ".jsonl"), predictions, save=False)


@contextmanager
def files_of(run: Run, trained: Trained) -> Iterator[None]:
    """Stores the run's files, and deletes them again unless the block, which saves the run, succeeds."""
    try:
        _store_files(run, trained)
        yield
    except BaseException:
        run.archive.delete(save=False)
        run.predictions.delete(save=False)
        raise


def predictions_of(run: Run) -> pd.DataFrame:
    with run.predictions.open("rb") as file:
        return pd.DataFrame(map(json.loads, file.read().splitlines()))


@contextmanager
def loaded(task: Task, run: Run) -> Iterator[Any]:
    with tempfile.TemporaryDirectory() as folder:
        with run.archive.open("rb") as file, zipfile.ZipFile(file) as archive:
            archive.extractall(folder)
        yield learner_of(task).load(Path(folder))
