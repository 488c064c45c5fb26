"""Whether more labels still help, from two models that were measured on the same test items."""

from typing import Any

import numpy as np

from modeling.measures.binary import Statistic
from modeling.measures.bootstrap import difference, interval

GROWTH = 1.5
"""The later model must have this many times the labels: neighbouring rounds always look alike."""
WORTHWHILE_GAIN = 0.01
# Each verdict looks at one end of the interval, so each is a one-sided test at 5%.
LEVEL = 0.9


def judge_gain(earlier: Statistic, later: Statistic, items: int) -> dict[str, Any]:
    """`verdict` is `flat` when a worthwhile gain is ruled out, `rising` when there is a gain, or else `unclear`."""
    gain = difference(later, earlier)
    low, high = interval(gain, items, LEVEL) or (-1, 1)
    # Two models that both get a few items all right differ in no resample, which shows nothing.
    verdict = "flat" if high < WORTHWHILE_GAIN and items * WORTHWHILE_GAIN >= 1 else "rising" if low > 0 else "unclear"
    return {"verdict": verdict, "gain": gain(np.ones(items)), "interval": [low, high]}
