"""Every route, for a lead, her annotator, another project's lead and a stranger."""

import re

import pytest
from django.test import Client
from django.urls import get_resolver
from rest_framework.test import APIClient

from tests.fixtures import NOT_SALIENT, triples
from tests.web.filled_site import HOSTILE, hostile_project

FOR_ANYONE = {
    "setup/<secret>/",
    "join/<secret>/",
    "sign-in/",
    "sign-out/",
    "healthz",
    "language/",
    "api/v1/schema/",
    "api/v1/docs/",
}
FOR_ANYONE |= {"study/<slug:slug>/", "study/<slug:slug>/decline/", "withdrawn/"}
ABOUT_ONESELF = {"", "account/", "account/tokens/<int:token_id>/revoke/", "api/v1/projects/", "api/v1/tasks/"}
ABOUT_ONESELF |= {"account/withdraw/"}
FOR_ITS_OWNER = "api/v1/assignments/<int:assignment_id>/"
FOR_MEMBERS = {
    ("get", "tasks/<int:task_id>/finish/"),
    ("get", "projects/<int:project_id>/"),
    ("post", "projects/<int:project_id>/"),
    ("get", "api/v1/projects/<int:project_id>/"),
    ("get", "api/v1/tasks/<int:task_id>/"),
    ("post", "api/v1/tasks/<int:task_id>/claim/"),
    *((method, "api/v1/tasks/<int:task_id>/qualification/") for method in ("get", "post")),
    *((method, f"tasks/<int:task_id>/{page}") for method in ("get", "post") for page in ("", "desk/", "report/")),
}


def routes(resolver=None, prefix=""):
    for pattern in (resolver or get_resolver()).url_patterns:
        route = prefix + str(pattern.pattern)
        if not hasattr(pattern, "url_patterns"):
            view_class = getattr(pattern.callback, "view_class", None)
            methods = [each for each in ("get", "post", "put", "patch", "delete") if hasattr(view_class, each)]
            yield from ((method, route) for method in methods or ("get", "post"))
        elif route != "admin/":
            yield from routes(pattern, route)


@pytest.fixture
def ids(site):
    return hostile_project(site)


def path_of(route, ids):
    ids = ids | ids.get(route, {})
    return "/" + re.sub(r"<int:(\w+)>", lambda found: str(ids[found[1]]), route)


def test_each_route_is_closed_to_whoever_it_is_not_for(site, ids):
    clients = {
        "annotator": (site.bo.api, site.bo.browser()),
        "outsider": (site.olga.api, site.olga.browser()),
        "stranger": (APIClient(), Client()),
    }
    found, expected = {}, {}
    for method, route in routes():
        if route in FOR_ANYONE:
            continue
        is_api = route.startswith("api/")
        wanted = {"stranger": 401 if is_api else 302}
        if route not in ABOUT_ONESELF:
            wanted["outsider"] = 404
            if (method, route) not in FOR_MEMBERS and route != FOR_ITS_OWNER:
                wanted["annotator"] = 403
        for who, status in wanted.items():
            response = getattr(clients[who][not is_api], method)(path_of(route, ids))
            if response.status_code != 405:
                found[who, method, route], expected[who, method, route] = response.status_code, status
    assert found == expected
    assert len(found) > 150


def test_every_page_opens_for_the_lead_with_users_text_as_text_and_a_strict_policy(site, ids):
    browser, pages = site.ada.browser(), []
    for method, route in routes():
        if method == "get" and not route.startswith("api/") and route not in FOR_ANYONE:
            pages.append(browser.get(path_of(route, ids), follow=True))
    pages += [site.bo.browser().get(f"/tasks/{ids['task_id']}/{page}/") for page in ("desk", "report")]
    pages += [Client().get(path) for path in ("/sign-in/", "/api/v1/docs/", site.bo.link)]
    assert [page.request["PATH_INFO"] for page in pages if page.status_code not in (200, 405)] == []
    for page in pages:
        assert "default-src 'self'" in page["Content-Security-Policy"]
        assert "unsafe" not in page["Content-Security-Policy"]
        assert page.streaming or HOSTILE not in page.text


def test_an_annotator_sees_nothing_of_anothers_answer(site):
    task = site.task(triples(1), overlap=2)
    (bos,) = site.bo.claim(task)
    site.bo.answer(bos, NOT_SALIENT)
    (cys,) = site.cy.claim(task)
    assert (cys["answers"], cys["revision"]) == (None, 0)
    assert site.cy.browser().get(f"/tasks/{task}/desk/").context["setup"]["history"] == []
    for person in (site.cy, site.ada, site.olga):
        person.get(f"assignments/{bos['id']}/", status=404)
        person.answer(bos, status=404)


def test_lists_and_new_tasks_stay_within_ones_projects(site):
    site.task()
    assert [each["name"] for each in site.olga.get("projects/")["results"]] == ["Elsewhere"]
    assert site.olga.get("tasks/") == {"count": 0, "next": None, "previous": None, "results": []}
    site.olga.post("tasks/", {"project": site.project, "kind": "salience"}, status=404)
    site.bo.post("tasks/", {"project": site.project, "kind": "salience"}, status=403)
    assert "Shopping" not in site.olga.browser().get("/").text


def test_a_session_needs_its_csrf_token_for_the_api(site):
    task, browser = site.task(triples(1)), Client(enforce_csrf_checks=True)
    browser.cookies = site.bo.browser().cookies
    assert browser.post(f"/api/v1/tasks/{task}/claim/").status_code == 403


def test_the_openapi_schema_is_valid_and_has_every_route(db, tmp_path):
    from django.core.management import call_command

    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    described = Client().get("/api/v1/schema/?format=json").json()["paths"]
    served = {route for _, route in routes() if route.startswith("api/")} - FOR_ANYONE
    assert len(described) == len(served)
    page = Client().get("/api/v1/docs/").text
    assert all(f"<code>{path}</code>" in page for path in described)
    assert "<code>assignments[].item</code>" in page


def test_strangers_are_throttled_and_members_are_not(site):
    statuses = [APIClient().get("/api/v1/projects/", REMOTE_ADDR="127.0.0.9").status_code for _ in range(121)]
    assert statuses == [401] * 120 + [429]
    assert site.bo.api.get("/api/v1/projects/", REMOTE_ADDR="127.0.0.9").status_code == 200


@pytest.mark.parametrize("body", ['{"kind": "\\ud800"}', "[" * 5000 + "]" * 5000], ids=["surrogate", "deep"])
def test_json_that_cannot_be_stored_is_refused(site, body):
    assert site.ada.api.post("/api/v1/tasks/", body, content_type="application/json").status_code == 400
