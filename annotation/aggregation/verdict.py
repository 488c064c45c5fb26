"""From a fitted model to labels: the model overrules the count of votes only on evidence, and is not too sure."""

import numpy as np

from annotation.aggregation import counting
from annotation.aggregation.dawid_skene import Fit, normalised
from annotation.aggregation.votes import UNKNOWN, Codes, Floats, Votes

# The odds that the model needs to overrule the majority. They fall to even as the checked answers reach this number.
FIRST_ODDS = 20
SETTLED_ANSWERS = 400
KNOWN_ANSWER_WORTH = 10
UNANIMOUS_RATIO = 2
FIRST_VOTE_WORTH = 0.85
VOTE_CORRELATION = 0.08


def choose(model: Fit) -> Codes:
    votes = model.votes
    ever_given = np.bincount(votes.option, minlength=len(votes.options)) > 0
    ever_given[votes.known[votes.known != UNKNOWN]] = True
    scores = model.likelihood + model.prior
    best = np.where(ever_given[:, None], scores, -np.inf).argmax(axis=0)

    counted = counting.majority(votes.tally, ordinal=votes.ordinal)
    items = np.arange(len(best))
    # Where the count is tied, the model's choice among the tied options stands in for it.
    is_top = (votes.tally == votes.tally.max(axis=1, keepdims=True)).T
    tie_break = np.where(is_top, scores, -np.inf).argmax(axis=0)
    counted = np.where(counted == UNKNOWN, tie_break, counted)

    ratio = model.held_out_likelihood[best, items] - model.held_out_likelihood[counted, items]
    odds = ratio + model.prior[best, 0] - model.prior[counted, 0]
    needed = np.log(FIRST_ODDS) * (1 - _checked_answers(votes) / SETTLED_ANSWERS)
    overrules = (odds > needed) | (needed <= 0)
    # A label's being rare is no reason to drop it: the voters themselves must be known to mean something else by it.
    overrules &= ~votes.is_unanimous | (ratio > np.log(UNANIMOUS_RATIO))
    return np.where(overrules, best, counted)


def chances(model: Fit) -> Floats:
    """By option and item. People err together on hard items, so each further vote counts for less (Kish's design
    effect)."""
    worth = FIRST_VOTE_WORTH / (1 + VOTE_CORRELATION * (model.votes.counts - 1))
    return normalised(worth * (model.held_out_likelihood + model.prior))


def _checked_answers(votes: Votes) -> int:
    worth = np.where(votes.known == UNKNOWN, votes.is_checked, KNOWN_ANSWER_WORTH)
    return int(votes.counts @ worth)
