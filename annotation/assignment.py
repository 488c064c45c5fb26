"""Handing out items."""

from dataclasses import dataclass
from datetime import timedelta

from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from annotation import qualification
from annotation.leases import expire_leases
from annotation.models import Assignment, Standing, Task
from annotation.turns import take_turn
from projects.models import Membership

MAX_CLAIM = 50
PASS_LOCKED_ROWS = "FOR NO KEY UPDATE SKIP LOCKED"
WAIT_FOR_LOCKED_ROWS = "FOR NO KEY UPDATE"

CLAIM = """
WITH picked AS MATERIALIZED (
    SELECT id, priority FROM annotation_item item
    WHERE task_id = %(task)s AND taken < wanted AND NOT EXISTS (
        SELECT FROM annotation_assignment WHERE item_id = item.id AND member_id = %(member)s AND state <> 'expired'
        OFFSET 0  -- one probe for each item: as a join, the planner may read all of the person's work
    )
    ORDER BY priority DESC, id LIMIT %(count)s {lock}
), counted AS (
    UPDATE annotation_item SET taken = taken + 1 WHERE id = ANY(ARRAY(SELECT id FROM picked))
)
INSERT INTO annotation_assignment (task_id, item_id, member_id, state, leased_until)
SELECT %(task)s, id, %(member)s, 'open', %(until)s FROM picked ORDER BY priority DESC, id
ON CONFLICT (item_id, member_id) DO UPDATE SET state = 'open', leased_until = excluded.leased_until
"""


@dataclass(frozen=True)
class Claim:
    standing: str
    assignments: list[Assignment]


def claim(member: Membership, task: Task, count: int) -> Claim:
    """Top the person's open leases up to `count`, and return them all. Asking again changes nothing."""
    count = min(count, MAX_CLAIM) if task.is_open else 0
    expire_leases(task)
    found = _top_up(member, task, count, PASS_LOCKED_ROWS)
    if count and found.standing == Standing.PASSED and not found.assignments:
        # Rows that others are claiming may still have room. Wait for them, holding no other, before giving up.
        return _top_up(member, task, 1, WAIT_FOR_LOCKED_ROWS)
    return found


@transaction.atomic
def _top_up(member: Membership, task: Task, count: int, lock: str) -> Claim:
    take_turn(member)
    standing = qualification.seat(member, task) if count else qualification.standing_of(member, task)
    held = _open_assignments(member, task)
    if standing != Standing.PASSED:
        return Claim(standing, held[:count])
    _renew(task, held)
    if member.is_participant:
        count = min(count, member.allowance.left)
    missing = _fair_share(task, count) - len(held)
    if missing > 0 and _lease(member, task, missing, lock):
        held = _open_assignments(member, task)
    return Claim(standing, held)


def _open_assignments(member: Membership, task: Task) -> list[Assignment]:
    held = task.assignments.filter(member=member, state=Assignment.State.OPEN)
    return list(held.select_related("item").order_by("pk"))


def _renew(task: Task, held: list[Assignment]) -> None:
    now, lease = timezone.now(), timedelta(minutes=task.lease_minutes)
    if ageing := [each.pk for each in held if each.leased_until and each.leased_until < now + lease / 2]:
        # Locked rows are being expired, by someone who may be waiting for the items that we are about to lock.
        unlocked = Assignment.objects.filter(pk__in=ageing).select_for_update(no_key=True, skip_locked=True)
        Assignment.objects.filter(pk__in=list(unlocked.values_list("pk", flat=True))).update(leased_until=now + lease)


def _fair_share(task: Task, count: int) -> int:
    """Near the end of a task people get fewer items each, so that nobody sits on work that others could do."""
    if count <= 1:
        return count
    people = max(1, Membership.objects.annotators().filter(project=task.project_id).count())
    free = task.items.filter(taken__lt=F("wanted")).order_by("-priority", "pk")[: count * people]
    slots = sum(free.values_list(F("wanted") - F("taken"), flat=True))
    return max(1, min(count, slots // people))


def _lease(member: Membership, task: Task, count: int, lock: str) -> int:
    until = timezone.now() + timedelta(minutes=task.lease_minutes)
    with connection.cursor() as cursor:
        cursor.execute(CLAIM.format(lock=lock), {"task": task.pk, "member": member.pk, "count": count, "until": until})
        return int(cursor.rowcount)
