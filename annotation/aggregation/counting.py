"""The rules that count votes. Each gives an option for every row of a tally, or UNKNOWN where it decides nothing."""

import numpy as np

from annotation.aggregation.votes import UNKNOWN, Codes


def majority(tally: Codes, *, ordinal: bool) -> Codes:
    """The most voted option. On an ordinal scale it is the lower median, which is the majority if there is one."""
    if ordinal:
        return (2 * tally.cumsum(axis=1) >= tally.sum(axis=1, keepdims=True)).argmax(axis=1)
    return at_least(tally, 1)


def unanimity(tally: Codes) -> Codes:
    return np.where(tally.max(axis=1) == tally.sum(axis=1), tally.argmax(axis=1), UNKNOWN)


def at_least(tally: Codes, votes: int) -> Codes:
    """The most voted option, if it has so many votes and no other has as many."""
    most = tally.max(axis=1)
    alone = (tally == most[:, None]).sum(axis=1) == 1
    return np.where(alone & (most >= votes), tally.argmax(axis=1), UNKNOWN)
