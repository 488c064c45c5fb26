"""Writing imported judgments in bulk."""

import json
from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import Any

from django.db import connection
from django.db.models import F
from django.utils import timezone

from annotation import items
from annotation.gold_checks import count_imported_as_checks, regrade_checks
from annotation.judgment_sheets import Changes
from annotation.leases import settle_slots
from annotation.models import Assignment, Judgment, Seat, Standing, Task
from projects.database import copy_rows, refresh_statistics
from projects.errors import gettext_noop
from projects.models import Membership
from projects.progress import Progress

RESERVE_IDS = "SELECT nextval(pg_get_serial_sequence('annotation_assignment', 'id')) FROM generate_series(1, %s)"


def store_changes(task: Task, changes: Changes, new_items: set[int], progress: Progress) -> None:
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
    count_imported_as_checks(task)
    regrade_checks(task)
    set_aside = _keep_aside(task, [member.pk for member in changes.members.values()])
    touched = {item for item, _ in changes.new} | set(revised.values_list("item", flat=True))
    settle_slots(task.items.filter(pk__any=list(touched - new_items | set_aside)))


def _keep_aside(task: Task, member_ids: list[int]) -> set[int]:
    """Whoever is set aside stays so. Returns the items of their new judgments."""
    counted = task.assignments.filter(member__pk__any=member_ids, counts=True)
    aside = counted.filter(member__in=task.seats.filter(is_set_aside=True).values("member"))
    item_ids = set(aside.values_list("item", flat=True))
    aside.update(counts=False, is_set_aside=True)
    return item_ids
