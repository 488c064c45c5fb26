from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotation.access import led_task
from annotation.views.shortcuts import task_page
from datasets.forms import PlanForm
from datasets.job_kinds import PLAN
from datasets.plans import drop_plan, plan_of, plan_progress, plan_settings, start_plan
from datasets.splitting.split import SPLITS
from projects.forms import refusals_on
from projects.views.shortcuts import posted


@login_required
def split_plan(request: HttpRequest, task_id: int) -> HttpResponse:
    lead, task = led_task(request, task_id)
    if posted(request, "drop"):
        drop_plan(lead, task)
        return redirect("split-plan", task.pk)
    settings = plan_settings(task)
    form = PlanForm(posted(request), initial=settings | dict(zip(SPLITS, settings["judgments"], strict=True)))
    if not task.placements.exists():
        del form.fields["afresh"]
    if form.is_valid():
        with refusals_on(form):
            return redirect(start_plan(lead, task, **form.settings()))
    plan = plan_of(task)
    jobs = task.project.jobs.needing_attention(PLAN.key).filter(params__task=task.pk)
    progress = plan_progress(task) if plan else None
    return task_page(request, "datasets/plan.html", task, form=form, plan=plan, progress=progress, jobs=jobs)
