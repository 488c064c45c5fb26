from typing import Any

import pandas as pd
from scipy.special import ndtri

from datasets.cues.applicability import cue_table
from datasets.cues.occurrences import find_occurrences
from datasets.cues.partial_input import partial_input_scores
from datasets.cues.tokens import KINDS
from projects.errors import gettext_noop
from projects.progress import Progress, silent

BOUND = 0.01
"""Qu et al. report every word of their training set below this coverage."""
SIGNIFICANCE = 0.01
ONE_LABEL = gettext_noop("A cue can give a label away only where there are triples of two labels.")


def audit_cues(
    triples: pd.DataFrame, *, top: int | None = None, seed: int = 0, progress: Progress = silent
) -> dict[str, Any]:
    """`triples` has subject, predicate, object and label. `top` shortens the two lists.

    `cues` occur with one label only. One counter-example takes a cue off that list, so `skewed` has those that occur
    with several and still favour one beyond chance: the z-test of Gardner et al., with Bonferroni's correction.
    """
    labels = triples["label"]
    sizes = {str(label): int(count) for label, count in labels.value_counts().sort_index().items()}
    audit: dict[str, Any] = {"triples": len(triples), "labels": sizes, "bound": BOUND}
    if len(sizes) < 2:
        undefined = ("highest_coverage", "within_bound", "over_bound", "majority_accuracy", "partial_input")
        return audit | dict.fromkeys(undefined) | {"reason": ONE_LABEL, "cues": [], "skewed": []}

    progress(gettext_noop("Counting cues"), 0.1)
    occurrences = find_occurrences(triples)
    table = cue_table(occurrences, labels)
    applicable = table[table["applicability"] > 0]
    beyond_chance = table["z"] > -ndtri(SIGNIFICANCE / len(table))
    skewed = table[beyond_chance & (table["applicability"] == 0)].sort_values("z", ascending=False, kind="stable")
    highest = applicable.groupby("kind")["coverage"].max()
    # A cue of one triple always has one label, and in under 100 triples it alone would pass the bound.
    over_bound = int(((applicable["coverage"] >= BOUND) & (applicable["applicability"] > 1)).sum())

    progress(gettext_noop("Training models on one concept"), 0.4)
    return audit | {
        "highest_coverage": {kind: float(highest.get(kind, 0)) for kind in KINDS},
        "within_bound": not over_bound,
        "over_bound": over_bound,
        "majority_accuracy": max(sizes.values()) / len(triples),
        "partial_input": partial_input_scores(occurrences, labels, seed),
        "reason": None,
        "cues": applicable[:top].to_dict("records"),
        "skewed": skewed[:top].to_dict("records"),
    }
