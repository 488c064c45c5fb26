from collections.abc import Iterator, Sequence
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import content_disposition_header

from annotation import exporting, workbooks
from annotation.access import led_task
from annotation.job_kinds import WORKBOOK
from annotation.views.shortcuts import task_page
from projects.views.shortcuts import attachment, id_in


def csv_response(rows: Iterator[Sequence[Any]], name: str) -> HttpResponseBase:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(exporting.csv_chunks(rows), content_type="text/csv; charset=utf-8", headers=headers)


def judgments_csv(request: HttpRequest, task_id: int) -> HttpResponseBase:
    _, task = led_task(request, task_id)
    with_surplus = request.GET.get("surplus") in ("true", "1")
    return csv_response(exporting.judgment_rows(task, with_surplus=with_surplus), "judgments.csv")


def results_csv(request: HttpRequest, task_id: int) -> HttpResponseBase:
    _, task = led_task(request, task_id)
    return csv_response(exporting.result_rows(task), f"{task.kind}.csv")


@login_required
def task_workbook(request: HttpRequest, task_id: int) -> HttpResponseBase:
    lead, task = led_task(request, task_id)
    name = f"{task.kind}.xlsx"
    if request.method == "POST":
        return redirect(workbooks.start_workbook(lead, task))
    if "job" in request.GET:
        written = task.project.jobs.filter(kind=WORKBOOK.key, params__task=task.pk).exclude(upload="")
        job = get_object_or_404(written, pk=id_in(request.GET["job"]))
        return FileResponse(job.upload.open("rb"), as_attachment=True, filename=name)
    if workbooks.is_quick(task):
        return attachment(exporting.workbook(task), name)
    return task_page(request, "annotation/workbook.html", task, section="results")
