"""Student's paired t-test, of two models that were trained with the same seeds."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.special import stdtr

from projects.errors import gettext_noop

FEW_SEEDS = gettext_noop("A t-test needs at least two seeds that both models have finished.")
NO_SPREAD = gettext_noop("The difference is the same for every seed, so a t-test is undefined.")
ROUNDING = 1e-9


def paired_t_test(first: Mapping[int, float], second: Mapping[int, float]) -> dict[str, Any]:
    """Takes a figure for each seed. The p-value is two-sided."""
    gaps = np.array([first[seed] - second[seed] for seed in first.keys() & second.keys()])
    undefined = {"seeds": len(gaps), "difference": float(gaps.mean()) if len(gaps) else None, "t": None, "p": None}
    if len(gaps) < 2:
        return undefined | {"reason": FEW_SEEDS}
    if np.ptp(gaps) < ROUNDING:
        return undefined | {"reason": NO_SPREAD}
    t = float(gaps.mean() / gaps.std(ddof=1) * np.sqrt(len(gaps)))
    return undefined | {"t": t, "p": float(2 * stdtr(len(gaps) - 1, -abs(t))), "reason": None}
