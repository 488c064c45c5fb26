"""Gold items mixed unseen into the work, and the pause of someone who clearly fails them."""

import random
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.db.models import Count, Q, QuerySet

from annotation.cards import Lease
from annotation.gold_evidence import is_clearly_under
from annotation.models import Assignment, Item, Judgment, Seat, Standing, Task
from projects.audit import log_event
from projects.models import Membership
from projects.prepared import fetch

# Each label is as likely as any other, so that always giving the commonest answer does not pass.
# Another task with the same gold may have shown an answer in the report of its test.
LEASE = """
WITH shown AS MATERIALIZED (
    SELECT key, gold ->> %(question)s AS answer FROM annotation_item WHERE id = ANY(ARRAY(
        SELECT item_id FROM annotation_assignment WHERE attempt_id = ANY(ARRAY(
            SELECT attempt.id FROM annotation_attempt attempt JOIN annotation_seat seat ON seat.id = seat_id
            WHERE member_id = %(member)s AND task_id <> %(task)s
        ))
    ))
), one_of_each AS (
    SELECT DISTINCT ON (gold ->> %(question)s) id, external_id, content FROM annotation_item item
    WHERE task_id = %(task)s AND gold ? %(question)s AND gold IS NOT NULL AND NOT is_retired AND NOT EXISTS (
        SELECT FROM annotation_assignment
        WHERE item_id = item.id AND member_id = %(member)s AND NOT (is_check AND state = 'expired') OFFSET 0
    ) AND NOT EXISTS (SELECT FROM shown WHERE key = item.key AND answer = item.gold ->> %(question)s)
    ORDER BY gold ->> %(question)s, random()
), picked AS MATERIALIZED (
    SELECT * FROM one_of_each ORDER BY random() LIMIT 1
), leased AS (
    INSERT INTO annotation_assignment (task_id, item_id, member_id, state, leased_until, is_check)
    SELECT %(task)s, id, %(member)s, 'open', now() + %(lease)s, true FROM picked
    ON CONFLICT (item_id, member_id) DO UPDATE SET state = 'open', leased_until = excluded.leased_until
    RETURNING id
)
SELECT leased.id, external_id, content::json FROM leased, picked
"""


def is_checked(member: Membership, task: Task) -> bool:
    """A lead can read every gold answer, so checking one would show nothing."""
    return task.check_percent > 0 and not member.is_lead


def mean_gap(task: Task) -> float:
    """The items of work between two checks."""
    return 100 / task.check_percent - 1


def next_gap(task: Task) -> int:
    """Right on average, and not to be counted off."""
    return int(random.uniform(0.5, 1.5) * mean_gap(task) + random.random())


def lease_check(member: Membership, task: Task) -> list[Lease]:
    """A gold item that this person has never had, if one is left."""
    lease = timedelta(minutes=task.lease_minutes)
    whose = {"task": task.pk, "member": member.pk, "lease": lease, "question": task.balanced_question}
    return [Lease(*row) for row in fetch(LEASE, whose)]


def checks_of(task: Task) -> QuerySet[Assignment]:
    """The answered checks. An item that left the bank may have had a wrong answer, so it is held against nobody."""
    return task.assignments.filter(is_check=True, is_correct__isnull=False, item__is_retired=False)


def grade_check(member: Membership, task: Task, assignment_id: int, item_id: int, answers: Mapping[str, Any]) -> None:
    is_correct = Item.objects.get(pk=item_id).is_answered_by(answers, task.graded_questions)
    Assignment.objects.filter(pk=assignment_id).update(is_correct=is_correct)
    if not is_correct:
        _pause_if_failing(member, task)


def count_imported_as_checks(task: Task) -> None:
    """An imported answer to a gold item is a check, whichever of the two came first. `regrade_checks` grades it."""
    imported = task.assignments.filter(member__role=Membership.Role.IMPORTED, state=Assignment.State.ANSWERED)
    on_gold = imported.filter(item__in=task.items.bank(), is_check=False)
    on_gold.update(counts=False, is_set_aside=False, is_check=True, is_correct=False)


def regrade_checks(task: Task) -> None:
    """After a lead has corrected gold answers, or changed which questions are graded."""
    judgments = Judgment.objects.current().filter(assignment__in=checks_of(task)).select_related("assignment__item")
    changed = [
        each.assignment
        for each in judgments
        if each.assignment.item.is_answered_by(each.answers, task.graded_questions) != each.assignment.is_correct
    ]
    for assignment in changed:
        assignment.is_correct = not assignment.is_correct
    Assignment.objects.bulk_update(changed, ["is_correct"], batch_size=500)


def _pause_if_failing(member: Membership, task: Task) -> None:
    seat = Seat.objects.get(task=task, member=member)
    checks = checks_of(task).filter(member=member)
    if seat.resumed_at:
        checks = checks.filter(answered_at__gt=seat.resumed_at)
    found = checks.aggregate(right=Count("pk", filter=Q(is_correct=True)), all=Count("pk"))
    bar = task.pass_mark / task.test_size
    if seat.standing == Standing.PASSED and is_clearly_under(bar, found["right"], found["all"] - found["right"]):
        Seat.objects.filter(pk=seat.pk).update(standing=Standing.PAUSED)
        log_event(
            task.project_id,
            "Paused {name} in {task}, with {right} of {all} gold checks right",
            name=member.name,
            task=task.name,
            **found,
        )
