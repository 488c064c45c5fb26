"""What a lead can do about one person's part in a task."""

from django.db import transaction
from django.db.models.functions import Now

from annotation.demand import lock_items_of
from annotation.leases import end_leases, settle_slots
from annotation.models import Assignment, Item, Seat, Standing
from projects.access import require_lead
from projects.audit import log_action
from projects.errors import Conflict
from projects.models import Membership


@transaction.atomic
def pause(lead: Membership, seat: Seat) -> None:
    """They get no more items. Their judgments go on counting."""
    _begin(lead, seat)
    if not Seat.objects.filter(pk=seat.pk, standing=Standing.PASSED).update(standing=Standing.PAUSED):
        raise Conflict("Only someone who is annotating can be paused.")
    end_leases(seat.task.project_id, seat.assignments)
    log_action(lead, "Paused {name} in {task}", name=seat.member.name, task=seat.task.name)


@transaction.atomic
def resume(lead: Membership, seat: Seat) -> None:
    """Only the checks from now on can pause them again."""
    _begin(lead, seat)
    if not Seat.objects.filter(pk=seat.pk, standing=Standing.PAUSED).update(standing=Standing.PASSED, resumed_at=Now()):
        raise Conflict("Only someone who is paused can be resumed.")
    log_action(lead, "Let {name} go on in {task}", name=seat.member.name, task=seat.task.name)


@transaction.atomic
def set_aside(lead: Membership, seat: Seat) -> None:
    """Their judgments stop counting and are kept, their items are queued again, and they get no more."""
    _begin(lead, seat)
    if not Seat.objects.filter(pk=seat.pk, is_set_aside=False).update(is_set_aside=True):
        raise Conflict("These judgments are already set aside.")
    leased = seat.assignments.filter(state=Assignment.State.OPEN, attempt=None)
    counted = seat.assignments.filter(counts=True)
    item_ids = list((leased | counted).values_list("item", flat=True))
    counted.update(counts=False, is_set_aside=True)
    end_leases(seat.task.project_id, leased, also_settle=item_ids)
    log_action(lead, "Set aside the judgments of {name} in {task}", name=seat.member.name, task=seat.task.name)


@transaction.atomic
def restore(lead: Membership, seat: Seat) -> None:
    """All that counted does so again, beside the judgments that have replaced it."""
    _begin(lead, seat)
    if not Seat.objects.filter(pk=seat.pk, is_set_aside=True).update(is_set_aside=False):
        raise Conflict("These judgments are not set aside.")
    seat.assignments.filter(is_set_aside=True).update(counts=True, is_set_aside=False)
    settle_slots(Item.objects.filter(pk__in=seat.assignments.values("item")))
    log_action(lead, "Restored the judgments of {name} in {task}", name=seat.member.name, task=seat.task.name)


def _begin(lead: Membership, seat: Seat) -> None:
    require_lead(lead)
    lock_items_of(seat.task)
    # The person's turn, which `take_turn` would refuse for someone who was removed.
    Membership.objects.select_for_update(no_key=True).get(pk=seat.member_id)
