from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from projects.access import lead_of, led_job
from projects.jobs.kinds import JOB_KINDS
from projects.jobs.presence import has_worker
from projects.jobs.queueing import cancel_job, retry_job
from projects.views.shortcuts import page_of, posted


@login_required
def job_list(request: HttpRequest, project_id: int) -> HttpResponse:
    project = lead_of(request, project_id).project
    page = page_of(request, project.jobs.filter(assists=None).select_related("created_by").order_by("-pk"))
    return render(request, "projects/jobs.html", {"project": project, "page": page})


@login_required
def job_page(request: HttpRequest, job_id: int) -> HttpResponse:
    lead, job = led_job(request, job_id)
    for action, operation in (("retry", retry_job), ("cancel", cancel_job)):
        if posted(request, action):
            operation(lead, job)
            return redirect(job)
    context = {
        "project": lead.project,
        "section": "jobs",
        "job": job,
        "result": job.result,
        "kind": JOB_KINDS[job.kind],
        "has_worker": has_worker(job.queue),
    }
    return render(request, "projects/job.html", context)
