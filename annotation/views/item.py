"""The page of one item."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotation import adjudication, gold, item_changes
from annotation.access import led_item
from annotation.bulk_changes import CHANGES
from annotation.flags import resolve_flags
from annotation.forms import DecisionForm
from annotation.item_forms import EditForm, GoldAnswersForm
from annotation.items import EDITED_FROM
from annotation.labels import refresh_labels
from annotation.models import Item, Label
from annotation.qualification import planned_test
from annotation.review import cases_of
from annotation.views.shortcuts import task_page
from projects.forms import refusals_on
from projects.models import Membership
from projects.views.shortcuts import posted


@login_required
def item_page(request: HttpRequest, task_id: int, item_id: int) -> HttpResponse:
    lead, item = led_item(request, task_id, item_id)
    task = item.task
    if request.method == "GET":
        refresh_labels(task, only_if_quick=True)
    (case,) = cases_of(task, [item.pk])
    if posted(request, "resolve"):
        resolve_flags(lead, task, [flag["id"] for flag in case["flags"]])
        return redirect(item)
    gold_form = GoldAnswersForm(
        task, posted(request, "gold"), initial={**case["answers"], "explanation": item.explanation}
    )
    if gold_form.is_valid():
        with refusals_on(gold_form):
            gold.make_gold(lead, item, _answers(item, gold_form), gold_form.cleaned_data["explanation"])
            return _back_to_bank(request, item)
    shown = {"item": item, "case": case, "reading": case["reading"], "gold_form": gold_form, **_provenance(item)}
    if item.gold is None:
        return _work_item(request, lead, item, shown)
    if posted(request, "retire"):
        gold.retire_gold(lead, item)
        return _back_to_bank(request, item)
    return task_page(request, "annotation/gold_item.html", task, section="qualification", **shown)


def _work_item(request: HttpRequest, lead: Membership, item: Item, shown: dict[str, Any]) -> HttpResponse:
    task = item.task
    if request.method == "POST" and (change := CHANGES.get(request.POST.get("action", ""))):
        change(lead, task, [item.pk])
        return redirect(item)
    decision = item.labels.filter(source=Label.Source.ADJUDICATED).first()
    form = DecisionForm(task, shown["reading"], posted(request, "decide"), initial=decision and decision.answers)
    if form.is_valid():
        with refusals_on(form):
            adjudication.adjudicate(lead, task, [item.pk], _answers(item, form))
            return redirect(item)
    edit = EditForm(item, posted(request, "edit"))
    if edit.is_valid():
        with refusals_on(edit):
            edited = item_changes.edit_item(lead, item, edit.content(), edit.cleaned_data.get("same_meaning"))
            messages.success(request, _("The item is saved."))
            return redirect(edited)
    context = {
        "form": form,
        "decision": decision,
        "edit": edit if item_changes.is_editable(item) or edit.errors else None,
        "has_test": task.spec.has_options and planned_test(task) is not None,
    }
    return task_page(request, "annotation/item.html", task, section="items", **context, **shown)


def _answers(item: Item, form: forms.Form) -> dict[str, str]:
    return {each.key: form.cleaned_data[each.key] for each in item.task.questions if form.cleaned_data[each.key]}


def _back_to_bank(request: HttpRequest, item: Item) -> HttpResponse:
    messages.success(request, _("The gold bank is updated."))
    return redirect("qualification", item.task_id)


def _provenance(item: Item) -> dict[str, Any]:
    facts = dict(item.provenance)
    evidence, earlier = facts.pop("evidence", []), facts.pop(EDITED_FROM, [])
    return {
        "origin": facts.pop("source", ""),
        "facts": [
            (name.replace("_", " "), _text(value)) for name, value in facts.items() if value not in (None, "", [])
        ],
        "evidence": [_text(sentence) for sentence in evidence],
        "earlier": [" | ".join(content[field] for field in item.task.spec.fields) for content in earlier],
    }


def _text(value: object) -> str:
    match value:
        case list():
            return ", ".join(map(_text, value))
        case dict():
            return "; ".join(f"{name}: {_text(each)}" for name, each in value.items())
        case float():
            return f"{value:.4g}"
    return str(value)
