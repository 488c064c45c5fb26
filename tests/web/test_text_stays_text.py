"""Users' text in the charts, the report and the workbooks of a task with enough judgments to have them all."""

import io

import openpyxl
from django.utils.html import escape

from tests.fixtures import NOT_SALIENT, triples, true_answers
from tests.web.test_access import routes

TEXT = '=1+1"><img src=x>'


def test_text_stays_text_in_charts_the_report_and_every_workbook_of_a_task(site):
    site.project = site.ada.post("projects/", {"name": TEXT})["id"]
    rows = triples(
        30, triple_id=lambda n: f"{TEXT}{n}", subject=lambda n: f"{TEXT}{n}", predicate=lambda n: TEXT + "ab"[n % 2]
    )
    task = site.task(rows, name=TEXT, overlap=3)
    votes = [
        {"item": row["triple_id"], "worker": f"{TEXT}{worker}", "question": question, "label": label}
        for n, row in enumerate(rows)
        for worker in range(3)
        for question, label in (true_answers({"triple_id": f"t{n}"}) if worker else NOT_SALIENT).items()
    ]
    assert site.ada.upload(task, votes, to="judgments")["state"] == "done"
    site.ada.invite(site.project, TEXT).claim(task)
    browser = site.ada.browser()

    for page in ("agreement/", "dashboard.html"):
        html = browser.get(f"/tasks/{task}/{page}").getvalue().decode()
        charts = "".join(part.partition("</figure>")[0] for part in html.split("<figure")[1:])
        assert escape(TEXT) in charts
        assert "<img src=x" not in html

    workbooks = {route for _, route in routes() if route.startswith("tasks/") and route.endswith(".xlsx")}
    assert len(workbooks) >= 4
    for route in workbooks:
        download = browser.get("/" + route.replace("<int:task_id>", str(task)))
        book = openpyxl.load_workbook(io.BytesIO(download.getvalue()))
        cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row if TEXT in str(cell.value)]
        assert {cell.data_type for cell in cells} == {"s"}, route
        assert "1+1" not in download["Content-Disposition"]
