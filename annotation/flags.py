"""An annotator's note to the lead about one item."""

from django.db import transaction
from django.db.models import QuerySet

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


@transaction.atomic
def resolve_flag(lead: Membership, flag: Flag) -> None:
    require_lead(lead)
    if Flag.objects.filter(pk=flag.pk, is_resolved=False).update(is_resolved=True):
        log_action(lead, "Resolved a flag on {item}", item=flag.assignment.item.external_id)
