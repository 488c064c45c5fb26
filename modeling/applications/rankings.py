"""A model's scores against people's rankings of the objects of one subject and predicate."""

from typing import Any

import pandas as pd

from modeling.applications.knowledge import FIELDS, Predict, folded
from modeling.measures.preference import preference_precision


def compare_with_rankings(ranked: pd.DataFrame, predict: Predict) -> tuple[pd.DataFrame, dict[str, Any]]:
    """`ranked` has the fields and people's `preference`. Only triples that are in a pair are scored."""
    groups = ranked.groupby([folded(ranked["subject"]), folded(ranked["predicate"])]).ngroup()
    paired = ranked.loc[ranked["preference"].groupby(groups).transform("nunique") > 1, [*FIELDS, "preference"]]
    rows = paired.assign(score=predict(paired)["score"])
    return rows, preference_precision(groups[rows.index], rows["preference"], rows["score"]) | {"triples": len(rows)}
