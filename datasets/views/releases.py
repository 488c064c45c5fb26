from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotation.access import led_task
from annotation.models import Task
from annotation.views.shortcuts import task_page
from datasets.forms import ReleaseForm
from datasets.job_kinds import RELEASE, RELEASE_CHECK
from datasets.models import Release
from datasets.releases import start_comparison, start_release
from datasets.releasing.citation import LICENCES
from projects.forms import refusals_on
from projects.models import Job, Membership
from projects.views.shortcuts import id_in, page_of, posted


def led_release(request: HttpRequest, release_id: int) -> tuple[Membership, Release]:
    release = get_object_or_404(Release, pk=release_id)
    lead, release.task = led_task(request, release.task_id)
    return lead, release


@login_required
def release_list(request: HttpRequest, task_id: int) -> HttpResponse:
    lead, task = led_task(request, task_id)
    if confirmed := posted(request, "confirm"):
        return redirect(_build_as_checked(lead, task, confirmed.get("job", ""), confirmed.get("version", "").strip()))
    form = ReleaseForm(posted(request), task)
    if form.is_valid():
        with refusals_on(form):
            return redirect(start_release(lead, task, check_only=bool(posted(request, "check")), **form.options()))
    page = page_of(request, task.releases.citable().select_related("created_by").order_by("-pk"))
    jobs = task.project.jobs.needing_attention(RELEASE.key, RELEASE_CHECK.key).filter(params__task=task.pk)
    return task_page(request, "datasets/releases.html", task, form=form, page=page, jobs=jobs, licences=LICENCES)


@login_required
def release_detail(request: HttpRequest, release_id: int) -> HttpResponse:
    lead, release = led_release(request, release_id)
    if data := posted(request):
        return redirect(start_comparison(lead, release, id_in(data.get("other", ""))))
    others = release.task.releases.citable().exclude(pk=release.pk).order_by("-pk").values_list("pk", "version")
    return task_page(request, "datasets/release.html", release.task, release=release, others=others, section="releases")


def release_archive(request: HttpRequest, release_id: int) -> FileResponse:
    _, release = led_release(request, release_id)
    return FileResponse(release.archive.open("rb"), as_attachment=True, filename=release.file_name)


def _build_as_checked(lead: Membership, task: Task, job_id: str, version: str) -> Job:
    checks = task.project.jobs.filter(kind=RELEASE_CHECK.key, params__task=task.pk, state=Job.State.DONE)
    check = get_object_or_404(checks, pk=id_in(job_id))
    # The data may have changed since the check, so a suggestion left as it was is made anew.
    is_suggested = version == (check.result or {})["version"]
    return start_release(lead, task, **check.params["options"] | {"version": "" if is_suggested else version})
