"""How far a task has come."""

from dataclasses import dataclass

from django.db.models import Count, Exists, F, Max, OuterRef, Q, Sum
from django.db.models.functions import Least

from annotation.adaptive_overlap import Spending, spending_of
from annotation.models import Assignment, Label, Seat, Task, is_work
from projects.models import Membership


@dataclass(frozen=True)
class TaskTally:
    items: int
    imported: int
    gold: int
    judgments: int
    simulated_judgments: int
    remaining: int
    spending: Spending | None

    @property
    def total(self) -> int:
        return self.judgments + self.remaining

    @property
    def share(self) -> float | None:
        return self.judgments / self.total if self.total else None


def tally(task: Task) -> TaskTally:
    items = task.items.aggregate(
        items=Count("pk", filter=Q(gold__isnull=True, is_retired=False)),
        bank=Count("pk", filter=Q(gold__isnull=False, is_retired=False)),
        free=Sum(F("wanted") - Least("taken", "wanted"), default=0),
    )
    work = task.assignments.filter(is_work(task, "item"))
    simulated = list(task.project.members.filter(is_simulated=True).values_list("pk", flat=True))
    judged = work.filter(state=Assignment.State.ANSWERED, counts=True).aggregate(
        all=Count("pk"), simulated=Count("pk", filter=Q(member__pk__any=simulated))
    )
    leased = work.filter(state=Assignment.State.OPEN).count()
    imported = task.items.work().filter(labels__source=Label.Source.IMPORTED).count()
    return TaskTally(
        items["items"],
        imported,
        items["bank"],
        judged["all"],
        judged["simulated"],
        items["free"] + leased,
        spending_of(task, task.budget) if task.budget else None,
    )


def items_left_for(member: Membership, task: Task) -> int:
    """How many more items this person would get if nobody else took any."""
    own = Assignment.objects.filter(item=OuterRef("pk"), member=member).exclude(state=Assignment.State.EXPIRED)
    free = task.items.filter(~Exists(own), taken__lt=F("wanted")).count() if task.is_open else 0
    left = free + task.assignments.filter(member=member, state=Assignment.State.OPEN).count()
    return min(left, member.allowance.left) if member.is_participant else left


def work_by_seat(task: Task) -> list[tuple[Seat, dict[str, object]]]:
    """What each person is credited with, late answers included."""
    answered = task.assignments.filter(state=Assignment.State.ANSWERED, attempt=None).values("member")
    late = Q(counts=False, is_check=False, is_set_aside=False)
    figures = answered.annotate(answers=Count("pk"), late=Count("pk", filter=late), last=Max("answered_at"))
    by_member = {row["member"]: dict(row) for row in figures}
    seats = task.seats.select_related("member").order_by("member__folded_name")
    return [(seat, by_member.get(seat.member_id, {"answers": 0})) for seat in seats]
