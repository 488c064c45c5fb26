import io

from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

from annotation import exporting
from annotation.access import led_task


def judgments_csv(request: HttpRequest, task_id: int) -> HttpResponseBase:
    _, task = led_task(request, task_id)
    rows = exporting.judgment_rows(task, with_surplus=request.GET.get("surplus") in ("true", "1"))
    headers = {"Content-Disposition": content_disposition_header(True, "judgments.csv")}
    return StreamingHttpResponse(exporting.csv_chunks(rows), content_type="text/csv; charset=utf-8", headers=headers)


@login_required
def judgments_workbook(request: HttpRequest, task_id: int) -> HttpResponseBase:
    _, task = led_task(request, task_id)
    return FileResponse(io.BytesIO(exporting.workbook(task)), as_attachment=True, filename="judgments.xlsx")
