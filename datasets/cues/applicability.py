"""Applicability and coverage: equation 15 of Qu et al., "Commonsense Knowledge Salience Evaluation with a Benchmark
Dataset in E-commerce".

The equation comes from Niven and Kao, whose instances have a text for each label. A triple has one text, so read
instance by instance it would count every occurrence, whatever the labels. We follow the sentence before it: a cue is
applicable where it occurs with one label and, in the whole dataset, with no other.
"""

import math

import numpy as np
import pandas as pd

from datasets.concepts import CONCEPT_SIDES
from datasets.cues.occurrences import SIDES, Occurrences, find_occurrences
from datasets.cues.tokens import BIGRAM, KINDS

TOP_SHARE = 0.01
CARRIER_COLUMNS = ["triple", "side", "cue", "kind", "label", "applicability", "coverage"]


def cue_table(occurrences: Occurrences, labels: "pd.Series[str]") -> pd.DataFrame:
    """Every cue, highest coverage first, on the index of its column in `occurrences`.

    `label` is the one most over-represented among the cue's triples, `productivity` its share of them, and `z` how
    many standard errors that share lies above the label's share of the dataset.
    """
    codes, names = pd.factorize(labels, sort=True)
    counts = occurrences.anywhere.T @ np.eye(len(names))[codes]
    totals, base = counts.sum(axis=1, keepdims=True), np.bincount(codes) / len(codes)
    z = (counts - totals * base) / np.sqrt(np.maximum(totals * base * (1 - base), 1e-12))
    chosen = (np.arange(len(counts)), z.argmax(axis=1))
    held, total = counts[chosen], totals[:, 0]
    applicability = np.where(held == total, total, 0).astype(int)
    by_side = np.array([occurrences.on(side).sum(axis=0) for side in SIDES])
    table = pd.DataFrame(
        {
            "cue": occurrences.cues,
            "kind": occurrences.kinds,
            "label": np.array(names, dtype=object)[chosen[1]],
            "applicability": applicability,
            "coverage": applicability / len(codes),
            "side": np.array(SIDES)[by_side.argmax(axis=0)],
            "triples": total.astype(int),
            "productivity": held / np.maximum(total, 1),
            "z": z[chosen],
        }
    )
    # Of cues that tie, a word comes before its own characters and the bigrams around it.
    ties = (-table["cue"].str.len().to_numpy(), pd.Index(KINDS).get_indexer(pd.Index(occurrences.kinds)))
    return table.iloc[np.lexsort((*ties, -applicability))]


def top_cue_carriers(triples: pd.DataFrame, share: float = TOP_SHARE) -> pd.DataFrame:
    """The characters and words that rank in the top `share` for coverage, with the triples that carry them.

    `triples` has subject, predicate, object and label. The result has a row for each cue, triple and side, highest
    coverage first: `triple` is a value of `triples.index`, `side` the concept that holds the cue, and `label` what
    the cue gives away. A cue needs two triples, and both labels must occur in `triples`.
    """
    if triples["label"].nunique() < 2:
        return pd.DataFrame(columns=CARRIER_COLUMNS)
    occurrences = find_occurrences(triples)
    table = cue_table(occurrences, triples["label"])
    ranked = table[(table["kind"] != BIGRAM) & (table["side"] != "predicate")]
    top = ranked.head(math.ceil(share * len(ranked))).query("applicability > 1")
    carriers = []
    for side in CONCEPT_SIDES:
        rows, places = occurrences.on(side)[:, top.index.to_numpy()].nonzero()
        carriers.append(top.iloc[places].assign(triple=triples.index[rows], side=side, place=places, row=rows))
    return pd.concat(carriers).sort_values(["place", "row"], kind="stable")[CARRIER_COLUMNS].reset_index(drop=True)
