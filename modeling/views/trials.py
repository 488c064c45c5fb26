from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.access import led_task
from annotation.item_files import MAX_FIELD_LENGTH
from annotation.kinds import FIELD_NAMES
from annotation.models import Task
from annotation.phrasing import phrasing_for
from annotation.predicates import phrasings_of
from annotation.views.shortcuts import task_page
from modeling.job_kinds import TRIALS
from modeling.learners import learner_of
from modeling.models import Trial
from modeling.trials import start_trial
from modeling.views.wording import run_choices
from projects.forms import refusals_on
from projects.jobs.presence import has_worker
from projects.views.shortcuts import posted

RECENT_TRIALS = 20


class ItemForm(forms.Form):
    def __init__(self, task: Task, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in task.spec.fields:
            self.fields[field] = forms.CharField(label=gettext(FIELD_NAMES[field]), max_length=MAX_FIELD_LENGTH)


@login_required
def trial_page(request: HttpRequest, task_id: int) -> HttpResponse:
    lead, task = led_task(request, task_id)
    runs = dict(run_choices(learner_of(task), task))
    trials = list(task.trials.select_related("job").order_by("-pk")[:RECENT_TRIALS])
    example = trials[0].content if trials else task.items.work().values_list("content", flat=True).first() or {}
    same_model = {"run": trials[0].run_id} if trials and trials[0].job.is_unfinished else {}
    form = ItemForm(task, posted(request), initial=example | same_model)
    form.fields[task.spec.fields[-1]].widget.attrs["autofocus"] = True
    if task.spec.is_phrased:
        form.fields["predicate"].widget.attrs["list"] = "predicates"
    form.fields["run"] = forms.TypedChoiceField(label=_("Model"), choices=list(runs.items()), coerce=int)
    if form.is_valid():
        with refusals_on(form):
            start_trial(
                lead, task, {field: form.cleaned_data[field] for field in task.spec.fields}, form.cleaned_data["run"]
            )
            return redirect(request.path)
    return task_page(
        request,
        "modeling/trials.html",
        task,
        form=form if runs else None,
        predicates=task.project.predicates.order_by("pk").values_list("name", flat=True)[:100],
        rows=[_row(task, trial, runs.get(trial.run_id, "")) for trial in trials],
        is_waiting=any(trial.is_waiting for trial in trials),
        has_worker=has_worker(TRIALS.queue),
    )


def _row(task: Task, trial: Trial, model: str) -> dict[str, Any]:
    result = trial.result or {}
    return {
        "trial": trial,
        "model": model,
        "reading": task.spec.read(trial.content, phrasing_for(trial.content.get("predicate", ""), phrasings_of(task))),
        "label": learner_of(task).label_name(task, result["predicted"]) if result else "",
        "factors": [(each.title, result[each.key]) for each in task.shown_questions if each.key in result],
    }
