"""The items behind a figure."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np
import pandas as pd

from annotation.kinds import Question
from annotation.statistics.distances import dispute, distance_to_others
from annotation.statistics.periods import NO_TIME, finishing_times
from annotation.statistics.ratings import Booleans, Floats, Integers, Ratings
from annotation.statistics.tiers import chance_of_tier, panel_size
from quality.analysis.ballots import Ballots, order_of


@dataclass(frozen=True)
class Selection:
    """Whatever is given must hold. With nothing, these are the items of the question's kappa."""

    predicate: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    version: int | None = None
    option: str | None = None
    other_option: str | None = None
    member: int | None = None
    other_member: int | None = None
    at_least: int | None = None
    fewer_than: int | None = None
    sufficiency: str | None = None
    necessity: str | None = None
    disputed: bool = False
    """Only items on which answers differ, whether or not they are in the sample for kappa."""


def select_items(ballots: Ballots, question: Question, wanted: Selection) -> pd.Series:
    """By item, how disputed it is, the most first. Given members, where they differ most comes first."""
    rows = np.flatnonzero(ballots.rows(question, sampled=not wanted.disputed))
    ratings, order = ballots.ratings(question, sampled=not wanted.disputed), order_of(question)
    if wanted.version is not None:
        in_version = ballots.version[rows] == wanted.version
        rows, ratings = rows[in_version], ratings.subset(in_version)
    if not ratings.paired.any():
        return pd.Series(dtype=float)
    disputes = dispute(ratings, order)
    chosen = ratings.paired & ((disputes > 0) | (not wanted.disputed))
    for condition in _conditions(ballots, rows, ratings, wanted):
        chosen &= condition

    theirs = ratings.worker_ids[ratings.worker] == wanted.member
    if wanted.other_member is None:
        difference = ratings.sum_by_item(distance_to_others(ratings, order) * theirs)
    else:
        sign = theirs * 1.0 - (ratings.worker_ids[ratings.worker] == wanted.other_member)
        difference = np.abs(np.sign(ratings.sum_by_item(ratings.category * sign)))
    ranking = np.lexsort((ratings.item_ids, -ratings.per_item, -disputes, -difference))
    return pd.Series(disputes, ratings.item_ids).iloc[ranking[chosen[ranking]]]


def _conditions(ballots: Ballots, rows: Integers, ratings: Ratings, wanted: Selection) -> list[Booleans]:
    def count(matching: Booleans) -> Integers:
        return np.bincount(ratings.item[matching], minlength=len(ratings.item_ids))

    conditions = []
    if wanted.predicate is not None:
        places = [place for place, name in enumerate(ballots.predicates) if name == wanted.predicate]
        conditions.append(count(np.isin(ballots.predicate[rows], places)) > 0)
    if wanted.since or wanted.until:
        finished = finishing_times(ratings, ballots.time[rows])
        conditions.append(finished != NO_TIME)
        conditions += [finished >= wanted.since.timestamp()] if wanted.since else []
        conditions += [finished <= wanted.until.timestamp()] if wanted.until else []
    options = [key for key in (wanted.option, wanted.other_option) if key is not None]
    for key in options:
        is_key = np.array([label == key for label in ratings.labels])
        conditions.append(count(is_key[ratings.category]) >= options.count(key))
    for member in (wanted.member, wanted.other_member):
        if member is not None:
            conditions.append(count(ballots.worker[rows] == member) > 0)
    if wanted.at_least is not None:
        conditions.append(_chance_of(ratings, wanted.at_least) >= 0.5)
    if wanted.fewer_than is not None:
        conditions.append(_chance_of(ratings, wanted.fewer_than) < 0.5)
    beside = {"sufficiency": wanted.sufficiency, "necessity": wanted.necessity}
    matches = [
        np.isin(
            ballots.answers_to(each)[rows], [n for n, key in enumerate(each.option_keys) if key == beside[each.key]]
        )
        for each in ballots.questions
        if beside.get(each.key) is not None
    ]
    if matches:
        conditions.append(count(np.logical_and.reduce(matches)) > 0)
    return conditions


def _chance_of(ratings: Ratings, agreeing: int) -> Floats:
    """A link may ask for more than the panel, which shrinks when many items get their second judgment."""
    return chance_of_tier(ratings, agreeing, panel_size(ratings))
