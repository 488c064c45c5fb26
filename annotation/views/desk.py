"""The annotator's pages."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from annotation import qualification
from annotation.access import joined_task
from annotation.cards import answer_texts, cards_of, leases_of, readings_of
from annotation.judging import LONGEST_ITEM_SECONDS
from annotation.models import Assignment, Attempt, Standing
from annotation.tallies import items_left_for

HISTORY = 30
# Preloaded, so that a slow connection fetches them together and not one import after another.
MODULES = [f"js/desk/{name}.js" for name in ("api", "conflict", "courier", "keys", "meter", "outbox", "sheet", "trail")]


@login_required
@never_cache
def desk(request: HttpRequest, task_id: int) -> HttpResponse:
    member, task = joined_task(request, task_id)
    standing = qualification.standing_of(member, task)
    if standing == Standing.FAILED:
        return redirect("report", task_id)
    testing = standing == Standing.TESTING
    attempt = Attempt.objects.filter(seat__task=task, seat__member=member, score=None).first()
    rules = attempt or (qualification.planned_test(task) if testing else None)
    answered = task.assignments.filter(member=member, state=Assignment.State.ANSWERED, attempt=attempt)
    recent = leases_of(answered.order_by("-answered_at")[:HISTORY])
    get_token(request)
    done = answered.count()
    setup = {
        "task": task.pk,
        # The date keeps apart two sites that were served at one address.
        "storage": f"bsee:{task.created_at.timestamp()}:{task.pk}:{member.pk}:",
        "instructionsVersion": task.instructions_version,
        "standing": standing,
        "reportUrl": reverse("report", args=[task.pk]),
        "finishUrl": member.allowance.finish_path if member.is_participant else None,
        "answered": done,
        "total": rules.size if rules else done + items_left_for(member, task),
        "seconds": task.seats.filter(member=member).values_list("active_seconds", flat=True).first() or 0,
        "longestItem": LONGEST_ITEM_SECONDS,
        "history": cards_of(task, recent[::-1]),
    }
    context = {"task": task, "project": task.project, "member": member, "setup": setup, "testing": testing}
    context["has_other_tasks"] = not member.is_participant and task.project.tasks.count() > 1
    return render(request, "annotation/desk.html", context | {"rules": rules, "modules": MODULES})


@login_required
@never_cache
def report(request: HttpRequest, task_id: int) -> HttpResponse:
    member, task = joined_task(request, task_id)
    if request.method == "POST":
        qualification.retake(member, task)
        return redirect("desk", task_id)
    found = qualification.report_for(member, task)
    if found.attempt is None or not found.graded:
        return redirect("desk", task_id)
    rows = [
        {
            "graded": graded,
            "reading": reading,
            "answers": [
                (question, given, expected)
                for question, given, expected in zip(
                    task.shown_questions,
                    answer_texts(task, reading, graded.answers),
                    answer_texts(task, reading, graded.item.gold or {}),
                    strict=True,
                )
                if expected
            ],
        }
        for graded, reading in zip(found.graded, readings_of(task, [each.item for each in found.graded]), strict=True)
    ]
    context = {"task": task, "project": task.project, "member": member, "report": found, "rows": rows}
    return render(request, "annotation/report.html", context)
