"""Importing judgments that were made elsewhere, as a job. From a page it stops at a preview."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache
from itertools import chain
from typing import Any

import pandas as pd
from django.db import connection
from django.db.models import F, FilteredRelation, Q, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from annotation import items
from annotation.answers import checked_answers
from annotation.demand import lock_items_of
from annotation.gold_checks import regrade_checks
from annotation.importing import PREVIEW_ROWS, discard_upload, local_copy
from annotation.judgment_files import JudgmentFile, read_judgments
from annotation.judgment_fitting import check_length, fitted_answers, item_rows, stored_items
from annotation.kinds import Question
from annotation.kinds.spec import accept
from annotation.leases import settle_slots
from annotation.models import Assignment, Judgment, Seat, Standing, Task
from annotation.own_questions import replace_questions
from projects.audit import log_action
from projects.database import copy_rows, refresh_statistics
from projects.errors import Refusal, gettext_noop
from projects.jobs.running import RunningJob
from projects.members import imported_members
from projects.models import NAME_LENGTH, Membership
from projects.progress import Progress, portion

RESERVE_IDS = "SELECT nextval(pg_get_serial_sequence('annotation_assignment', 'id')) FROM generate_series(1, %s)"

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


def run_import(running: RunningJob) -> None:
    task, name = Task.objects.get(pk=running.params["task"]), running.params["file"]
    running.progress(gettext_noop("Reading the file"), 0.05)
    with local_copy(running.job) as path:
        file = read_judgments(path, name)
    check_length(name, file.answers.frame["worker"], NAME_LENGTH)
    running.progress(gettext_noop("Looking for what is new"), 0.15)

    with running.completing() as result:
        lock_items_of(task)
        is_preview = running.params["preview"]
        questions, answers = fitted_answers(task, file.answers)
        result.update(file.notes | _describe(task, file, questions, answers))
        ids, new_items = _item_ids(task, file, store=not is_preview)
        sheets = _sheets(answers, file.skips, ids)
        _check_sheets(task, name, sheets)
        changes = _changes(task, sheets)
        result.update(_figures(task, sheets, changes), new_items=len(new_items))
        if is_preview:
            head = answers[["item", "worker", "question", "label"]].head(PREVIEW_ROWS)
            result["preview"] = [[int(row), *cells] for row, *cells in head.itertuples()]
            return

        replace_questions(task, questions)
        _store(task, changes, new_items, portion(running.progress, 0.3, 0.7))
        running.progress(gettext_noop("Saving"), 0.7)
        log_action(
            running.lead,
            "Imported {added} judgments from {file} into {task}",
            file=name,
            task=task.name,
            added=result["added"],
        )
        discard_upload(running.job)


def _item_ids(task: Task, file: JudgmentFile, *, store: bool) -> tuple[dict[str, int], set[int]]:
    """The database id of each of the file's items, and the new ones among those."""
    if not task.spec.is_known_by_id:
        return stored_items(task, file), set()
    rows = item_rows(file)
    # A new item is stored with its slots taken, which saves writing each row twice.
    judges = file.answers.frame.drop_duplicates(["item", "worker"])["item"].value_counts()
    taken = judges.reindex(rows[task.spec.id_field], fill_value=0).to_numpy()
    comparison = items.compare(task, rows.assign(taken=taken), file.answers.name)
    ids = items.insert_new_items(task, comparison) if store else comparison.stored
    pairs = enumerate(zip(rows[task.spec.id_field].tolist(), comparison.keys, strict=True), 1)
    by_name = {item: ids.get(key, -place) for place, (item, key) in pairs}
    return by_name, set(by_name.values()) - set(comparison.stored.values())


def _sheets(answers: pd.DataFrame, skips: list[tuple[int, str, str]], ids: dict[str, int]) -> dict[Pair, Sheet]:
    sheets: dict[Pair, Sheet] = {}
    columns = (answers[name].tolist() for name in ("item", "worker", "question", "label", "seconds", "time"))
    for row, item, worker, question, label, seconds, time in zip(answers.index.tolist(), *columns, strict=True):
        sheet = sheets.setdefault((ids[item], worker), Sheet(row))
        sheet.answers[question], sheet.seconds, sheet.time = label, seconds, time
    for row, item, worker in skips:
        sheets.setdefault((ids[item], worker[:NAME_LENGTH]), Sheet(row))
    return sheets


def _check_sheets(task: Task, name: str, sheets: dict[Pair, Sheet]) -> None:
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


def _changes(task: Task, sheets: dict[Pair, Sheet]) -> Changes:
    by_worker: dict[str, dict[int, Sheet]] = defaultdict(dict)
    for (item, worker), sheet in sheets.items():
        by_worker[worker][item] = sheet
    members = imported_members(task.project, list(by_worker))
    namesakes = task.project.members.filter(name__any=list(by_worker)).exclude(role=Membership.Role.IMPORTED)
    real = dict(namesakes.values_list("name", "pk"))
    stored = _stored(task, [*real.values(), *(member.pk for member in members.values() if member.pk)])

    new, revised = {}, {}
    for worker, theirs in by_worker.items():
        own = stored[real[worker]] if worker in real else {}
        if all(item in own and sheet.answers.items() <= own[item][1].items() for item, sheet in theirs.items()):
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


