"""Saving, revising and skipping. Each runs in the person's turn, as the `first` of a claim."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from annotation import gold_checks, qualification
from annotation.answers import checked_answers
from annotation.leases import settle_slots
from annotation.models import Assignment, Attempt, Item, Judgment, Task
from projects.errors import Conflict, Refusal
from projects.models import Membership
from projects.prepared import fetch

LONGEST_ITEM_SECONDS = 120

LOCK = """
SELECT state, revision, attempt_id, is_check, is_correct, item_id,
       (SELECT content::json FROM annotation_item WHERE id = item_id)
FROM annotation_assignment WHERE id = %s FOR NO KEY UPDATE
"""

# The desk reports each answer's seconds. For a client that does not, the time since the previous answer stands in.
SAVE = f"""
WITH saved AS (
    UPDATE annotation_assignment
    SET revision = revision + 1, state = 'answered', answered_at = coalesce(answered_at, clock_timestamp()),
        counts = counts OR state = 'open' AND attempt_id IS NULL AND NOT is_check
    WHERE id = %(assignment)s RETURNING id, revision, task_id, member_id
), seen AS (
    UPDATE annotation_seat SET saved_at = clock_timestamp(), active_seconds = active_seconds + least(
        coalesce(%(seconds)s::float, extract(epoch FROM clock_timestamp() - saved_at), 0), {LONGEST_ITEM_SECONDS}
    )
    WHERE (task_id, member_id) = (SELECT task_id, member_id FROM saved)
)
INSERT INTO annotation_judgment (assignment_id, revision, answers, seconds, instructions_version, created_at)
SELECT id, revision, %(answers)s::jsonb, %(seconds)s, %(version)s, clock_timestamp() FROM saved RETURNING id
"""


class Locked(NamedTuple):
    state: str
    revision: int
    attempt_id: int | None
    is_check: bool
    is_correct: bool | None
    item_id: int
    content: dict[str, str]


def save_answers(
    member: Membership,
    task: Task,
    assignment_id: int,
    answers: Mapping[str, Any],
    *,
    revision: int | None = None,
    seconds: float | None = None,
    instructions_version: int | None = None,
) -> int:
    """Returns the stored revision; `revision` is the one that the sender last saw. Sending again is harmless."""
    before = Locked(*fetch(LOCK, [assignment_id])[0])
    answers = checked_answers(task.spec, before.content, answers)
    if before.revision:
        if answers == Judgment.objects.get(assignment=assignment_id, revision=before.revision).answers:
            return before.revision
        if revision is not None and revision < before.revision:
            raise Conflict("You have answered this item differently somewhere else.")
    if before.attempt_id and before.is_correct is not None:
        raise Conflict("This test has been graded, so its answers can no longer change.")
    if before.state == Assignment.State.SKIPPED and member.is_participant and not member.allowance.left:
        raise Conflict("You have already answered all the items of this study.")

    version = min(instructions_version or task.instructions_version, task.instructions_version)
    fetch(SAVE, {"assignment": assignment_id, "answers": json.dumps(answers), "seconds": seconds, "version": version})
    if before.attempt_id:
        qualification.grade_if_finished(Attempt.objects.get(pk=before.attempt_id))
    elif before.is_check:
        gold_checks.grade_check(member, task, assignment_id, before.item_id, answers)
    elif before.state in (Assignment.State.EXPIRED, Assignment.State.SKIPPED):
        settle_slots(Item.objects.filter(pk=before.item_id))
    return before.revision + 1


def skip(assignment_id: int) -> None:
    """A skip is no rating: the item goes to others, and is not offered to this person again."""
    before = Locked(*fetch(LOCK, [assignment_id])[0])
    if before.attempt_id:
        raise Refusal("An item of the qualification test cannot be skipped.")
    if before.state != Assignment.State.ANSWERED:
        Assignment.objects.filter(pk=assignment_id).update(state=Assignment.State.SKIPPED)
        settle_slots(Item.objects.filter(pk=before.item_id))
