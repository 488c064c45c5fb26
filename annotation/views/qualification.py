"""The lead's page for the gold bank, the rules of the test and the candidates."""

from copy import copy

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation import gold, importing, job_kinds, qualification, tasks
from annotation.access import led_task
from annotation.cards import answer_texts, readings_of
from annotation.forms import GoldForm, TestRulesForm, UploadForm
from annotation.views.shortcuts import task_page
from projects.forms import refusals_on
from projects.views.shortcuts import page_of, posted


@login_required
def qualification_page(request: HttpRequest, task_id: int) -> HttpResponse:
    lead, task = led_task(request, task_id)
    upload = UploadForm(posted(request, "upload"), request.FILES or None)
    if upload.is_valid():
        with refusals_on(upload):
            job = importing.start_import(lead, task, job_kinds.GOLD, upload.cleaned_data["file"], preview=True)
            return redirect(job)
    written = GoldForm(task, posted(request, "write"))
    if written.is_valid():
        with refusals_on(written):
            gold.write_gold(lead, task, written.cleaned_data)
            messages.success(request, _("The gold bank is updated."))
            return redirect("qualification", task_id)
    rules = TestRulesForm(posted(request, "rules"), instance=copy(task))
    if rules.is_valid():
        with refusals_on(rules):
            tasks.change_settings(lead, copy(task), **rules.cleaned_data)
            messages.success(request, _("The rules are saved. They apply to tests that begin from now on."))
            return redirect("qualification", task_id)

    page = page_of(request, task.items.bank().order_by("-pk"))
    bank = [
        (item, reading, answer_texts(task, reading, item.gold))
        for item, reading in zip(page, readings_of(task, page), strict=True)
    ]
    candidates = task.seats.exclude(attempts=None).select_related("member").prefetch_related("attempts")
    return task_page(
        request,
        "annotation/qualification.html",
        task,
        upload=upload,
        written=written,
        rules=rules,
        page=page,
        bank=bank,
        plan=qualification.planned_test(task),
        candidates=candidates.order_by("member__folded_name"),
    )


@login_required
@require_POST
def admit(request: HttpRequest, task_id: int, seat_id: int) -> HttpResponse:
    lead, task = led_task(request, task_id)
    qualification.admit(lead, get_object_or_404(task.seats, pk=seat_id))
    return redirect("qualification", task_id)
