"""A plausibility task's pages on world knowledge and on its model's errors."""

from typing import Any

import pandas as pd
from django import forms
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.access import led_task
from annotation.kinds import PLAUSIBILITY, Question
from annotation.models import Task
from annotation.results import bins_of_project, scales_of_project
from annotation.views.attributes import AttributeForm, suggestions_beside
from annotation.views.shortcuts import task_page
from modeling.job_kinds import ERROR_ANALYSIS, PROPAGATION
from modeling.knowledge.bins import predicted_bins
from modeling.knowledge.nouns import MAX_ASKED, landmark_tasks, noun_uses
from modeling.knowledge.starts import analyses_of, send_attribute, start_error_analysis, start_propagation
from projects.charts import Axis, LineChart, Point, Series
from projects.forms import refusals_on
from projects.models import Membership
from projects.views.shortcuts import posted

NOUNS_SHOWN = 25
ANALYSES_SHOWN = 10
FOLD_NAMES = {"random": _("Random folds"), "object": _("Unseen objects"), "predicate": _("Unseen verbs")}


class NounsForm(forms.Form):
    count = forms.IntegerField(
        label=_("Nouns to ask next"), help_text=_("0 only predicts."), initial=20, min_value=0, max_value=MAX_ASKED
    )


def led_events(request: HttpRequest, task_id: int) -> tuple[Membership, Task]:
    lead, task = led_task(request, task_id)
    if task.kind != PLAUSIBILITY.key:
        raise Http404
    return lead, task


@login_required
def knowledge_page(request: HttpRequest, task_id: int) -> HttpResponse:
    lead, task = led_events(request, task_id)
    form = NounsForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            return redirect(start_propagation(lead, task, form.cleaned_data["count"]))
    nouns, placed, scales = noun_uses(task), bins_of_project(task.project_id), scales_of_project(task.project_id)
    predicted = predicted_bins(task.project_id, placed)
    predicted, placed = predicted[predicted["noun"].isin(nouns.index)], placed[placed.index.isin(nouns.index)]
    by_attribute = predicted.groupby("attribute")["confidence"]
    counts, confidence = by_attribute.size(), by_attribute.mean()
    analysis = analyses_of(task).first()
    return task_page(
        request,
        "modeling/knowledge/bins.html",
        task,
        form=form,
        nouns=len(nouns),
        landmarks=next(iter(landmark_tasks(task)), None),
        scales=[(each, placed[key].count(), counts.get(key, 0), confidence.get(key)) for key, each in scales.items()],
        doubtful=_most_doubtful(predicted, nouns, placed, scales),
        analysis=analysis,
        chart=_coverage_chart(analysis.result) if analysis and analysis.result and analysis.result["binned"] else None,
        jobs=task.project.jobs.needing_attention(PROPAGATION.key).filter(params__task=task.pk),
    )


@login_required
def errors_page(request: HttpRequest, task_id: int) -> HttpResponse:
    lead, task = led_events(request, task_id)
    scales = scales_of_project(task.project_id)
    suggested, form = suggestions_beside(scales), AttributeForm(posted(request, "add"), None, "new")
    with refusals_on(form if form.is_bound else None):
        if posted(request, "analyse"):
            return redirect(start_error_analysis(lead, task))
        if (chosen := suggested.get(request.POST.get("action", ""))) or form.is_valid():
            return redirect(send_attribute(lead, task, chosen or form.scale()))
    analyses = list(analyses_of(task)[:ANALYSES_SHOWN])
    found: dict[str, Any] = (analyses and analyses[0].result) or {"attributes": [], "accuracy": {}}
    measured = {each["name"]: each for each in found["attributes"]}
    return task_page(
        request,
        "modeling/knowledge/errors.html",
        task,
        analyses=analyses,
        found=found,
        accuracies=[(title, found["accuracy"][key]) for key, title in FOLD_NAMES.items() if key in found["accuracy"]],
        attributes=[(scale, measured.get(key)) for key, scale in scales.items()],
        form=form,
        suggestions={action: each.translated(gettext) for action, each in suggested.items()},
        jobs=task.project.jobs.needing_attention(ERROR_ANALYSIS.key).filter(params__task=task.pk),
    )


def _most_doubtful(
    predicted: pd.DataFrame, nouns: pd.DataFrame, placed: pd.DataFrame, scales: dict[str, Question]
) -> list[tuple[str, list[tuple[str, float | None]]]]:
    """For each noun a cell for each scale: a bin's label, and its confidence unless people gave it."""
    shown = predicted.groupby("noun")["confidence"].mean().nsmallest(NOUNS_SHOWN).index
    guesses = {(noun, key): rest for noun, key, *rest in predicted[predicted["noun"].isin(shown)].to_numpy().tolist()}

    def cell(noun: str, key: str) -> tuple[str, float | None]:
        option, confidence = guesses.get((noun, key), (placed[key].get(noun), None))
        return scales[key].label_of(option), confidence

    return [(nouns["noun"][noun], [cell(noun, key) for key in scales]) for noun in shown]


def _coverage_chart(found: dict[str, Any]) -> LineChart:
    names = {"least_certain": gettext("Least certain first"), "random": gettext("At random")}
    series = [
        Series(name, [Point(each["share"], each["mean"], each["interval"]) for each in found["curves"][key]])
        for key, name in names.items()
    ]
    axes = Axis(gettext("Share of nouns binned"), ".0%"), Axis(gettext("Accuracy"), "z.3f")
    return LineChart(gettext("Accuracy against the share of nouns binned"), series, *axes)
