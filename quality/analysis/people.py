"""Each annotator's figures, from the judgments that count."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from annotation.statistics.agreement_with_others import agreement_with_others, label_shares
from annotation.statistics.worker_flags import dissent, one_answer, pace
from quality.analysis.ballots import Ballots, order_of
from quality.analysis.pairs import commonest_labels, records


def profiles(ballots: Ballots, judgments: pd.DataFrame) -> list[dict[str, Any]]:
    """`judgments` is the frame that the ballots were made of."""
    agreement = agreement_with_others((ballots.ratings(each), order_of(each)) for each in ballots.questions)
    against, speed = dissent(agreement), pace(judgments["worker"], _seconds_or_gaps(judgments))
    table = pd.DataFrame(
        {
            "judgments": pd.Series(ballots.worker).value_counts(),
            "seconds": speed["seconds"],
            "percent_agreement": agreement["percent_agreement"],
            "kappa": agreement["kappa"],
        }
    )
    table["shared_items"] = agreement["items"].reindex(table.index, fill_value=0).astype(int)
    flags: dict[int, list[dict[str, Any]]] = {worker: [] for worker in table.index}
    for worker in against.index[against["disagrees"]]:
        flags[worker].append({"flag": "disagrees", "typical": float(against["typical"].iloc[0])})
    for question in ballots.questions:
        found = one_answer(ballots.ratings(question, sampled=False))
        for worker, habit in zip(found.index, records(found), strict=True):
            flags[worker].append({"flag": "one_answer", "question": question.key, **habit})
    for worker in speed.index[speed["rushing"]]:
        flags[worker].append({"flag": "rushing", "typical": float(speed["typical"].iloc[0])})
    return [row | {"flags": flags[row["member"]]} for row in records(table.rename_axis("member").reset_index())]


def habits(ballots: Ballots, confusions: Mapping[str, pd.DataFrame | None]) -> dict[str, dict[str, Any]]:
    """By member and question: the commonest `options`, the `shares` that the member and the `others` give them on the
    same items, and the estimated `confusion`, with a row for each true option."""
    found: dict[str, dict[str, Any]] = {}
    for question in ballots.questions:
        ratings, confusion = ballots.ratings(question, sampled=False), confusions.get(question.key)
        if not ratings.paired.any():
            continue
        options = commonest_labels(ratings)
        own, others = (each[:, [ratings.labels.index(key) for key in options]] for each in label_shares(ratings))
        matrices: list[Any] = [None] * ratings.workers
        if confusion is not None:
            rows = confusion.reindex(pd.MultiIndex.from_product([ratings.worker_ids.tolist(), options]))[options]
            matrices = rows.to_numpy().reshape(ratings.workers, len(options), -1).round(3).tolist()
        for worker in np.unique(ratings.worker[ratings.paired[ratings.item]]):
            found.setdefault(str(ratings.worker_ids[worker]), {})[question.key] = {
                "options": options,
                "shares": own[worker].round(3).tolist(),
                "others": others[worker].round(3).tolist(),
                "confusion": matrices[worker],
            }
    return found


def _seconds_or_gaps(judgments: pd.DataFrame) -> pd.Series:
    """Where a client reports no seconds, the time since the person's previous answer stands in.

    Judgments that were imported without times all have that of their import, which says nothing.
    """
    times = pd.to_datetime(judgments["answered_at"], utc=True).sort_values()
    gaps = (times - times.groupby(judgments["worker"]).shift()).dt.total_seconds()
    is_timed = gaps.groupby(judgments["worker"]).transform("median") > 0
    return judgments["seconds"].astype(float).fillna(gaps.where(is_timed))
