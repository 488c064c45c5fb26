"""An item has `wanted` slots. Each is free, leased to someone, or filled by a judgment that counts."""

from collections.abc import Sequence
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from annotation.models import Assignment, Item, ItemQuerySet, Task
from projects.database import lock_until_commit
from projects.models import Membership

SETTLE = """
WITH held AS (
    SELECT item.id, item.wanted,
           count(a.id) FILTER (WHERE a.counts OR a.state = 'open' AND a.attempt_id IS NULL) AS slots
    FROM annotation_item item LEFT JOIN annotation_assignment a ON a.item_id = item.id
    WHERE item.id = ANY(%s) GROUP BY item.id
), surplus AS (
    SELECT a.id, row_number() OVER (PARTITION BY a.item_id ORDER BY a.answered_at) <= held.wanted - held.slots AS fits
    FROM annotation_assignment a JOIN held ON held.id = a.item_id
    WHERE a.state = 'answered' AND NOT a.counts AND a.attempt_id IS NULL AND NOT EXISTS (
        SELECT FROM annotation_seat WHERE task_id = a.task_id AND member_id = a.member_id AND is_set_aside
    )
), promoted AS (
    UPDATE annotation_assignment SET counts = true WHERE id IN (SELECT id FROM surplus WHERE fits) RETURNING item_id
), gained AS (
    SELECT item_id, count(*) AS slots FROM promoted GROUP BY item_id
)
UPDATE annotation_item item SET taken = held.slots + coalesce(gained.slots, 0)
FROM held LEFT JOIN gained ON gained.item_id = held.id WHERE item.id = held.id
"""


def settle_slots(items: ItemQuerySet) -> None:
    """Recount the items' slots. A free one goes first to a late answer, which is already paid for."""
    if item_ids := items.locked_ids():
        with connection.cursor() as cursor:
            cursor.execute(SETTLE, [item_ids])


@transaction.atomic
def end_leases(project_id: int, assignments: QuerySet[Assignment], also_settle: Sequence[int] = ()) -> None:
    # One at a time: a second would keep its locks on rows that the first has ended, which their owners then wait for.
    lock_until_commit(f"leases {project_id}")
    leased = assignments.filter(state=Assignment.State.OPEN, attempt=None).order_by("pk")
    ending = dict(leased.select_for_update(no_key=True, of=["self"]).values_list("pk", "item"))
    Assignment.objects.filter(pk__in=ending).update(state=Assignment.State.EXPIRED)
    settle_slots(Item.objects.filter(pk__any=[*ending.values(), *also_settle]))


def expire_leases(task: Task) -> None:
    end_leases(task.project_id, task.assignments.filter(leased_until__lt=Now()))


def free_leases_of(member: Membership, **_: Any) -> None:
    end_leases(member.project_id, Assignment.objects.filter(task__project=member.project_id, member=member))
