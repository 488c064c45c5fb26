from django.db.models import BigIntegerField
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from annotation.models import Item, Task
from projects.access import member_of, require_lead, user_of
from projects.models import Membership
from projects.prepared import columns, fetch, instance

OWN_ASSIGNMENT = f"""
SELECT {columns(Membership, "m")}, {columns(Task, "t")}
FROM annotation_assignment a JOIN projects_membership m ON m.id = a.member_id JOIN annotation_task t ON t.id = a.task_id
WHERE a.id = %s AND m.user_id = %s AND m.removed_at IS NULL
"""


def joined_task(request: HttpRequest, task_id: int) -> tuple[Membership, Task]:
    task = get_object_or_404(Task, pk=task_id)
    member = member_of(request, task.project_id)
    if member.is_participant and member.allowance.task_id != task.pk:
        raise Http404
    task.project = member.project
    return member, task


def led_task(request: HttpRequest, task_id: int) -> tuple[Membership, Task]:
    member, task = joined_task(request, task_id)
    require_lead(member)
    return member, task


def led_item(request: HttpRequest, task_id: int, item_id: int) -> tuple[Membership, Item]:
    lead, task = led_task(request, task_id)
    return lead, get_object_or_404(task.items, pk=item_id)


def own_assignment(request: HttpRequest, assignment_id: int) -> tuple[Membership, Task]:
    """The member and the task of an assignment that is the caller's own."""
    for row in fetch(OWN_ASSIGNMENT, [min(assignment_id, BigIntegerField.MAX_BIGINT), user_of(request).pk]):
        return instance(Membership, row), instance(Task, row, len(Membership._meta.concrete_fields))
    raise Http404
