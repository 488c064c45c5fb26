"""Spearman's correlation of salience with click-through rate.

A query and a title belong to a triple when the query is its concept and the title names its product. The triple's
rate is the mean of theirs.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from modeling.applications.knowledge import FIELDS, Knowledge, folded, products_in
from modeling.applications.position_bias import attention
from projects.errors import Refusal, gettext_noop

FEWEST_TRIPLES = 3
FEW_TRIPLES = gettext_noop(
    "Fewer than three triples match. A query must be a triple's concept, and a title must name its other side."
)
NO_SPREAD = gettext_noop("Every triple has the same salience or the same rate, so there is no correlation.")


def correlate_clicks(
    log: pd.DataFrame, knowledge: Knowledge, predicates: Sequence[str] = ()
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """A row for each triple that the log matches, and the figures."""
    links = knowledge.links(predicates)
    if knowledge.predict is None and links[["label", "score"]].isna().all(axis=None):
        raise Refusal("No triple has a salience label or a score. Give such triples, or a model to score them.")
    pairs = rates_of(log[log["impressions"] > 0])
    asked = pairs[pairs["query"].isin(links["concept_key"])]
    named = products_in(asked["title"], links["product"]).join(asked.drop(columns="title"), on="title")
    seen = named.groupby(["query", "product"]).agg(
        ctr=("ctr", "mean"), raw_ctr=("raw_ctr", "mean"), titles=("title", "size"), impressions=("impressions", "sum")
    )
    matched = links.drop_duplicates(FIELDS).merge(seen, left_on=["concept_key", "product"], right_index=True)
    rows = knowledge.judged(matched).dropna(subset="score").sort_values("ctr", ascending=False, kind="stable")
    figures = spearman(rows["score"], rows["ctr"]) | {"triples": len(rows), "corrected": "position" in log}
    figures["uncorrected"] = spearman(rows["score"], rows["raw_ctr"])["spearman"]
    return rows[[*FIELDS, "score", *seen.columns]], figures


def rates_of(log: pd.DataFrame) -> pd.DataFrame:
    """For each folded `query` and `title`: `raw_ctr`, and `ctr` as it would be at the first position."""
    log = log.assign(query=folded(log["query"]), title=folded(log["title"]), looks=log["impressions"])
    if "position" in log and len(log):
        pairs = log.groupby(["query", "title"]).ngroup().to_numpy()
        positions = np.unique(log["position"], return_inverse=True)[1]
        log["looks"] *= attention(pairs, positions, log["clicks"].to_numpy(), log["impressions"].to_numpy())[positions]
    sums = log.groupby(["query", "title"], as_index=False)[["clicks", "impressions", "looks"]].sum()
    return sums.assign(ctr=sums["clicks"] / sums["looks"], raw_ctr=sums["clicks"] / sums["impressions"])


def spearman(scores: pd.Series, rates: pd.Series) -> dict[str, Any]:
    # Rounded, so that equal rates which were summed in different orders tie.
    rates = rates.astype(float).round(12)
    if len(scores) < FEWEST_TRIPLES or min(scores.nunique(), rates.nunique()) < 2:
        return {"spearman": None, "p": None, "reason": FEW_TRIPLES if len(scores) < FEWEST_TRIPLES else NO_SPREAD}
    result = spearmanr(scores, rates)
    return {"spearman": float(result.statistic), "p": float(result.pvalue), "reason": None}
