from pathlib import Path

from django.contrib.auth.decorators import login_required
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponseBase
from django.template.loader import render_to_string
from django.utils.translation import get_language

from annotation.access import led_task
from annotation.views.downloads import csv_response
from projects.links import shareable_url
from projects.tables.writing import xlsx_bytes
from projects.views.shortcuts import attachment
from quality.findings import ready_findings
from quality.roster import needs_a_look
from quality.tables import annotator_table, dashboard_table, workbook_sheets
from quality.views.annotators import shown_person
from quality.views.dashboard import dashboard_context

STYLE_SHEETS = ("base", "components", "charts", "quality")


def report(request: HttpRequest, task_id: int) -> HttpResponseBase:
    _, task = led_task(request, task_id)
    findings = ready_findings(task)
    context = dashboard_context(task, findings)
    context |= {
        "task": task,
        "project": task.project,
        "is_report": True,
        "as_of": findings.as_of,
        "language": get_language(),
        "site": shareable_url(request, "/"),
        "rows": [shown_person(task, each) for each in sorted(context["people"], key=needs_a_look, reverse=True)],
        "styles": "".join(Path(str(finders.find(f"css/{name}.css"))).read_text("utf-8") for name in STYLE_SHEETS),
    }
    return attachment(render_to_string("quality/report.html", context).encode(), "dashboard.html")


def dashboard_csv(request: HttpRequest, task_id: int) -> HttpResponseBase:
    _, task = led_task(request, task_id)
    name = request.GET.get("table", "agreement")
    return csv_response(dashboard_table(task, ready_findings(task), name), f"{name}.csv")


def annotators_csv(request: HttpRequest, task_id: int) -> HttpResponseBase:
    _, task = led_task(request, task_id)
    return csv_response(annotator_table(task, ready_findings(task)), "annotators.csv")


@login_required
def dashboard_workbook(request: HttpRequest, task_id: int) -> HttpResponseBase:
    _, task = led_task(request, task_id)
    return attachment(xlsx_bytes(workbook_sheets(task, ready_findings(task))), "dashboard.xlsx")


@login_required
def annotators_workbook(request: HttpRequest, task_id: int) -> HttpResponseBase:
    _, task = led_task(request, task_id)
    return attachment(xlsx_bytes({"annotators": annotator_table(task, ready_findings(task))}), "annotators.xlsx")
