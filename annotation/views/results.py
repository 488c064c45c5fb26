"""The Results page, which each kind lays out in its own way."""

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotation.access import led_task
from annotation.attributes import family_of
from annotation.cards import readings_of
from annotation.entries import entries_of, strike
from annotation.kinds import ELICITATION, LANDMARKS, RANKING
from annotation.label_counts import count_labels
from annotation.models import Task
from annotation.results import results_of
from annotation.views.shortcuts import task_page
from projects.models import Membership
from projects.views.shortcuts import page_of, posted

NOUNS_SHOWN = 150


class StrikeForm(forms.Form):
    item = forms.IntegerField()
    strike = forms.CharField(required=False, max_length=1000)
    restore = forms.CharField(required=False, max_length=1000)


@login_required
def results_page(request: HttpRequest, task_id: int) -> HttpResponse:
    lead, task = led_task(request, task_id)
    match task.kind:
        case LANDMARKS.key:
            return _scales(request, task)
        case ELICITATION.key:
            return _entries(request, lead, task)
        case RANKING.key:
            return _rankings(request, task)
    counts = count_labels(task)
    shares = [
        (question, [(option, counts.by_question[question.key][option.key]) for option in question.options])
        for question in task.shown_questions
    ]
    return task_page(
        request, "annotation/results/labels.html", task, shares=shares, found=counts.labelled, total=counts.items
    )


def _scales(request: HttpRequest, task: Task) -> HttpResponse:
    table, scales = results_of(task), []
    for question in (question for member in family_of(task) for question in member.shown_questions):
        nouns = {option: table.loc[table[question.key] == option.key, "noun"].tolist() for option in question.options}
        scales.append((question, [(option, len(found), found[:NOUNS_SHOWN]) for option, found in nouns.items()]))
    placed = int(table.drop(columns="noun").notna().any(axis=1).sum())
    return task_page(request, "annotation/results/scales.html", task, scales=scales, found=placed, total=len(table))


def _entries(request: HttpRequest, lead: Membership, task: Task) -> HttpResponse:
    form = StrikeForm(posted(request))
    if form.is_valid():
        item, word = get_object_or_404(task.items, pk=form.cleaned_data["item"]), form.cleaned_data["strike"]
        strike(lead, item, word or form.cleaned_data["restore"], struck=bool(word))
        return redirect(f"{request.get_full_path()}#item-{item.pk}")
    page = page_of(request, task.items.filter(assignments__counts=True).distinct().order_by("pk"))
    entries = entries_of(task, page)
    rows = [
        (
            item,
            reading,
            [
                (
                    question,
                    [(each, each.writers[question.key]) for each in entries[item.pk] if each.writers[question.key]],
                )
                for question in task.shown_questions
            ],
        )
        for item, reading in zip(page, readings_of(task, page), strict=True)
    ]
    return task_page(request, "annotation/results/entries.html", task, page=page, rows=rows, found=page.paginator.count)


def _rankings(request: HttpRequest, task: Task) -> HttpResponse:
    from annotation.ranking.results import rankings_of

    table, rankings = rankings_of(task)
    groups = table.astype(object).where(table.notna(), None).groupby(["subject", "predicate"], sort=False)
    page = Paginator(list(groups.groups), 24).get_page(request.GET.get("page"))
    pivots = [groups.get_group(pivot).to_dict("records") for pivot in page]
    context = {"page": page, "pivots": pivots, "rankings": rankings, "found": len(table)}
    return task_page(request, "annotation/results/rankings.html", task, **context)
