"""Handing out items."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import transaction

from annotation import gold_checks, qualification
from annotation.cards import Lease
from annotation.leases import end_leases, expire_leases
from annotation.models import Seat, Standing, Task
from annotation.turns import take_turn
from projects.models import Membership
from projects.prepared import fetch

MAX_CLAIM = 50
FRONT = 100
PASS_LOCKED_ROWS = "FOR NO KEY UPDATE SKIP LOCKED"
WAIT_FOR_LOCKED_ROWS = "FOR NO KEY UPDATE"

# A person's seat, whether any lease in the task is overdue, whether theirs are half over, and their open leases.
SITUATION = """
WITH leased AS MATERIALIZED (
    SELECT id, item_id, member_id, leased_until FROM annotation_assignment WHERE task_id = %(task)s AND state = 'open'
), seat AS MATERIALIZED (
    SELECT standing, is_set_aside, until_check FROM annotation_seat WHERE task_id = %(task)s AND member_id = %(member)s
)
SELECT (SELECT CASE WHEN is_set_aside AND standing = 'passed' THEN 'paused' ELSE standing END FROM seat),
       (SELECT until_check FROM seat),
       EXISTS (SELECT FROM leased WHERE leased_until < now()),
       EXISTS (SELECT FROM leased WHERE member_id = %(member)s AND leased_until < now() + %(lease)s / 2),
       (SELECT json_agg(
            (SELECT json_build_array(leased.id, external_id, content) FROM annotation_item WHERE id = item_id)
            ORDER BY id
        ) FROM leased WHERE member_id = %(member)s)
