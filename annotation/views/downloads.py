import io
from collections.abc import Iterator, Sequence
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

from annotation import exporting
from annotation.access import led_task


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
    _, task = led_task(request, task_id)
    return FileResponse(io.BytesIO(exporting.workbook(task)), as_attachment=True, filename=f"{task.kind}.xlsx")
