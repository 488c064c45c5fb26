"""A file's judgments by item and worker, and which of them the task does not have yet."""

import json
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache

import pandas as pd
from django.db.models import F, FilteredRelation, Q, TextField
from django.db.models.functions import Cast

from annotation.answers import checked_answers
from annotation.kinds.spec import accept
from annotation.models import Judgment, Task
from projects.errors import Refusal
from projects.members import imported_members
from projects.models import NAME_LENGTH, Membership

Pair = tuple[int, str]
"""An item's database id, which is negative while the item is not stored, and a worker as the file names them."""


@dataclass(slots=True)
class Sheet:
    """One worker's answers about one item. None at all are a skip."""

    row: int
    answers: dict[str, str] = field(default_factory=dict)
    seconds: float | None = None
    time: datetime | None = None


@dataclass(frozen=True)
class Changes:
    new: dict[Pair, Sheet]
    revised: dict[int, Sheet]
    """By assignment, with the earlier answers to the other questions."""
    members: dict[str, Membership]


def sheets_of(answers: pd.DataFrame, skips: list[tuple[int, str, str]], ids: dict[str, int]) -> dict[Pair, Sheet]:
    sheets: dict[Pair, Sheet] = {}
    columns = (answers[name].tolist() for name in ("item", "worker", "question", "label", "seconds", "time"))
    for row, item, worker, question, label, seconds, time in zip(answers.index.tolist(), *columns, strict=True):
        sheet = sheets.setdefault((ids[item], worker), Sheet(row))
        sheet.answers[question], sheet.seconds, sheet.time = label, seconds, time
    for row, item, worker in skips:
        sheets.setdefault((ids[item], worker[:NAME_LENGTH]), Sheet(row))
    return sheets


def check_sheets(task: Task, name: str, sheets: dict[Pair, Sheet]) -> None:
    """A kind whose answers must fit each other needs them all."""
    if task.spec.check_answers is accept:
        return
    contents = dict(task.items.filter(pk__any=[item for item, _ in sheets]).values_list("pk", "content"))
    for (item, _), sheet in sheets.items():
        try:
            if sheet.answers:
                checked_answers(task.spec, contents[item], sheet.answers)
        except Refusal as cause:
            raise Refusal("{file}, row {row}: {cause}", file=name, row=sheet.row, cause=cause) from None


def changes_of(task: Task, sheets: dict[Pair, Sheet]) -> Changes:
    by_worker: dict[str, dict[int, Sheet]] = defaultdict(dict)
    for (item, worker), sheet in sheets.items():
        by_worker[worker][item] = sheet
    members = imported_members(task.project, list(by_worker))
    stored = _stored(task, [member.pk for member in members.values() if member.pk])
    given = _given_here(task, list(by_worker))

    new, revised = {}, {}
    for worker, theirs in by_worker.items():
        if all(
            any(sheet.answers.items() <= answers.items() for answers in given.get((item, worker), ()))
            for item, sheet in theirs.items()
        ):
            # This task's own export: a second copy of a member's work would count it twice.
            del members[worker]
            continue
        before = stored[members[worker].pk]
        for item, sheet in theirs.items():
            if item not in before:
                new[item, worker] = sheet
            elif not sheet.answers.items() <= before[item][1].items():
                revised[before[item][0]] = replace(sheet, answers=before[item][1] | sheet.answers)
    return Changes(new, revised, members)


def _given_here(task: Task, names: list[str]) -> dict[Pair, list[dict[str, str]]]:
    """What the site's own members of these names have answered. An export may be older than their revisions."""
    members = task.project.members.filter(name__any=names).exclude(role=Membership.Role.IMPORTED)
    judgments = Judgment.objects.filter(assignment__task=task, assignment__member__in=list(members))
    given = defaultdict(list)
    for item, name, answers in judgments.values_list("assignment__item", "assignment__member__name", "answers"):
        given[item, name].append(answers)
    return given


def _stored(task: Task, member_ids: list[int]) -> dict[int, dict[int, tuple[int, dict[str, str]]]]:
    """By member and item, the assignment and its current answers."""
    current = FilteredRelation("judgments", condition=Q(judgments__revision=F("revision")))
    assignments = task.assignments.filter(member__pk__any=member_ids).annotate(current=current)
    parsed = cache(json.loads)
    stored: dict[int, dict[int, tuple[int, dict[str, str]]]] = defaultdict(dict)
    for pk, member, item, text in assignments.values_list(
        "pk", "member", "item", Cast("current__answers", TextField())
    ):
        stored[member][item] = pk, parsed(text or "{}")
    return stored
