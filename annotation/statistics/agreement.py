"""All the agreement figures of one question. The pages, the API and the command show this same result."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from annotation.statistics.cohen_kappa import cohen_kappa
from annotation.statistics.fleiss_kappa import fleiss_kappa, kappa_interval
from annotation.statistics.gwet_ac1 import gwet_ac1
from annotation.statistics.krippendorff_alpha import interval_alpha, nominal_alpha, ordinal_alpha
from annotation.statistics.landis_koch import landis_koch_band
from annotation.statistics.percent_agreement import percent_agreement
from annotation.statistics.ratings import Floats, Ratings, defined
from projects.errors import Refusal, gettext_noop
from projects.tables.cells import excerpt, parse_number

METHOD = gettext_noop("Fleiss' kappa in Gwet's generalisation to unequal numbers of raters")


def measure_agreement(
    answers: pd.DataFrame, *, scale: str = "nominal", order: Sequence[str] | None = None
) -> dict[str, Any]:
    """Measure answers with the columns `item`, `worker` and `label`. What is undefined is None, with a reason.

    Only alpha uses the scale. Ordinal and interval labels are numbers, or else `order` lists them in equal steps.
    """
    return measure_ratings(Ratings.of(answers), scale=scale, order=order)


def measure_ratings(ratings: Ratings, *, scale: str, order: Sequence[str] | None) -> dict[str, Any]:
    alphas: dict[str, Callable[[Ratings], float]] = {
        "nominal": nominal_alpha,
        "ordinal": lambda ratings: ordinal_alpha(ratings, _positions(ratings.labels, order)),
        "interval": lambda ratings: interval_alpha(ratings, _positions(ratings.labels, order)),
    }
    statistics: dict[str, Callable[[Ratings], object]] = {
        "fleiss_kappa": fleiss_kappa,
        "kappa_interval": kappa_interval,
        "kappa_band": lambda ratings: landis_koch_band(fleiss_kappa(ratings)),
        "alpha": alphas[scale],
        "gwet_ac1": gwet_ac1,
        "percent_agreement": percent_agreement,
    }
    if ratings.workers == 2:
        statistics["cohen_kappa"] = cohen_kappa
    return {
        **defined(statistics, ratings),
        "items": int(ratings.paired.sum()),
        "items_left_out": int((~ratings.paired).sum()),
        "judgments": len(ratings.item),
        "workers": ratings.workers,
        "scale": scale,
        "method": METHOD,
    }


def _positions(labels: list[str], order: Sequence[str] | None) -> Floats:
    position_of = {label: float(step) for step, label in enumerate(order)}.get if order else parse_number
    positions = [position_of(label) for label in labels]
    if None in positions:
        raise Refusal("The label “{label}” has no place on the scale.", label=excerpt(labels[positions.index(None)]))
    return np.array(positions, dtype=np.float64)
