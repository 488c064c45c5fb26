"""The dashboard's figures for one question."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from annotation.kinds import SALIENCE, Question
from annotation.statistics.agreement import measure_ratings
from annotation.statistics.kappa_by_group import kappa_by_group
from annotation.statistics.periods import NO_TIME, finishing_times, period_starts
from annotation.statistics.ratings import Integers, Ratings, defined
from annotation.statistics.regression import regression
from annotation.statistics.tiers import chance_of_tier, majorities, panel_size
from annotation.statistics.worker_flags import FEWEST_ITEMS
from quality.analysis.ballots import Ballots, iso_time, order_of
from quality.analysis.pairs import MATRIX_SIZE, commonest_labels, option_pairs, records, worker_pairs
from quality.analysis.selection import Selection, select_items

LIST_LENGTH = 8
CAUSES = ("sufficiency", "necessity")


def question_figures(ballots: Ballots, question: Question) -> dict[str, Any]:
    rows, ratings, order = ballots.rows(question), ballots.ratings(question), order_of(question)
    whole = measure_ratings(ratings, scale="ordinal" if order else "nominal", order=order)
    parts: dict[str, Callable[[Ratings], object]] = {
        "periods": lambda ratings: _periods(ratings, ballots.time[rows]),
        "predicates": lambda ratings: [
            {"predicate": ballots.predicates[place], **figures}
            for place, figures in kappa_by_group(ratings, ballots.predicate[rows]).items()
        ],
        "versions": lambda ratings: _versions(ratings, ballots.version[rows], ballots.time[rows]),
        "options": _options,
        "pairs": _pairs,
        "tiers": _tiers,
    }
    if question.key == SALIENCE.target and set(CAUSES) <= {each.key for each in ballots.questions}:
        parts["regression"] = lambda _: _regression(ballots, question)
    found = defined(parts, ratings)
    return whole | found | {"reasons": whole["reasons"] | found["reasons"], "disputed": _disputed(ballots, question)}


def _periods(ratings: Ratings, time: Integers) -> list[dict[str, Any]]:
    finished = finishing_times(ratings, time)
    starts = period_starts(finished[ratings.paired])
    period = np.searchsorted(starts, finished, side="right") - 1
    ends = pd.Series(finished).groupby(period).max()
    return [
        {"since": iso_time(starts[number]), "until": iso_time(ends[number]), **figures}
        for number, figures in kappa_by_group(ratings, period[ratings.item]).items()
    ]


def _versions(ratings: Ratings, version: Integers, time: Integers) -> list[dict[str, Any]]:
    began = pd.Series(time[time != NO_TIME]).groupby(version[time != NO_TIME]).min()
    return [
        {"version": number, "since": iso_time(began.get(number, NO_TIME)), **figures}
        for number, figures in kappa_by_group(ratings, version).items()
    ]


def _options(ratings: Ratings) -> dict[str, Any]:
    ratings.require_pairs()
    pairs, shown = option_pairs(ratings), commonest_labels(ratings)
    place = {label: place for place, label in enumerate(ratings.labels)}
    return {
        "used": len(ratings.labels),
        "largest_share": float(ratings.category_shares.max()),
        "commonest": shown,
        "among_commonest": records(pairs[pairs["first"].isin(shown) & pairs["second"].isin(shown)]),
        "most_confused": records(pairs[pairs["first"].map(place) < pairs["second"].map(place)].head(LIST_LENGTH)),
    }


def _pairs(ratings: Ratings) -> dict[str, Any]:
    ratings.require_pairs()
    pairs = worker_pairs(ratings)
    shared = np.bincount(ratings.worker[ratings.paired[ratings.item]], minlength=ratings.workers)
    busiest = ratings.worker_ids[np.argsort(-shared, kind="stable")[: min(MATRIX_SIZE, np.count_nonzero(shared))]]
    return {
        "annotators": int(np.count_nonzero(shared)),
        "busiest": sorted(busiest.tolist()),
        "among_busiest": records(pairs[pairs["first"].isin(busiest) & pairs["second"].isin(busiest)]),
        "lowest": records(pairs[pairs["items"] >= FEWEST_ITEMS].dropna().head(LIST_LENGTH)),
    }


def _tiers(ratings: Ratings) -> dict[str, Any]:
    panel = panel_size(ratings)
    return {
        "panel": panel,
        "items": int((ratings.per_item >= panel).sum()),
        "items_with_more": int((ratings.per_item > panel).sum()),
        "shares": [
            {"agreeing": agreeing, "share": float(np.nanmean(chance_of_tier(ratings, agreeing, panel)))}
            for agreeing in majorities(panel)
        ],
    }


def _regression(ballots: Ballots, salience: Question) -> dict[str, Any]:
    questions = {each.key: each for each in ballots.questions if each.key in (*CAUSES, salience.key)}
    rows = np.logical_and.reduce([ballots.rows(each) for each in questions.values()])
    places = pd.DataFrame({key: ballots.answers_to(each)[rows] for key, each in questions.items()})
    scores = pd.DataFrame(
        {key: np.array([*each.scores.values()], float)[places[key]] for key, each in questions.items()}
    )
    cells = scores[salience.key].groupby([places[key] for key in CAUSES]).agg(share="mean", judgments="size")
    table = cells.reset_index()
    table = table.assign(**{key: np.array(questions[key].option_keys)[table[key]] for key in CAUSES})
    return regression(scores[salience.key], scores[list(CAUSES)]) | {"judgments": len(scores), "cells": records(table)}


def _disputed(ballots: Ballots, question: Question) -> dict[str, Any]:
    items = select_items(ballots, question, Selection(disputed=True))
    votes = ballots.votes_on(question, items.index[:LIST_LENGTH].tolist())
    return {
        "items": len(items),
        "most": [{"item": item, "votes": Counter(each.values())} for item, each in votes.items()],
    }
