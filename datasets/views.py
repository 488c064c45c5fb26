from django import forms
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from annotation.access import led_task
from annotation.views.shortcuts import task_page
from datasets.job_kinds import RELEASE
from datasets.models import Release, SplitMethod
from datasets.releases import start_release
from projects.views.shortcuts import page_of, posted


class ReleaseForm(forms.Form):
    split = forms.ChoiceField(
        label=_("Split"),
        choices=SplitMethod.choices,
        help_text=_("By concept, no concept is in two splits, and each keeps its split in later releases."),
    )
    licence = forms.CharField(
        label=_("Licence (optional)"), help_text=_("Such as CC-BY-4.0."), max_length=200, required=False
    )


def led_release(request: HttpRequest, release_id: int) -> Release:
    release = get_object_or_404(Release, pk=release_id)
    led_task(request, release.task_id)
    return release


@login_required
def release_list(request: HttpRequest, task_id: int) -> HttpResponse:
    lead, task = led_task(request, task_id)
    form = ReleaseForm(posted(request))
    if form.is_valid():
        return redirect(start_release(lead, task, **form.cleaned_data))
    page = page_of(request, task.releases.citable().select_related("created_by").order_by("-pk"))
    jobs = task.project.jobs.needing_attention(RELEASE.key).filter(params__task=task.pk)
    return task_page(request, "datasets/releases.html", task, form=form, page=page, jobs=jobs)


def release_archive(request: HttpRequest, release_id: int) -> FileResponse:
    release = led_release(request, release_id)
    return FileResponse(release.archive.open("rb"), as_attachment=True, filename=release.file_name)
