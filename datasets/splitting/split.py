import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from projects.errors import Refusal

Integers = NDArray[np.intp]
Floats = NDArray[np.float64]

SPLITS = ("train", "dev", "test")
LEFT_OUT = "left_out"
DEFAULT_RATIOS = (70, 15, 15)


@dataclass(frozen=True)
class Split:
    rows: "pd.Series[str]"
    """For each triple, on the index that it came with: one of `SPLITS`, or `LEFT_OUT`."""
    placements: dict[str, str]
    """The split of each unit (folded concept, or item key) of the kept rows. Pass it on as `fixed` next time."""

    @property
    def sizes(self) -> dict[str, int]:
        return {name: int((self.rows == name).sum()) for name in (*SPLITS, LEFT_OUT)}


def target_shares(ratios: Sequence[float]) -> Floats:
    if len(ratios) != len(SPLITS) or min(ratios) < 0 or not 0 < sum(ratios) < math.inf:
        raise Refusal("The ratios must be three numbers, for train, dev and test: none negative and not all zero.")
    return np.array(ratios, dtype=np.float64) / sum(ratios)


def generator(seed: int) -> np.random.Generator:
    """Any whole number is a seed, though numpy takes no negative one."""
    return np.random.default_rng(seed % 2**64)
