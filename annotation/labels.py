"""Each item's label: a lead's decision, else the votes once they are all in, else what was imported."""

import json

import pandas as pd
from django.db.models import Sum
from django.db.models.fields.json import KeyTextTransform

from annotation.aggregation.adaptive import Poll
from annotation.aggregation.aggregate import Aggregate, aggregate
from annotation.frames import item_frame, judgment_frame, label_frame
from annotation.models import Aggregation, Label, Task
from annotation.polls import polls_of
from annotation.upkeep import keep_up
from projects.database import copy_rows

AGGREGATED = Label.Source.AGGREGATED.value
# Up to here, a page can wait for the labels to be brought up to date.
QUICK_JUDGMENTS = 10_000
TIE_BREAKING_ODDS = 2


def fit_question(poll: Poll, rule: str = Aggregation.MODEL, at_least: int | None = None) -> Aggregate:
    """`polls_of` gives the polls. The labels include those of the gold items."""
    return aggregate(poll.answers, poll.options, ordinal=poll.ordinal, truth=poll.truth, rule=rule, at_least=at_least)


def label_method(task: Task) -> str:
    """How votes become labels, in English, for a dataset card."""
    return {
        Aggregation.MODEL: "a Dawid-Skene model of the annotators, which also learns from their answers to gold items",
        Aggregation.MAJORITY: "majority vote (the median on an ordinal scale)",
        Aggregation.UNANIMITY: "unanimity",
        Aggregation.AT_LEAST: f"the agreement of at least {task.at_least} votes",
    }[Aggregation(task.aggregation)]


def labelled_items(task: Task) -> pd.DataFrame:
    """`item_frame` with a column for each question (missing where undecided), and `source`, `confidence` (of an
    aggregated label), `votes`, `finished` and `disputed`."""
    items, target = item_frame(task), task.spec.target
    voted = _voted(task, items)
    items[["votes", "finished"]] = voted[["votes", "finished"]]
    keys = [question.key for question in task.questions]
    labels = pd.DataFrame(None, index=items.index, columns=keys, dtype=object)
    items["source"] = None
    for source, layer in (
        (Label.Source.IMPORTED.value, label_frame(task, Label.Source.IMPORTED)),
        (AGGREGATED, voted.loc[voted["finished"], keys]),
        (Label.Source.ADJUDICATED.value, label_frame(task, Label.Source.ADJUDICATED)),
    ):
        layer = layer.reindex(items.index).astype(object)
        labels = layer.where(layer.notna(), labels)
        items.loc[layer[target].notna(), "source"] = source
    items["confidence"] = voted["confidence"].where(items["source"] == AGGREGATED)
    items["disputed"] = voted["finished"] & voted["disputed"] & (items["source"] != Label.Source.ADJUDICATED)
    return items.join(labels)


def refresh_labels(task: Task, *, only_if_quick: bool = False, rested: bool = False) -> None:
    """Bring the stored aggregated labels, by which lists are filtered and ordered, up to date."""
    if not task.has_labels:
        return
    size = task.items.aggregate(taken=Sum("taken", default=0), wanted=Sum("wanted", default=0))
    if not (only_if_quick and size["taken"] > QUICK_JUDGMENTS):
        keep_up(task, "labels", lambda: _store_labels(task), also=str(size["wanted"]), rested=rested)


def _voted(task: Task, items: pd.DataFrame) -> pd.DataFrame:
    """By item, a column for each question, and `votes`, `finished`, `confidence` and `disputed`."""
    judgments = judgment_frame(task)
    polls = polls_of(task, judgments)
    found = {key: _decided(task, poll).reindex(items.index) for key, poll in polls.items()}
    deciding = [found[key] for key in task.spec.label_keys]
    voted = pd.DataFrame({key: each["label"] for key, each in found.items()}, index=items.index)
    voted["votes"] = found[task.spec.target]["votes"].fillna(0).astype(int)
    # Not by its votes: an imported judgment fills a slot though it may lack the main question.
    voted["finished"] = judgments["item"].value_counts().reindex(items.index, fill_value=0) >= _needed(task, items)
    voted["confidence"] = pd.concat([each["confidence"] for each in deciding], axis=1).min(axis=1, skipna=False)
    voted["disputed"] = pd.concat([each["unanimous"].eq(False) for each in deciding], axis=1).any(axis=1)
    return voted


def _needed(task: Task, items: pd.DataFrame) -> pd.Series:
    """The judgments that finish each item. One that a label has settled wants none, and needs what it wanted before."""
    settled = task.items.filter(wanted=0, taken__gt=0, planned_overlap__isnull=False)
    planned = pd.Series(dict(settled.values_list("pk", "planned_overlap")), dtype=int)
    return items["wanted"].where(items["wanted"] > 0, planned.reindex(items.index, fill_value=task.opening))


def _decided(task: Task, poll: Poll) -> pd.DataFrame:
    """The model breaks a tie only by what it knows of the annotators: a coin's toss, or just the commoner answer,
    would pass for a label in a release."""
    labels = fit_question(poll, task.aggregation, task.at_least).labels
    if task.aggregation == Aggregation.MODEL:
        is_tied = fit_question(poll, Aggregation.MAJORITY).labels["label"].isna()
        usual = labels["label"].map(poll.answers["label"].value_counts(normalize=True)).astype(float).clip(lower=0.5)
        is_weak = labels["confidence"] * (1 - usual) < TIE_BREAKING_ODDS * usual * (1 - labels["confidence"])
        labels.loc[is_tied & is_weak, ["label", "confidence"]] = None
    return labels


def _store_labels(task: Task) -> None:
    keys = [question.key for question in task.questions]
    voted = _voted(task, item_frame(task, with_content=False))
    # Rounded, so that one more vote somewhere does not rewrite every row.
    voted = voted.assign(confidence=voted["confidence"].astype(float).fillna(0).round(2))[voted["finished"]]
    table = voted[["confidence", "votes", "disputed", *keys]].astype(object)
    fresh = set(table.where(table.notna(), None).itertuples(name=None))
    labels = Label.objects.filter(item__task=task, source=AGGREGATED)
    answers = [KeyTextTransform(key, "answers") for key in keys]
    stored = set(labels.values_list("item", "confidence", "votes", "is_disputed", *answers))
    labels.filter(item__pk__any=[item for item, *_ in stored - fresh]).delete()
    rows = (
        (*row[:4], AGGREGATED, json.dumps({key: answer for key, answer in zip(keys, row[4:], strict=True) if answer}))
        for row in fresh - stored
    )
    copy_rows(Label, ["item_id", "confidence", "votes", "is_disputed", "source", "answers"], rows)
