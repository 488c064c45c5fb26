from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.access import led_task
from annotation.models import Task
from annotation.views.shortcuts import task_page
from modeling.job_kinds import ROUND
from modeling.learners import learner_of
from modeling.models import RoundSchedule
from modeling.round_schedules import MAX_INTERVAL, judgments_towards, schedule_rounds, stop_scheduled_rounds
from modeling.rounds import MAX_BATCH, curve_of, judged_by_round, start_round
from modeling.strategies import DEFAULT_STRATEGY
from modeling.views.charts import learning_curve
from projects.forms import described
from projects.views.shortcuts import page_of, posted


class BatchForm(forms.Form):
    size = forms.IntegerField(label=_("Items in the batch"), initial=200, min_value=1, max_value=MAX_BATCH)

    def __init__(self, task: Task, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        strategies = learner_of(task).strategies
        self.fields["strategy"] = forms.ChoiceField(
            label=_("What to choose"),
            choices=[(key, described(each.label, each.summary)) for key, each in strategies.items()],
            initial=DEFAULT_STRATEGY,
            widget=forms.RadioSelect,
        )


class RoundForm(BatchForm):
    def __init__(self, task: Task, *args: Any, has_curve: bool) -> None:
        super().__init__(task, *args)
        if has_curve:
            self.fields["new_test_set"] = forms.BooleanField(
                label=_("Begin a new learning curve"),
                help_text=_("On today's test set, for when it has grown."),
                required=False,
            )


class ScheduleForm(BatchForm):
    field_order = ["every"]
    every = forms.IntegerField(label=_("Judgments between rounds"), min_value=1, max_value=MAX_INTERVAL)


@login_required
def round_list(request: HttpRequest, task_id: int) -> HttpResponse:
    lead, task = led_task(request, task_id)
    learner, curve = learner_of(task), curve_of(task)
    schedule = RoundSchedule.objects.filter(task=task).first()
    current = vars(schedule) if schedule else {"every": 150 * task.overlap}
    schedule_form = ScheduleForm(task, posted(request, "schedule"), initial=current, auto_id="schedule_%s")
    form = RoundForm(task, posted(request, "round"), has_curve=bool(curve))
    if form.is_valid():
        return redirect(start_round(lead, task, **form.cleaned_data))
    if schedule_form.is_valid():
        schedule_rounds(lead, task, **schedule_form.cleaned_data)
        return redirect(request.path)
    if posted(request, "stop"):
        stop_scheduled_rounds(lead, task)
        return redirect(request.path)

    page = page_of(request, task.rounds.select_related("run").order_by("-number"))
    judged = judged_by_round(task)
    rows = [
        {
            "round": made,
            "judged": judged.get(made.number, 0),
            "strategy": learner.strategies[made.strategy].label if made.run else "",
            "figures": [
                (gettext(name), made.run.metrics["test"][key]) for key, name in learner.metrics.items() if made.run
            ],
            "is_on_curve": made in curve,
        }
        for made in page
    ]
    return task_page(
        request,
        "modeling/rounds.html",
        task,
        form=form,
        schedule_form=schedule_form,
        schedule=schedule,
        towards=judgments_towards(schedule) if schedule else 0,
        page=page,
        rows=rows,
        headline=gettext(learner.metrics[learner.headline]),
        round_template=learner.round_template,
        latest=curve[-1] if curve else None,
        chart=learning_curve(learner, curve) if curve else None,
        jobs=task.project.jobs.needing_attention(ROUND.key).filter(params__task=task.pk),
    )
