"""The paired comparisons that best-worst picks imply.

A pick says that the most beats every other object, and that every other object beats the least: five of the six pairs
in a set of four. Kiritchenko and Mohammad, "Best-Worst Scaling More Reliable than Rating Scales", 2017.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotation.statistics.ratings import Integers


@dataclass(frozen=True)
class Comparisons:
    objects: pd.DataFrame
    """`pivot, object, appearances`. The same word under two pivots is two objects."""
    winner: Integers
    """For each comparison, a row number of `objects`. So is `loser`."""
    loser: Integers
    judgment: Integers
    """For each comparison, the row number of its pick."""

    @classmethod
    def of(cls, picks: pd.DataFrame) -> "Comparisons":
        numbers: dict[tuple[str, str], int] = {}
        shown: list[int] = []
        pairs: list[tuple[int, int, int]] = []
        columns = (picks[name].tolist() for name in ("pivot", "objects", "most", "least"))
        for judgment, (pivot, objects, most, least) in enumerate(zip(*columns, strict=True)):
            if most == least or most not in objects or least not in objects:
                raise ValueError(f"{most!r} and {least!r} are not two different objects of {objects!r}")
            members = [numbers.setdefault((pivot, name), len(numbers)) for name in objects]
            top, bottom = numbers[pivot, most], numbers[pivot, least]
            shown += members
            pairs += [(top, other, judgment) for other in members if other != top]
            pairs += [(other, bottom, judgment) for other in members if other not in (top, bottom)]
        table = pd.DataFrame(list(numbers), columns=["pivot", "object"], dtype="str")
        table["appearances"] = np.bincount(np.array(shown, dtype=np.intp))
        return cls(table, *np.array(pairs, dtype=np.intp).reshape(-1, 3).T)
