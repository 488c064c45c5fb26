"""What each person did in a task, for paying them."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass, fields
from datetime import datetime
from typing import Any

from django.db import models
from django.db.models import Count, Q
from django.utils.translation import gettext_lazy as _

from annotation.models import Assignment, Standing, Task
from crowd.gold_records import gold_records
from crowd.models import Erasure, Participant
from projects.models import Membership


class Status(models.TextChoices):
    CONSENTED = "consented", _("Not begun")
    TESTING = "testing", _("Taking the test")
    FAILED = "failed", _("Did not pass")
    WORKING = "working", _("Working")
    PAUSED = "paused", _("Paused")
    COMPLETED = "completed", _("Completed")
    WITHDRAWN = "withdrawn", _("Withdrew")
    REMOVED = "removed", _("Removed")


STATUS_BY_STANDING: dict[str | None, Status] = {
    None: Status.CONSENTED,
    Standing.TESTING: Status.TESTING,
    Standing.FAILED: Status.FAILED,
    Standing.PAUSED: Status.PAUSED,
}


@dataclass(frozen=True)
class Work:
    member: int
    name: str
    role: str
    participant_id: str | None
    status: Status
    items: int
    skipped: int
    active_seconds: int
    gold_checks: int
    gold_accuracy: float | None
    test_score: int | None
    test_size: int | None
    consented_at: datetime | None
    completed_at: datetime | None
    is_erased: bool

    @property
    def active_time(self) -> str:
        minutes, seconds = divmod(self.active_seconds, 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def work_report(task: Task) -> list[Work]:
    """The study's participants, and every other human who has begun the task, in the order in which they joined."""
    participants = {each.member_id: each for each in Participant.objects.filter(study__task=task).defer("consent_text")}
    standings = {seat.member_id: seat.standing_now for seat in task.seats.all()}
    erased = set(Erasure.objects.filter(member__project=task.project_id).values_list("member", flat=True))
    counts, records = _counts_by_member(task), gold_records(task)
    seconds = dict(task.seats.values_list("member", "active_seconds"))
    report = []
    members = Membership.objects.filter(pk__any=[*participants, *standings], is_simulated=False)
    for member in members.exclude(role=Membership.Role.IMPORTED).order_by("pk"):
        participant, counted = participants.get(member.pk), counts.get(member.pk, {})
        gold = records[member.pk]
        report.append(
            Work(
                member=member.pk,
                name=member.name,
                role=member.role,
                participant_id=(participant.outside_id or None) if participant else None,
                status=_status(member, participant, standings.get(member.pk)),
                items=counted.get("items", 0),
                skipped=counted.get("skipped", 0),
                active_seconds=round(seconds.get(member.pk, 0)),
                gold_checks=gold.checks,
                gold_accuracy=gold.accuracy,
                test_score=gold.test_score,
                test_size=gold.test_size,
                consented_at=participant.consented_at if participant else None,
                completed_at=participant.completed_at if participant else None,
                is_erased=member.pk in erased,
            )
        )
    return report


def report_rows(task: Task) -> Iterator[tuple[Any, ...]]:
    yield tuple(field.name for field in fields(Work))
    for work in work_report(task):
        yield tuple(
            cell.isoformat(timespec="seconds") if isinstance(cell, datetime) else cell for cell in astuple(work)
        )


def _counts_by_member(task: Task) -> dict[int, Any]:
    """A late answer is work too, though it may count in no statistic."""
    rows = task.assignments.values("member").annotate(
        items=Count("pk", filter=Q(state=Assignment.State.ANSWERED, attempt=None)),
        skipped=Count("pk", filter=Q(state=Assignment.State.SKIPPED)),
    )
    return {row["member"]: row for row in rows}


def _status(member: Membership, participant: Participant | None, standing: str | None) -> Status:
    if participant and participant.withdrawn_at:
        return Status.WITHDRAWN
    if participant and participant.completed_at:
        return Status.COMPLETED
    if member.removed_at and standing != Standing.FAILED:
        return Status.REMOVED
    return STATUS_BY_STANDING.get(standing, Status.WORKING)
