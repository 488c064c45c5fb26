"""Whether a participant is through, and so may see a code."""

from enum import StrEnum

from django.db import transaction
from django.utils import timezone

from annotation import qualification
from annotation.assignment import claim
from annotation.models import Assignment, Standing
from annotation.turns import take_turn
from crowd.models import Participant


class Stage(StrEnum):
    WORKING = "working"
    PAUSED = "paused"
    ON_HOLD = "on_hold"
    COMPLETED = "completed"
    FAILED = "failed"


def finish(participant: Participant) -> Stage:
    """Record the end of their part if it has come. Completion is final; a lead can still admit someone who failed."""
    if participant.completed_at:
        return Stage.COMPLETED
    member, task = participant.member, participant.study.task
    # Only a claim can tell that nothing is left: it waits for the items that others are claiming.
    found = claim(member, task, 1)
    if found.assignments:
        return Stage.WORKING
    if found.standing == Standing.FAILED:
        return Stage.WORKING if qualification.report_for(member, task).can_retake else _fail(participant)
    if found.standing == Standing.PAUSED:
        return Stage.ON_HOLD if member.allowance.left else _complete(participant)
    if found.standing != Standing.PASSED or (not task.is_open and member.allowance.left):
        return Stage.PAUSED
    return _complete(participant)


def _fail(participant: Participant) -> Stage:
    Participant.objects.filter(pk=participant.pk, failed_at=None).update(failed_at=timezone.now())
    return Stage.FAILED


@transaction.atomic
def _complete(participant: Participant) -> Stage:
    member = participant.member
    take_turn(member)
    if participant.study.task.assignments.filter(member=member, state=Assignment.State.OPEN).exists():
        return Stage.WORKING
    # Items that come later must not go to someone who has been paid.
    member.allowance.limit -= member.allowance.left
    member.allowance.save(update_fields=["limit"])
    Participant.objects.filter(pk=participant.pk, completed_at=None).update(completed_at=timezone.now(), failed_at=None)
    return Stage.COMPLETED
