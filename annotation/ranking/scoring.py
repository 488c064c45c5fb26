"""All the figures of a ranking task, from its best-worst picks. No Django here."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from annotation.ranking.bradley_terry import bradley_terry
from annotation.ranking.calibration import THRESHOLD, calibrate
from annotation.ranking.comparisons import Comparisons
from annotation.ranking.split_half import split_half_reliability

PICK_COLUMNS = ["pivot", "set", "worker", "objects", "most", "least"]


@dataclass(frozen=True)
class Rankings:
    scores: pd.DataFrame
    """`pivot, object, score, appearances, probability, salient`, by pivot and then from the highest score down.

    `appearances` counts the judgments that showed the object. The last two are `pd.NA` without calibration.
    """
    calibration: dict[str, Any]
    """`labelled, accuracy, auc, reason`, and under `unanchored` the last three for pivots with no direct label."""
    reliability: dict[str, Any]
    """`split_half, spearman_brown, sets, reason`."""


def score_rankings(picks: pd.DataFrame, direct: Mapping[tuple[str, str], int], *, seed: int = 0) -> Rankings:
    """`picks` has one row for each judgment. `direct` gives 0 or 1 for the (pivot, object) that have a direct label."""
    if picks.empty:
        picks = pd.DataFrame(columns=PICK_COLUMNS)
    # Sorted, so that the random splits do not depend on the order in which the rows came.
    picks = picks.sort_values(["pivot", "set", "worker"])
    comparisons = Comparisons.of(picks)
    objects = comparisons.objects
    labels = np.array([direct.get(key) for key in zip(objects["pivot"], objects["object"], strict=True)], dtype=float)
    sets = picks.groupby(["pivot", "set"]).ngroup().to_numpy().astype(np.intp)

    # These vector products are too short to gain from threads, which on a busy machine only wait for each other.
    with threadpool_limits(1, user_api="blas"):
        scores = bradley_terry(comparisons.winner, comparisons.loser, len(objects))
        probabilities, calibration = calibrate(scores, pd.factorize(objects["pivot"])[0], labels, seed=seed)
        reliability = split_half_reliability(comparisons, sets, seed=seed)

    probability = pd.Series(probabilities, dtype="Float64")
    table = objects.assign(score=scores, probability=probability, salient=probability >= THRESHOLD)
    table = table.sort_values(["pivot", "score", "object"], ascending=[True, False, True], ignore_index=True)
    return Rankings(
        table[["pivot", "object", "score", "appearances", "probability", "salient"]], calibration, reliability
    )