"""

# Locked leases are being expired, by someone who may be waiting for the items that we are about to lock.
RENEW = """
UPDATE annotation_assignment SET leased_until = now() + %(lease)s WHERE id = ANY(ARRAY(
    SELECT id FROM annotation_assignment WHERE task_id = %(task)s AND member_id = %(member)s AND state = 'open'
    FOR NO KEY UPDATE SKIP LOCKED
)) RETURNING id
"""

# One probe for each item: as a join, the planner may read all of the person's work.
IS_NEW_TO_THEM = """NOT EXISTS (
    SELECT FROM annotation_assignment WHERE item_id = item.id AND member_id = %(member)s AND state <> 'expired' OFFSET 0
)"""

# Near the end of a task the share shrinks, so that nobody sits on work that others could do. Someone who has had
# the whole front of the queue goes on from their last item, and comes back for the rest when nothing lies ahead.
CLAIM = f"""
WITH people AS (
    SELECT greatest(count(*), 1) AS count FROM projects_membership
    WHERE project_id = %(project)s AND role IN ('annotator', 'participant') AND removed_at IS NULL AND %(count)s > 1
), queue AS NOT MATERIALIZED (
    SELECT id, wanted - taken AS free FROM annotation_item WHERE task_id = %(task)s AND taken < wanted
    ORDER BY priority * -1, id
), share AS (
    SELECT least(%(count)s, greatest(1, sum(free) / (SELECT count FROM people))) AS count
    FROM (SELECT free FROM queue LIMIT %(count)s * (SELECT count FROM people)) front
), place AS MATERIALIZED (
    SELECT last_priority * -1 AS rank, last_item FROM annotation_seat
    WHERE task_id = %(task)s AND member_id = %(member)s AND %(may_skip)s
      AND NOT EXISTS (SELECT FROM (SELECT id FROM queue LIMIT {FRONT}) item WHERE {IS_NEW_TO_THEM})
), picked AS MATERIALIZED (
    SELECT id, priority, external_id, content FROM annotation_item item
    WHERE task_id = %(task)s AND taken < wanted AND {IS_NEW_TO_THEM} AND (priority * -1, id) > (
        coalesce((SELECT rank FROM place), -9223372036854775807), coalesce((SELECT last_item FROM place), 0)
    )
    ORDER BY priority * -1, id LIMIT greatest(0, least(%(most)s, (SELECT count FROM share) - %(held)s)) {{lock}}
), counted AS (
    UPDATE annotation_item SET taken = taken + 1 WHERE id = ANY(ARRAY(SELECT id FROM picked))
), moved AS (
    UPDATE annotation_seat
    SET until_check = until_check - least(until_check, (SELECT count(*) FROM picked)),
        (last_priority, last_item) = (SELECT priority, id FROM picked ORDER BY priority, id DESC LIMIT 1)
    WHERE task_id = %(task)s AND member_id = %(member)s AND EXISTS (SELECT FROM picked)
), leased AS (
    INSERT INTO annotation_assignment (task_id, item_id, member_id, state, leased_until)
    SELECT %(task)s, id, %(member)s, 'open', now() + %(lease)s FROM picked ORDER BY priority DESC, id
    ON CONFLICT (item_id, member_id) DO UPDATE SET state = 'open', leased_until = excluded.leased_until
    RETURNING id, item_id
)
SELECT leased.id, external_id, content::json FROM leased JOIN picked ON picked.id = item_id ORDER BY leased.id
"""


@dataclass(frozen=True)
class Claim:
    standing: str
    assignments: list[Lease]
    saw_overdue_leases: bool = False


def claim(member: Membership, task: Task, count: int, *, first: Callable[[], object] | None = None) -> Claim:
    """Top the person's open leases up to `count`, and return them all. Asking again changes nothing.

    `first` is an answer or a skip from `judging`. It shares the person's turn, and has committed when this returns.
    """
    count = min(count, MAX_CLAIM) if task.is_open else 0
    with transaction.atomic():
        take_turn(member)
        if first:
            first()
        found = _top_up(member, task, count, PASS_LOCKED_ROWS, defer=True)
    # What follows waits for other people's rows, which is free of deadlocks only while we hold none.
    if found.standing == Standing.PAUSED:
        end_leases(task.project_id, task.assignments.filter(member=member))
    elif found.saw_overdue_leases:
        expire_leases(task)
        found = _in_own_turn(member, task, count, PASS_LOCKED_ROWS)
    if count and found.standing == Standing.PASSED and not found.assignments:
        # Rows that others are claiming may still have room.
        found = _in_own_turn(member, task, 1, WAIT_FOR_LOCKED_ROWS)
    return found


@transaction.atomic
def _in_own_turn(member: Membership, task: Task, count: int, lock: str) -> Claim:
    take_turn(member)
    return _top_up(member, task, count, lock)


def _top_up(member: Membership, task: Task, count: int, lock: str, *, defer: bool = False) -> Claim:
    """With `defer`, nothing is leased while overdue leases keep items from the front of the queue."""
    lease = timedelta(minutes=task.lease_minutes)
    whose = {"project": task.project_id, "task": task.pk, "member": member.pk, "lease": lease}
    ((standing, until_check, is_overdue, is_ageing, rows),) = fetch(SITUATION, whose)
    if standing is None and count:
        standing = qualification.seat(member, task)
        ((*_, rows),) = fetch(SITUATION, whose)
    standing = standing or qualification.standing_of(member, task)
    held = [Lease(*row) for row in rows or []]
    if standing != Standing.PASSED:
        return Claim(standing, held[:count] if standing == Standing.TESTING else [])
    if is_ageing:
        fetch(RENEW, whose)
    if member.is_participant:
        count = min(count, member.allowance.left)
    if count > len(held) and not (is_overdue and defer):
        whose |= {"count": count, "may_skip": lock == PASS_LOCKED_ROWS}
        held = _lease_more(member, task, held, until_check, CLAIM.format(lock=lock), whose)
    return Claim(standing, held, is_overdue)


def _lease_more(
    member: Membership, task: Task, held: list[Lease], until_check: int | None, query: str, whose: dict[str, Any]
) -> list[Lease]:
    """Work, with a gold check wherever the gap before one has been handed out."""

    def work(most: int) -> list[Lease]:
        return [Lease(*row) for row in fetch(query, whose | {"held": len(held), "most": most})]

    if not gold_checks.is_checked(member, task):
        return held + work(MAX_CLAIM)
    while len(held) < whose["count"]:
        if not until_check or until_check > 2 * gold_checks.mean_gap(task):
            held = held + (gold_checks.lease_check(member, task) if until_check == 0 else [])
            until_check = gold_checks.next_gap(task)
            Seat.objects.filter(task=task, member=member).update(until_check=until_check)
            continue
        leased = work(until_check)
        held, until_check = held + leased, until_check - len(leased)
        if until_check:
            break
    return held
