"""Majority vote. On an ordinal scale it is the median, which is the majority whenever there is one."""

import numpy as np
import pandas as pd

from annotation.kinds import Question


def majority(items: pd.Series, answers: pd.Series, question: Question) -> pd.DataFrame:
    """For each item: `label` (missing for a tie), `votes`, and whether it is `unanimous`."""
    keys = np.array(question.ascending_keys, dtype=object)
    options = pd.Index(keys).get_indexer(pd.Index(answers))
    rows, index = pd.factorize(items[options >= 0])
    tally = np.zeros((len(index), len(keys)), dtype=int)
    np.add.at(tally, (rows, options[options >= 0]), 1)
    votes, most = tally.sum(axis=1), tally.max(axis=1)
    if question.ordinal:
        label = keys[(2 * tally.cumsum(axis=1) >= votes[:, None]).argmax(axis=1)]
    else:
        label = keys[tally.argmax(axis=1)]
        label[(tally == most[:, None]).sum(axis=1) > 1] = None
    return pd.DataFrame({"label": label, "votes": votes, "unanimous": most == votes}, index=index)
