"""Cross-validation. Whatever a model tunes, it tunes inside each training fold."""

from dataclasses import replace

import numpy as np
import pandas as pd
import torch
from sklearn.model_selection import GroupKFold, KFold
from threadpoolctl import threadpool_limits

from modeling.encoders.batching import batch_workers
from modeling.plausibility.lexicon import Events, folded
from modeling.plausibility.settings import Settings, module_of
from projects.errors import Refusal, gettext_noop
from projects.progress import Progress, portion, silent

VALIDATING = gettext_noop("Cross-validating")


def folds_of(events: pd.DataFrame, count: int, seed: int, group_by: str | None = None) -> list[np.ndarray]:
    """The positions that each fold holds out. With `group_by`, all the events of one such word are in one fold."""
    groups = folded(events)[group_by].to_numpy() if group_by else np.arange(len(events))
    if (distinct := len(set(groups))) < count:
        raise Refusal(
            "{folds} folds need at least as many different {things}, and there are {count}.",
            folds=count,
            things=f"{group_by}s" if group_by else "events",
            count=distinct,
        )
    if group_by:
        return [fold for _, fold in GroupKFold(count, shuffle=True, random_state=seed).split(groups, groups=groups)]
    return [fold for _, fold in KFold(count, shuffle=True, random_state=seed).split(groups)]


def held_out(
    events: Events, labels: np.ndarray, folds: list[np.ndarray], settings: Settings, progress: Progress = silent
) -> np.ndarray:
    """Each event's log odds from a model that was trained on the other folds."""
    module = module_of(settings)

    def predict(fold: np.ndarray) -> np.ndarray:
        train = np.setdiff1d(np.arange(len(events)), fold)
        if len(set(labels[train])) == 1:
            return np.full(len(fold), 2.0 * labels[train[0]] - 1)
        return module.log_odds(module.fit(events[train], labels[train], settings), events[fold], settings)

    log_odds = np.empty(len(events))
    with batch_workers(torch.device("cpu")) as workers, threadpool_limits(1, "blas"):
        for done, (fold, values) in enumerate(zip(folds, workers.map(predict, folds), strict=True), 1):
            log_odds[fold] = values
            progress(VALIDATING, done / len(folds))
    return log_odds


def accuracies(
    table: pd.DataFrame,
    events: Events,
    settings: Settings,
    *,
    folds: int = 10,
    runs: int = 1,
    group_by: str | None = None,
    progress: Progress = silent,
) -> list[float]:
    """One for each run, whose folds and starting weights come from the next seed. `events` is `table`, encoded."""
    labels, found = table["label"].to_numpy(), []
    for run in range(runs):
        seeded = replace(settings, seed=settings.seed + run)
        step = portion(progress, run / runs, (run + 1) / runs)
        log_odds = held_out(events, labels, folds_of(table, folds, seeded.seed, group_by), seeded, step)
        found.append(float(np.mean((log_odds > 0) == labels)))
    return found
