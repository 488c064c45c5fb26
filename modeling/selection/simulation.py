"""Rounds replayed on labelled splits: train is the pool, and a label is seen only once its triple is chosen."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from annotation.phrasing import Phrasing
from modeling.metrics import evaluate
from modeling.salience.model import SalienceModel
from modeling.salience.settings import Settings
from modeling.salience.training import has_both_classes, prepare, train_model
from modeling.selection.quick_pool import EncodedTriples
from modeling.strategies import Pool, candidates_of, choose_batch, diverse_batch, strategy_named
from projects.errors import gettext_noop
from projects.progress import Progress, portion, silent

REPLAYING = gettext_noop("Replaying rounds")


def simulate(
    train: pd.DataFrame,
    dev: pd.DataFrame,
    test: pd.DataFrame,
    *,
    strategy: str,
    batch: int,
    labels: int,
    seed: int,
    encoder: str,
    phrasings: Mapping[str, Phrasing],
    cache: Path,
    progress: Progress = silent,
) -> list[dict[str, Any]]:
    """A point for each batch: the `labels` and `positives` so far, and their model's figures on test."""
    rule, train, labels = strategy_named(strategy), train.reset_index(drop=True), min(labels, len(train))
    # The whole pool decides the encoder, so that it stays the same from round to round.
    settings = prepare(train, Settings("quick", encoder, seed), phrasings, cache, progress).settings
    pools, model = Pools(train), None
    known, curve = np.empty(0, dtype=int), list[dict[str, Any]]()
    while len(known) < labels:
        size, pool = min(batch, labels - len(known)), train.drop(index=known.tolist())
        step = portion(progress, len(known) / labels, (len(known) + size) / labels)
        # `random` is the yardstick, so even its first batch is a random one.
        if model is None and rule.rule is not None:
            chosen = pool.index[diverse_batch(pool, size, seed + len(curve))]
        else:
            candidates = candidates_of(pool, size, len(known)).index
            scored = partial(pools.of, model, known, candidates.to_numpy(), step)
            chosen = candidates[choose_batch(rule, scored, len(candidates), size, seed + len(curve))]
        known = np.append(known, chosen)
        seen = train.loc[known]
        figures = evaluate([], [], [])
        if has_both_classes(seen):
            model = train_model(seen, dev, settings=settings, phrasings=phrasings, cache=cache)
            predicted = model.predict(test)
            figures = evaluate(test["label"], predicted["score"], predicted["salient"])
        point = {"labels": len(known), "positives": int(seen["label"].sum())}
        curve.append(point | {name: figures[name] for name in ("auc", "f1", "accuracy")})
        step(REPLAYING, 1)
    return curve


class Pools:
    """Keeps the encoded triples for as long as the rounds look at the same ones."""

    def __init__(self, triples: pd.DataFrame) -> None:
        self.triples = triples
        self.held = np.empty(0, dtype=int)

    def of(self, model: SalienceModel | None, known: np.ndarray, candidates: np.ndarray, progress: Progress) -> Pool:
        assert model is not None
        wanted = np.union1d(known, candidates)
        if not np.array_equal(wanted, self.held):
            self.held, self.encoded = wanted, EncodedTriples(model, self.triples.iloc[wanted], progress)
        return self.encoded.pool(model, np.searchsorted(wanted, known), np.searchsorted(wanted, candidates))
