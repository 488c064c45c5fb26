from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Prefetch, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation import adjudication, gold, importing, job_kinds
from annotation.access import led_item, led_task
from annotation.cards import answer_texts, readings_of
from annotation.forms import DecisionForm, GoldForm, ItemSearchForm, UploadForm
from annotation.models import Assignment, Judgment, Label
from annotation.own_questions import is_unused
from annotation.ranking.sets import start_sets
from annotation.views.shortcuts import task_page
from projects.access import led_job
from projects.forms import refusals_on
from projects.views.shortcuts import page_of, posted


@login_required
def item_list(request: HttpRequest, task_id: int) -> HttpResponse:
    lead, task = led_task(request, task_id)
    if posted(request, "sets"):
        return redirect(start_sets(lead, task))
    upload = UploadForm(posted(request), request.FILES or None)
    if upload.is_valid():
        with refusals_on(upload):
            job = importing.start_import(lead, task, job_kinds.ITEMS, upload.cleaned_data["file"], preview=True)
            return redirect(job)

    items, search = task.items.work(), ItemSearchForm(request.GET)
    if search.is_valid() and (words := search.cleaned_data["q"]):
        fields = {f"content__{field}__icontains": words for field in task.spec.fields}
        items = items.filter(Q(external_id=words, **fields, _connector=Q.OR))
    counted = Prefetch("assignments", Assignment.objects.filter(counts=True), to_attr="counted")
    page = page_of(request, items.order_by("-priority", "pk").prefetch_related("labels", counted))
    rows = [
        (item, reading, [(label, answer_texts(task, reading, label.answers)) for label in item.labels.all()])
        for item, reading in zip(page, readings_of(task, page), strict=True)
    ]
    return task_page(request, "annotation/items.html", task, upload=upload, search=search, page=page, rows=rows)


@login_required
def item_page(request: HttpRequest, task_id: int, item_id: int) -> HttpResponse:
    lead, item = led_item(request, task_id, item_id)
    task, (reading,) = item.task, readings_of(item.task, [item])
    shown = {"item": item, "reading": reading}
    if item.gold is not None:
        initial = {**item.content, **item.gold, "explanation": item.explanation}
        gold_form = GoldForm(task, posted(request, "gold"), initial=initial, fixed_item=True)
        if gold_form.is_valid():
            gold.write_gold(lead, task, gold_form.cleaned_data)
        elif posted(request, "retire"):
            gold.retire_gold(lead, item)
        else:
            return task_page(
                request, "annotation/gold_item.html", task, form=gold_form, section="qualification", **shown
            )
        messages.success(request, _("The gold bank is updated."))
        return redirect("qualification", task_id)

    decision = item.labels.filter(source=Label.Source.ADJUDICATED).first()
    form = DecisionForm(task, reading, posted(request, "decide"), initial=decision and decision.answers)
    if form.is_valid() or posted(request, "withdraw"):
        answers = {key: answer for key, answer in form.cleaned_data.items() if answer} if form.is_bound else {}
        adjudication.adjudicate(lead, item, answers)
        return redirect(item)
    judgments = Judgment.objects.current().filter(assignment__item=item).select_related("assignment__member")
    votes = [(each.assignment, answer_texts(task, reading, each.answers)) for each in judgments.order_by("assignment")]
    given = [(label, answer_texts(task, reading, label.answers)) for label in item.labels.order_by("-source")]
    context = {"form": form, "votes": votes, "labels": given, "decision": decision, "section": "items"}
    return task_page(request, "annotation/item.html", task, **context, **shown)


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
