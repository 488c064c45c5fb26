"""An annotator's note to the lead about one item."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet

from annotation.item_lists import listed
from annotation.models import Flag, Task
from projects.access import require_lead
from projects.audit import log_action
from projects.models import Membership


def raise_flag(assignment_id: int, comment: str) -> None:
    """Sending the same comment again is harmless."""
    Flag.objects.bulk_create([Flag(assignment_id=assignment_id, comment=comment)], ignore_conflicts=True)


def flags_of(task: Task) -> QuerySet[Flag]:
    flags = Flag.objects.filter(assignment__task=task).select_related("assignment__item", "assignment__member")
    return flags.order_by("is_resolved", "-pk")


def open_flags(task: Task) -> QuerySet[Flag]:
    return Flag.objects.filter(assignment__task=task, is_resolved=False)


def close_flags_on(task: Task, item_ids: Sequence[int], seen: Sequence[int] | None = None) -> None:
    """With `seen`, a flag that was raised after the lead looked stays open."""
    flags = open_flags(task).filter(assignment__item__pk__any=item_ids)
    (flags if seen is None else flags.filter(pk__any=seen)).update(is_resolved=True)


@transaction.atomic
def resolve_flags(lead: Membership, task: Task, flag_ids: Sequence[int], *, is_resolved: bool = True) -> int:
    require_lead(lead)
    changing = flags_of(task).filter(pk__any=flag_ids, is_resolved=not is_resolved)
    names = listed(list(dict.fromkeys(changing.values_list("assignment__item__external_id", flat=True))))
    changed = changing.update(is_resolved=is_resolved)
    if changed and is_resolved:
        log_action(lead, "Resolved a flag on {item}", item=names)
    elif changed:
        log_action(lead, "Opened a flag on {item} again", item=names)
    return changed
