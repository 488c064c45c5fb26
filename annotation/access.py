from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from annotation.models import Assignment, Item, Task
from projects.access import member_of, require_lead, user_of
from projects.models import Membership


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


def own_assignment(request: HttpRequest, assignment_id: int) -> Assignment:
    own = Assignment.objects.filter(member__user=user_of(request), member__removed_at=None)
    return get_object_or_404(own.select_related("member", "task", "item"), pk=assignment_id)
