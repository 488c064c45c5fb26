from django import forms
from django.contrib.auth.decorators import login_required
from django.db.models import Count
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.access import led_task
from annotation.views.shortcuts import task_page
from modeling.job_kinds import ROUND
from modeling.models import Run
from modeling.rounds import MAX_BATCH, batch_of, start_round
from modeling.strategies import STRATEGIES
from projects.views.shortcuts import page_of, posted


class RoundForm(forms.Form):
    size = forms.IntegerField(label=_("Items in the batch"), initial=200, min_value=1, max_value=MAX_BATCH)
    strategy = forms.ChoiceField(
        label=_("What to choose"), choices=lambda: [(key, gettext(each.label)) for key, each in STRATEGIES.items()]
    )


@login_required
def round_list(request: HttpRequest, task_id: int) -> HttpResponse:
    lead, task = led_task(request, task_id)
    form = RoundForm(posted(request))
    if form.is_valid():
        return redirect(start_round(lead, task, **form.cleaned_data))
    page = page_of(request, task.rounds.select_related("run__release").order_by("-number"))
    rows = [
        (made, batch_of(made).filter(assignments__counts=True).aggregate(judged=Count("pk", distinct=True))["judged"])
        for made in page
    ]
    jobs = task.project.jobs.needing_attention(ROUND.key).filter(params__task=task.pk)
    return task_page(request, "modeling/rounds.html", task, form=form, page=page, rows=rows, jobs=jobs)


@login_required
def model_archive(request: HttpRequest, run_id: int) -> FileResponse:
    run = get_object_or_404(Run.objects.select_related("release"), pk=run_id)
    led_task(request, run.release.task_id)
    return FileResponse(run.archive.open("rb"), as_attachment=True, filename=f"model-{run.pk}.zip")
