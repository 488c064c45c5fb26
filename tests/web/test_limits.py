"""Odd and oversized requests are refused, on every route."""

import gzip
import io
import re
import subprocess
import sys
import zipfile

import pytest
from django.test import Client

from modeling.models import Run
from projects.api.conventions import MAX_JSON_VALUES
from projects.tables import limits
from tests.fixtures import csv_bytes, triples
from tests.web.test_access import routes


@pytest.fixture(scope="module")
def schema():
    from drf_spectacular.generators import SchemaGenerator

    return SchemaGenerator().get_schema(public=True)


def leaves(name, shape):
    if "items" in shape:
        yield from leaves(name, shape["items"])
    else:
        yield name, shape


def test_every_text_that_the_api_takes_has_a_limit(schema):
    texts = {
        name: shape
        for component, body in schema["components"]["schemas"].items()
        for field, outer in body.get("properties", {}).items()
        for name, shape in leaves(f"{component}.{field}", outer)
        if component.endswith("Request") and shape.get("type") == "string" and shape.get("format") != "binary"
    }
    assert len(texts) > 30
    unlimited = {name.partition(".")[0] for name, shape in texts.items() if "maxLength" not in shape}
    assert unlimited <= {"QuestionRequest", "OptionRequest"}, "only a task's read-only questions"


def test_every_route_refuses_a_body_past_the_limit_unread(db):
    client = Client()
    for route in {route for _, route in routes()}:
        path = "/" + route.replace("<int:", "<").translate({ord("<"): None, ord(">"): None})
        for content_type, size in (("multipart/form-data; boundary=x", limits.MAX_BYTES), ("application/json", 2**21)):
            response = client.generic("POST", path, "x", content_type, CONTENT_LENGTH=str(2 * size))
            assert response.status_code == 413, route


def test_a_list_far_past_its_limit_is_refused_before_its_entries_are_checked(site):
    refusal = site.ada.post(f"tasks/{site.task()}/retirements/", {"items": [None] * MAX_JSON_VALUES}, 413)
    assert "40,000 values" in refusal["detail"]


@pytest.mark.parametrize(
    ("name", "cause"), [(["x"] * 1001, "1,000 values"), ("x" * 3_000_000, "2.5 MB")], ids=["many", "long"]
)
def test_a_form_past_its_limits_is_told_the_cause(site, name, cause):
    assert cause in site.ada.request("post", "projects/", {"name": name}, 413, format="multipart")["detail"]


def test_the_largest_choice_task_is_within_that_limit(site):
    options = [{"key": f"k{n}", "label": f"l{n}"} for n in range(200)]
    task = site.task(kind="choice", questions=[{"key": f"q{n}", "options": options} for n in range(50)])
    assert len(site.ada.get(f"tasks/{task}/")["questions"]) == 50


@pytest.mark.parametrize(("charset", "status"), [("utf-7", 400), ("UTF8", 200), ("ISO-8859-1", 200)])
def test_a_charset_that_may_give_no_storable_text_is_refused(site, charset, status):
    path = f"/tasks/{site.task()}/items/?q=%2B2AA-"
    assert site.ada.browser().get(path, CONTENT_TYPE=f"text/plain; charset={charset}").status_code == status


def test_a_content_type_that_django_cannot_build_a_request_from_is_refused():
    """The test client builds its own requests, so this calls the served application."""
    script = """
import sys
from wsgiref.util import setup_testing_defaults
from bsee.wsgi import application
for content_type in sys.argv[1:]:
    setup_testing_defaults(environ := {"PATH_INFO": "/api/v1/", "QUERY_STRING": "a=b", "CONTENT_TYPE": content_type})
    application(environ, lambda status, headers: print(status))
"""
    types = ["text/plain; charset=hex", "text/plain; charset=undefined", "text/plain; name*=none''x"]
    served = subprocess.run([sys.executable, "-c", script, *types], capture_output=True, text=True)
    assert served.stdout.splitlines() == ["400 Bad Request"] * len(types), served.stderr


def test_every_upload_refuses_a_file_that_unpacks_past_the_limit(site, schema, monkeypatch):
    task = site.task(triples(1, salience="1"))
    Run.objects.create(task_id=task, metrics={}, archive="model.zip")
    prefix = "/api/v1/tasks/{task_id}/"
    uploads = [
        path.removeprefix(prefix).rstrip("/")
        for path, operations in schema["paths"].items()
        if list(operations.get("post", {}).get("requestBody", {}).get("content", {})) == ["multipart/form-data"]
    ]
    assert len(uploads) >= 10
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", limits.MEGABYTE)
    monkeypatch.setattr(limits, "MAX_STREAMED_BYTES", limits.MEGABYTE)
    table, workbook = csv_bytes(triples(1)) * 40_000, io.BytesIO()
    with zipfile.ZipFile(workbook, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", table)
    for to in uploads:
        for name, content in (("a.xlsx", workbook.getvalue()), ("a.csv.gz", gzip.compress(table))):
            error = site.ada.upload(task, content, name, to)["error"]
            assert re.search("unpacks to more than 1 MB|holds binary data|is a zip archive", error), (to, name)
