"""The adaptive policy at work in a task: the sample for kappa, and further judgments for the items in doubt."""

import math
from dataclasses import dataclass
from datetime import timedelta

import pandas as pd
from django.db.models import Count, Exists, F, FloatField, IntegerField, OuterRef, Q, Sum, Value
from django.db.models.functions import Greatest, Now

from annotation.aggregation import adaptive
from annotation.demand import derive_demand, lock_items_of, settling_labels
from annotation.frames import judgment_frame
from annotation.models import Assignment, ItemQuerySet, Label, Standing, Task
from annotation.polls import polls_of
from annotation.upkeep import keep_up

# Among fewer items than this, the most doubtful ones would not be doubtful, and would still use up their budget.
FIRST_FIT_ITEMS = 100
PRESENT_FOR = timedelta(minutes=10)
ASKED = Greatest("wanted", "taken")
PAID_FOR = Q(wanted__gt=0) | Q(taken__gt=0)
LACKS_OPENING = Q(doubt_overlap=0, taken__lt=F("wanted"))


@dataclass(frozen=True)
class Spending:
    """In judgments, for the items that want or have any."""

    items: int
    opened: int
    allowed: int
    asked: int
    """Made, under way or in the queue."""
    reserved: int
    """The budget of the items that have not had their opening."""
    saved: int
    """On the other items, against the maximum for each."""
    sampled: int

    @property
    def room(self) -> int:
        return self.allowed - self.asked - self.reserved


def spending_of(task: Task, budget: float) -> Spending:
    found = task.items.work().aggregate(
        items=Count("pk", filter=PAID_FOR),
        sampled=Count("pk", filter=Q(is_sampled=True)),
        saved=Sum(
            Greatest(task.overlap - ASKED, 0, output_field=IntegerField()), filter=PAID_FOR & ~LACKS_OPENING, default=0
        ),
        unopened=Count("pk", filter=LACKS_OPENING),
        asked=Sum(ASKED, default=0),
        reserved=Sum(
            Greatest(Value(budget) - F("wanted"), Value(0.0), output_field=FloatField()),
            filter=LACKS_OPENING,
            default=0,
        ),
    )
    opened, reserved = found["items"] - found.pop("unopened"), math.ceil(found.pop("reserved"))
    return Spending(allowed=adaptive.allowance(budget, found["items"]), opened=opened, reserved=reserved, **found)


def draw_sample(task: Task) -> None:
    """An item's key is a hash, so the lowest keys are a random sample, whatever the answers and the order of import."""
    if task.budget is None:
        return
    imported = settling_labels(task).filter(source=Label.Source.IMPORTED)
    pool = task.items.work().filter(~Exists(imported))
    size = adaptive.sample_size(task.budget, task.overlap, pool.count())
    drawn = set(pool.order_by("key").values_list("pk", flat=True)[:size])
    if changing := list(drawn ^ set(task.items.filter(is_sampled=True).values_list("pk", flat=True))):
        lock_items_of(task)
        items = task.items.filter(pk__any=task.items.filter(pk__any=changing).locked_ids())
        items.update(is_sampled=~F("is_sampled"))
        derive_demand(task, items)


def ask_where_in_doubt(task: Task) -> None:
    """Keep about one step of further judgments in the queue, for as long as the budget lasts."""
    keep_up(task, "doubt", lambda: _take_step(task), also=str(_within_reach(task).count()), rested=True)


def _take_step(task: Task) -> None:
    if task.budget is None:
        return
    settings, spending = (task.budget, task.overlap), spending_of(task, task.budget)
    chosen = pd.Index([])
    count = min(spending.room, adaptive.step_size(spending.opened) - _within_reach(task).count())
    if count > 0 and spending.opened >= min(FIRST_FIT_ITEMS, spending.items / 2):
        asked = task.items.work().filter(wanted__gt=0).order_by("key").values_list("pk", ASKED)
        polls = polls_of(task, judgment_frame(task))
        taken = pd.Series(dict(asked), dtype=int)
        chosen = adaptive.next_items([polls[key] for key in task.spec.label_keys], taken, task.overlap, count)
    lock_items_of(task)
    if settings == (task.budget, task.overlap):
        draw_sample(task)
        chosen = chosen[: max(0, spending_of(task, settings[0]).room)]
        items = task.items.filter(pk__any=task.items.filter(pk__any=chosen.tolist(), wanted__gt=0).locked_ids())
        items.update(doubt_overlap=ASKED + 1)
        derive_demand(task, items)


def _within_reach(task: Task) -> ItemQuerySet:
    """The further judgments that somebody who is here can make. The others must not hold up the next step."""
    seats = task.seats.filter(standing=Standing.PASSED, is_set_aside=False, member__removed_at=None)
    present = seats.filter(saved_at__gt=Now() - PRESENT_FOR)
    had = Assignment.objects.filter(item=OuterRef(OuterRef("pk")), member=OuterRef("member"))
    had = had.exclude(state=Assignment.State.EXPIRED)
    waiting = task.items.filter(doubt_overlap__gt=0, taken__lt=F("wanted"))
    return waiting.filter(Exists(present.filter(~Exists(had)))) if present.exists() else waiting
