"""A label and a confidence for each item, from the answers to one question."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotation.aggregation import counting, verdict
from annotation.aggregation.dawid_skene import fit
from annotation.aggregation.votes import UNKNOWN, Floats, Votes, collect_votes
from projects.errors import Refusal

RULES = ("model", "majority", "unanimity", "at_least")


@dataclass(frozen=True)
class Aggregate:
    labels: pd.DataFrame
    """By item, for those with a vote: `label` and `confidence` (None and NaN if undecided), `votes`, `unanimous`."""
    confusion: pd.DataFrame | None
    """Under the `model` rule: by `worker` and `truth`, the chance of giving each option (the columns)."""


def aggregate(
    answers: pd.DataFrame,
    options: Sequence[str],
    *,
    ordinal: bool = False,
    rule: str = "model",
    at_least: int | None = None,
    truth: pd.Series | None = None,
) -> Aggregate:
    """`answers` has `item`, `worker` and `label`; `options` ascend; `truth` holds known labels by item.

    A known item keeps its known label under every rule. Under the counting rules, confidence is the label's share of
    the votes.
    """
    if rule not in RULES:
        raise Refusal("There is no rule “{rule}”. The rules are: {rules}.", rule=rule, rules=", ".join(RULES))
    if rule == "at_least" and (at_least is None or at_least < 1):
        raise Refusal("The rule at_least needs a number of votes, 1 or more.")
    votes = collect_votes(answers, options, ordinal=ordinal, truth=truth)
    tally, confusion = votes.tally, None
    if not tally.size:
        choice, support = np.zeros(0, dtype=np.intp), np.zeros(tally.shape)
    elif rule == "model":
        model = fit(votes)
        choice, support, confusion = verdict.choose(model), verdict.chances(model).T, model.confusion
    else:
        support = tally / votes.counts[:, None]
        if rule == "majority":
            choice = counting.majority(tally, ordinal=ordinal)
        else:
            choice = counting.unanimity(tally) if rule == "unanimity" else counting.at_least(tally, at_least or 1)

    known = votes.known != UNKNOWN
    choice = np.where(known, votes.known, choice)
    confidence = np.where(known, 1.0, support[np.arange(len(choice)), choice])
    labels = pd.DataFrame(
        {
            "label": pd.Series(np.array([*options, None], dtype=object)[choice], votes.items, dtype=object),
            "confidence": np.where(choice == UNKNOWN, np.nan, confidence),
            "votes": votes.counts,
            "unanimous": votes.is_unanimous,
        },
        index=votes.items,
    )
    return Aggregate(labels, _by_worker(votes, confusion) if rule == "model" else None)


def _by_worker(votes: Votes, confusion: Floats | None) -> pd.DataFrame:
    rows = pd.MultiIndex.from_product([votes.workers, votes.options], names=["worker", "truth"])
    values = None if confusion is None else confusion.reshape(len(rows), -1)
    return pd.DataFrame(values, index=rows, columns=votes.options, dtype=float)
