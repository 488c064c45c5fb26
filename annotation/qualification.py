"""The qualification test of Qu et al., section 4.2.1: ten gold items, eight to pass, and a report for everyone."""

import random
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from annotation.balanced_draw import Plan, draw_test, plan_test
from annotation.models import Assignment, Attempt, Item, ItemQuerySet, Judgment, Seat, Standing, Task
from annotation.turns import take_turn
from projects.access import require_lead
from projects.audit import log_action
from projects.errors import Conflict
from projects.models import Membership


@dataclass(frozen=True)
class GradedItem:
    item: Item
    answers: dict[str, Any]
    correct: bool


@dataclass(frozen=True)
class Report:
    standing: str
    attempt: Attempt | None
    can_retake: bool
    graded: list[GradedItem]


def standing_of(member: Membership, task: Task) -> str:
    return _stored_standing(member, task) or _first_standing(member, task)


def seat(member: Membership, task: Task) -> str:
    """The member's standing. A newcomer is seated, and given a test if the task has gold items."""
    if stored := _stored_standing(member, task):
        return stored
    standing = _first_standing(member, task)
    if standing == Standing.PASSED:
        task.seats.create(member=member, standing=standing)
    elif test := _draw(member, task):
        _begin(task.seats.create(member=member, standing=standing), *test)
    return standing


@transaction.atomic
def retake(member: Membership, task: Task) -> None:
    take_turn(member)
    failed = task.seats.filter(member=member, standing=Standing.FAILED).first()
    if failed is None:
        raise Conflict("Only someone who did not pass can take the test again.")
    if failed.attempts.count() >= task.max_attempts:
        raise Conflict("You have used all your attempts.")
    test = _draw(member, task)
    if test is None:
        raise Conflict("There are too few test items that you have not seen.")
    _begin(failed, *test)


def grade_if_finished(attempt: Attempt) -> None:
    if attempt.assignments.exclude(state=Assignment.State.ANSWERED).exists():
        return
    judgments = _judgments(attempt)
    for judgment in judgments:
        assignment = judgment.assignment
        assignment.is_correct = assignment.item.is_answered_by(judgment.answers, attempt.graded_questions)
    Assignment.objects.bulk_update([judgment.assignment for judgment in judgments], ["is_correct"])
    attempt.score = sum(bool(judgment.assignment.is_correct) for judgment in judgments)
    attempt.save(update_fields=["score"])
    standing = Standing.PASSED if attempt.score >= attempt.pass_mark else Standing.FAILED
    Seat.objects.filter(pk=attempt.seat_id).update(standing=standing)


def report_for(member: Membership, task: Task) -> Report:
    standing = standing_of(member, task)
    standing = Standing.PASSED if standing == Standing.PAUSED else standing
    attempts = list(Attempt.objects.filter(seat__task=task, seat__member=member))
    latest = attempts[-1] if attempts else None
    judgments = _judgments(latest) if latest and latest.score is not None else []
    graded = [GradedItem(each.assignment.item, each.answers, bool(each.assignment.is_correct)) for each in judgments]
    can_retake = standing == Standing.FAILED and len(attempts) < task.max_attempts and bool(_draw(member, task))
    return Report(standing, latest, can_retake, graded)


@transaction.atomic
def admit(lead: Membership, failed: Seat) -> None:
    require_lead(lead)
    if not Seat.objects.filter(pk=failed.pk, standing=Standing.FAILED).update(standing=Standing.PASSED):
        raise Conflict("Only someone who did not pass can be admitted.")
    log_action(lead, "Admitted {name} to {task} without a pass", name=failed.member.name, task=failed.task.name)


def unseat_idle_members(task: Task) -> None:
    """Whoever has looked in but was never given an item is still a newcomer when the task gets a test."""
    task.seats.filter(standing=Standing.PASSED).exclude(
        member__in=task.assignments.values("member").distinct()
    ).delete()


def planned_test(task: Task) -> Plan | None:
    return plan_test(bank_labels(task, task.items.bank()), task.test_size, task.pass_mark)


def bank_labels(task: Task, bank: ItemQuerySet) -> dict[int, str]:
    key = task.balanced_question
    return {item: gold[key] for item, gold in bank.order_by("pk").values_list("pk", "gold") if gold and key in gold}


def _stored_standing(member: Membership, task: Task) -> str | None:
    found = task.seats.filter(member=member).first()
    return found.standing_now if found else None


def _first_standing(member: Membership, task: Task) -> str:
    return Standing.PASSED if member.is_lead or not task.items.bank().exists() else Standing.TESTING


def _draw(member: Membership, task: Task) -> tuple[Plan, list[int]] | None:
    plan = planned_test(task)
    unseen = bank_labels(task, task.items.bank().exclude(assignments__member=member))
    drawn = draw_test(plan, unseen, random.SystemRandom()) if plan else None
    return (plan, drawn) if plan and drawn else None


def _begin(seat: Seat, plan: Plan, item_ids: list[int]) -> None:
    attempt = seat.attempts.create(
        size=plan.size, pass_mark=plan.pass_mark, graded_questions=seat.task.graded_questions
    )
    Assignment.objects.bulk_create(
        Assignment(task_id=seat.task_id, member_id=seat.member_id, item_id=item, attempt=attempt) for item in item_ids
    )
    seat.standing = Standing.TESTING
    seat.save(update_fields=["standing"])


def _judgments(attempt: Attempt) -> list[Judgment]:
    judgments = Judgment.objects.current().filter(assignment__attempt=attempt)
    return list(judgments.select_related("assignment__item").order_by("assignment"))
