"""The list of a task's items, and the imports."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation import importing, job_kinds
from annotation.access import led_task
from annotation.bulk_changes import change_items
from annotation.cards import answer_texts, readings_of
from annotation.flags import open_flags
from annotation.forms import UploadForm
from annotation.item_forms import BulkForm, FilterForm
from annotation.item_search import standing_label
from annotation.labels import refresh_labels
from annotation.models import Assignment, Label, Task
from annotation.own_questions import is_unused
from annotation.ranking.sets import start_sets
from annotation.views.shortcuts import task_page
from projects.access import led_job
from projects.forms import refusals_on
from projects.models import Job
from projects.views.shortcuts import page_of, posted


@login_required
def item_list(request: HttpRequest, task_id: int) -> HttpResponse:
    lead, task = led_task(request, task_id)
    if posted(request, "sets"):
        return redirect(start_sets(lead, task))
    bulk = BulkForm(task, request.POST if "change" in request.POST else None)
    upload = UploadForm(None if bulk.is_bound else posted(request), request.FILES or None)
    if upload.is_valid():
        with refusals_on(upload):
            job = importing.start_import(lead, task, job_kinds.ITEMS, upload.cleaned_data["file"], preview=True)
            return redirect(job)

    refresh_labels(task, only_if_quick=True)
    filters = FilterForm(task, request.GET)
    items = filters.items()
    if bulk.is_valid():
        with refusals_on(bulk):
            outcome = change_items(lead, task, bulk.chosen(items), bulk.cleaned_data["change"], bulk.answers())
            if isinstance(outcome, Job):
                return redirect(outcome)
            messages.success(request, _("Items changed: {count}.").format(count=outcome))
            return redirect(request.get_full_path())
    ids = items.values_list("pk", flat=True)
    if filters.has_changed():
        # Fetched whole, a filter runs once, and not again for the count.
        len(ids)
    page = page_of(request, ids)
    forms = {"upload": upload, "filters": filters, "bulk": bulk}
    context = {
        "page": page,
        "rows": _rows(task, list(page)),
        "has_items": task.items.filter(gold__isnull=True).exists(),
    }
    return task_page(request, "annotation/items.html", task, **forms, **context)


def _rows(task: Task, item_ids: list[int]) -> list[dict[str, Any]]:
    found = task.items.prefetch_related("labels").in_bulk(item_ids)
    items = [found[pk] for pk in item_ids]
    counted = Assignment.objects.filter(item__in=item_ids, counts=True)
    votes = dict(counted.values_list("item").annotate(Count("pk")))
    flagged = set(open_flags(task).filter(assignment__item__in=item_ids).values_list("assignment__item", flat=True))
    rows = []
    for item, reading in zip(items, readings_of(task, items), strict=True):
        labels = item.labels.all()
        answers, label = standing_label(task, labels)
        is_decided = any(each.source == Label.Source.ADJUDICATED for each in labels)
        rows.append(
            {
                "item": item,
                "reading": reading,
                "votes": votes.get(item.pk, 0),
                "answers": answer_texts(task, reading, answers),
                "label": label,
                "is_flagged": item.pk in flagged,
                "is_disputed": not is_decided and any(each.is_disputed for each in labels),
            }
        )
    return rows


@login_required
def import_judgments(request: HttpRequest, task_id: int) -> HttpResponse:
    lead, task = led_task(request, task_id)
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            job = importing.start_import(lead, task, job_kinds.JUDGMENTS, form.cleaned_data["file"], preview=True)
            return redirect(job)
    return task_page(request, "annotation/import_judgments.html", task, form=form, is_unused=is_unused(task))


@login_required
@require_POST
def confirm_import(request: HttpRequest, job_id: int) -> HttpResponse:
    lead, job = led_job(request, job_id)
    importing.confirm_import(lead, job)
    return redirect(job)
