"""Saving, revising and skipping."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotation import qualification
from annotation.answers import checked_answers
from annotation.leases import settle_slots
from annotation.models import Assignment, Item, Judgment
from annotation.turns import take_turn
from projects.errors import Conflict, Refusal


@transaction.atomic
def save_answers(
    assignment: Assignment,
    answers: Mapping[str, Any],
    *,
    revision: int | None = None,
    seconds: float | None = None,
    instructions_version: int | None = None,
) -> None:
    """Sending the same answers again is harmless. `revision` is the one that the sender last saw."""
    task = assignment.task
    answers = checked_answers(task.spec, assignment.item.content, answers)
    _lock(assignment)
    if assignment.revision:
        if answers == assignment.judgments.get(revision=assignment.revision).answers:
            return
        if revision is not None and revision < assignment.revision:
            raise Conflict("You have answered this item differently somewhere else.")
    if assignment.is_correct is not None:
        raise Conflict("This test has been graded, so its answers can no longer change.")

    was = assignment.state
    assignment.revision += 1
    Judgment.objects.create(
        assignment=assignment,
        revision=assignment.revision,
        answers=answers,
        seconds=seconds,
        instructions_version=min(instructions_version or task.instructions_version, task.instructions_version),
    )
    assignment.state = Assignment.State.ANSWERED
    assignment.answered_at = assignment.answered_at or timezone.now()
    assignment.counts |= was == Assignment.State.OPEN and assignment.attempt_id is None
    assignment.save(update_fields=["revision", "state", "answered_at", "counts"])

    if assignment.attempt is not None:
        qualification.grade_if_finished(assignment.attempt)
    elif was in (Assignment.State.EXPIRED, Assignment.State.SKIPPED):
        settle_slots(Item.objects.filter(pk=assignment.item_id))


@transaction.atomic
def skip(assignment: Assignment) -> None:
    """A skip is no rating: the item goes to others, and is not offered to this person again."""
    _lock(assignment)
    if assignment.attempt_id:
        raise Refusal("An item of the qualification test cannot be skipped.")
    if assignment.state != Assignment.State.ANSWERED:
        assignment.state = Assignment.State.SKIPPED
        assignment.save(update_fields=["state"])
        settle_slots(Item.objects.filter(pk=assignment.item_id))


def _lock(assignment: Assignment) -> None:
    take_turn(assignment.member)
    assignment.refresh_from_db(
        fields=["state", "revision", "counts", "is_correct", "answered_at"],
        from_queryset=Assignment.objects.select_for_update(no_key=True),
    )
