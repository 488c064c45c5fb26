"""An early release places concepts for good, when few of their triples have labels. The candidates show the rest."""

import numpy as np
import pandas as pd

from datasets.concepts import concepts_of, holds_any

WORTH_A_LOOK = 0.05
"""Upcoming triples, as a share of the present ones."""
MOST_UPCOMING = 30_000
MOST_WEIGHT = 3
"""A triple that has been paid for counts up to this many times as much as one that may never be."""


def with_upcoming(triples: pd.DataFrame, upcoming: pd.DataFrame) -> pd.DataFrame | None:
    """The triples to partition in place of `triples`, or None if the upcoming ones would make no difference."""
    touching = holds_any(upcoming, concepts_of(triples))
    if not touching.any() or len(upcoming) < WORTH_A_LOOK * len(triples):
        return None
    near = holds_any(upcoming, concepts_of(upcoming[touching]))
    by_distance = upcoming.assign(touching=touching, near=near).sort_values(
        ["touching", "near", "key"], ascending=False
    )
    nearest = by_distance.head(max(MOST_UPCOMING, len(triples)))
    weight = int(np.clip(round(len(nearest) / len(triples)), 1, MOST_WEIGHT))
    # As a label of its own, "not yet" gives each split its share of the present triples.
    present = triples if "label" in triples else triples.assign(label="present")
    columns = ["subject", "predicate", "object", "label"]
    return pd.concat([*[present[columns]] * weight, nearest.assign(label="")[columns]], ignore_index=True)
