"""How far a task has come."""

from dataclasses import dataclass

from django.db.models import Count, F, Max, Q, Sum
from django.db.models.functions import Least

from annotation.models import Assignment, Label, Seat, Task


@dataclass(frozen=True)
class TaskTally:
    items: int
    imported: int
    gold: int
    judgments: int
    simulated_judgments: int
    remaining: int

    @property
    def total(self) -> int:
        return self.judgments + self.remaining

    @property
    def share(self) -> float | None:
        return self.judgments / self.total if self.total else None


def tally(task: Task) -> TaskTally:
    items = task.items.aggregate(
        items=Count("pk", filter=Q(gold__isnull=True)),
        bank=Count("pk", filter=Q(gold__isnull=False, is_retired=False)),
        free=Sum(F("wanted") - Least("taken", "wanted"), default=0),
    )
    work = task.assignments.filter(item__gold__isnull=True)
    judged = work.filter(state=Assignment.State.ANSWERED, counts=True).aggregate(
        all=Count("pk"), simulated=Count("pk", filter=Q(member__is_simulated=True))
    )
    leased = work.filter(state=Assignment.State.OPEN).count()
    imported = Label.objects.filter(item__task=task, item__gold__isnull=True, source=Label.Source.IMPORTED).count()
    return TaskTally(
        items["items"], imported, items["bank"], judged["all"], judged["simulated"], items["free"] + leased
    )


def work_by_seat(task: Task) -> list[tuple[Seat, dict[str, object]]]:
    """What each person is credited with, late answers included."""
    answered = task.assignments.filter(state=Assignment.State.ANSWERED, attempt=None).values("member")
    figures = answered.annotate(answers=Count("pk"), late=Count("pk", filter=Q(counts=False)), last=Max("answered_at"))
    by_member = {row["member"]: dict(row) for row in figures}
    seats = task.seats.select_related("member").order_by("member__folded_name")
    return [(seat, by_member.get(seat.member_id, {"answers": 0})) for seat in seats]