def _describe(task: Task, file: JudgmentFile, questions: Sequence[Question], answers: pd.DataFrame) -> dict[str, Any]:
    counts, takes_questions = answers.value_counts(["question", "label"]).to_dict(), tuple(questions) != task.questions
    return {
        "repeated": len(file.answers.repeated_rows),
        "takes_questions": takes_questions,
        "doubtful_labels": list(file.answers.doubtful_labels())[:20] if takes_questions else [],
        "questions": [
            {
                "key": question.key,
                "ordinal": question.ordinal,
                "counts": [(key, int(counts.get((question.key, key), 0))) for key in question.option_keys],
            }
            for question in questions
        ],
    }


def _figures(task: Task, sheets: dict[Pair, Sheet], changes: Changes) -> dict[str, Any]:
    judged = Counter(item for (item, _), sheet in sheets.items() if sheet.answers)
    added = Counter(item for (item, _), sheet in changes.new.items() if sheet.answers)
    stored = task.items.filter(pk__any=list(judged))
    room = dict(stored.values_list("pk", F("wanted") - F("taken")))
    newcomers = [member for member in changes.members.values() if not member.pk]
    return {
        "added": added.total(),
        "revised": len(changes.revised),
        "existing": judged.total() - added.total() - len(changes.revised),
        "skips": len(sheets) - judged.total(),
        "item_count": len(judged),
        "workers": len({worker for _, worker in sheets}),
        "new_workers": len(newcomers),
        "namesakes": [member.name for member in newcomers if member.name != member.name_elsewhere][:20],
        "on_gold": sum(judged[item] for item in room.keys() - set(stored.work().values_list("pk", flat=True))),
        "overlap": task.opening,
        "short_items": sum(added[item] < room.get(item, task.opening) for item in judged),
    }


def _store(task: Task, changes: Changes, new_items: set[int], progress: Progress) -> None:
    Membership.objects.bulk_create([member for member in changes.members.values() if not member.pk])
    seats = [Seat(task=task, member=member, standing=Standing.PASSED) for member in changes.members.values()]
    Seat.objects.bulk_create(seats, ignore_conflicts=True)
    with connection.cursor() as cursor:
        cursor.execute(RESERVE_IDS, [len(changes.new)])
        new = dict(zip((pk for (pk,) in cursor.fetchall()), changes.new.items(), strict=True))
    # As text, written once: few values differ among very many rows.
    now, as_json = timezone.now().isoformat(), cache(lambda pairs: json.dumps(dict(pairs)))

    def assignments() -> Iterator[tuple[Any, ...]]:
        for done, (pk, ((item, worker), sheet)) in enumerate(new.items()):
            progress(gettext_noop("Adding judgments"), done / len(new))
            state = ("answered", 1, True, sheet.time or now) if sheet.answers else ("skipped", 0, False, None)
            yield pk, task.pk, item, changes.members[worker].pk, *state

    columns = ["id", "task_id", "item_id", "member_id", "state", "revision", "counts", "answered_at"]
    copy_rows(Assignment, columns, assignments())
    revised = Assignment.objects.filter(pk__any=list(changes.revised))
    revised.filter(revision=0).update(state=Assignment.State.ANSWERED, counts=True, answered_at=now)
    revised.update(revision=F("revision") + 1)
    judgments = chain(
        ((pk, 1, sheet) for pk, (_, sheet) in new.items() if sheet.answers),
        ((pk, revision, changes.revised[pk]) for pk, revision in list(revised.values_list("pk", "revision"))),
    )
    rows = (
        (
            pk,
            revision,
            as_json(tuple(sheet.answers.items())),
            task.instructions_version,
            sheet.seconds,
            sheet.time or now,
        )
        for pk, revision, sheet in judgments
    )
    copy_rows(Judgment, ["assignment_id", "revision", "answers", "instructions_version", "seconds", "created_at"], rows)
    if len(new) >= items.LARGE_IMPORT:
        for model in (Membership, Assignment, Judgment):
            refresh_statistics(model)
    # Left to the commit, these checks would run while the items and the job's row are locked.
    connection.check_constraints()
    set_aside = _sort_out(task, [member.pk for member in changes.members.values()])
    touched = {item for item, _ in changes.new} | set(revised.values_list("item", flat=True))
    settle_slots(task.items.filter(pk__any=list(touched - new_items | set_aside)))


def _sort_out(task: Task, member_ids: list[int]) -> set[int]:
    """An answer to a gold item is a check, and whoever is set aside stays so. Returns the items of the latter."""
    counted = task.assignments.filter(member__pk__any=member_ids, counts=True)
    counted.filter(item__in=task.items.bank()).update(counts=False, is_check=True, is_correct=False)
    regrade_checks(task)
    aside = counted.filter(member__in=task.seats.filter(is_set_aside=True).values("member"))
    item_ids = set(aside.values_list("item", flat=True))
    aside.update(counts=False, is_set_aside=True)
    return item_ids
