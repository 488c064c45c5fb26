from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.access import led_task
from annotation.forms import UploadForm
from annotation.kinds import RANKING, SALIENCE
from annotation.models import Task
from annotation.views.shortcuts import task_page
from modeling.application_starts import start_on_titles, start_preference, start_scoring
from modeling.job_kinds import APPLICATIONS, CLICKS, TAG
from modeling.learners import learner_of
from modeling.models import Output
from modeling.views.runs import download
from modeling.views.wording import run_choices
from projects.forms import refusals_on
from projects.models import Job
from projects.views.shortcuts import posted

RECENT_JOBS = 8


def _choice(label: Any, choices: list[tuple[Any, str]]) -> forms.Field:
    return forms.TypedChoiceField(label=label, choices=choices, coerce=int, empty_value=None, required=False)


def _upload_form(request: HttpRequest, action: str, columns: str, **fields: forms.Field) -> forms.Form:
    data = posted(request, action)
    form = UploadForm(data, request.FILES if data else None, auto_id=f"{action}_%s")
    form.fields["file"].help_text = gettext("A table with these headings: {columns}.").format(columns=columns)
    form.fields |= fields
    return form


def _titles_form(request: HttpRequest, task: Task, action: str, columns: str, runs: list[Any]) -> forms.Form:
    names = task.project.predicates.order_by("pk").values_list("name", flat=True)[:100]
    return _upload_form(
        request,
        action,
        columns,
        run=_choice(_("Salience from"), [*runs, ("", gettext("The labels alone"))]),
        predicates=forms.TypedChoiceField(
            label=_("Predicate"),
            choices=[("", _("Any")), *((name, name) for name in names)],
            coerce=lambda name: [name],
            empty_value=(),  # type: ignore[arg-type]
            required=False,
        ),
    )


@login_required
def application_page(request: HttpRequest, task_id: int) -> HttpResponse:
    lead, task = led_task(request, task_id)
    runs = run_choices(learner_of(task), task)
    offered: dict[str, tuple[forms.Form, Callable[..., Job]]] = {}
    if runs:
        form = _upload_form(request, "score", ", ".join(task.spec.fields), run=_choice(_("Model"), runs))
        offered["score"] = form, start_scoring
    if task.kind == SALIENCE.key:
        for action, kind, columns in (("tag", TAG, "title"), ("clicks", CLICKS, "query, title, clicks, impressions")):
            form = _titles_form(request, task, action, columns, runs)
            form.initial["run"] = runs[0][0] if runs else ""
            offered[action] = form, partial(start_on_titles, kind=kind)
        rankings = [(each.pk, each.title) for each in task.project.tasks.filter(kind=RANKING.key).order_by("pk")]
        if runs and rankings:
            form = forms.Form(posted(request, "preference"), auto_id="preference_%s")
            form.fields |= {"ranking": _choice(_("Ranking task"), rankings), "run": _choice(_("Model"), runs)}
            offered["preference"] = form, start_preference
    for form, start in offered.values():
        if form.is_valid():
            with refusals_on(form):
                return redirect(start(lead, task, **form.cleaned_data))

    jobs = task.project.jobs.filter(kind__in=[kind.key for kind in APPLICATIONS], params__task=task.pk)
    shown = {action: form for action, (form, _start) in offered.items()}
    return task_page(request, "modeling/applications.html", task, forms=shown, jobs=jobs.order_by("-pk")[:RECENT_JOBS])


def output_file(request: HttpRequest, output_id: int, suffix: str) -> FileResponse:
    output = get_object_or_404(Output.objects.select_related("job"), pk=output_id)
    led_task(request, output.task_id)
    return download(output.workbook if suffix == "xlsx" else output.data, f"{output.job.kind}-{output.pk}.{suffix}")
