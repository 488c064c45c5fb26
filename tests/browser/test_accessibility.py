"""axe-core over every page, filled by the demo: in English on a light desktop, and in Chinese on a dark phone."""

from dataclasses import asdict

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from annotation.kinds import KINDS
from annotation.models import Task
from bsee.task_pages import pages_of
from tests.browser.conftest import RemotePerson
from tests.browser.desk import Desk
from tests.fixtures import NOT_SALIENT, triples

LOOKS = {
    "desktop": {"locale": "en"},
    "phone": {"locale": "zh-CN", "color_scheme": "dark", "viewport": {"width": 360, "height": 700}},
}
# Every page of the navigation is opened for the first kind that has it, and these for each kind.
PAGES_OF_EVERY_KIND = ("results", "task-settings")


def faults_of(page):
    found = Axe().run(page).response["violations"]
    faults = [(each["id"], node["target"]) for each in found for node in each["nodes"][:2]]
    if page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth"):
        faults.append("wider than the screen")
    return {page.url: faults} if faults else {}


def task_paths(tasks):
    seen = set()
    for kind, task in tasks.items():
        questions = [asdict(question) for question in KINDS[kind].questions]
        for view in (page.view for page in pages_of(Task(kind=kind, question_data=questions))):
            if view not in seen or view in PAGES_OF_EVERY_KIND:
                yield reverse(view, args=[task["id"]])
            seen.add(view)


@pytest.fixture(scope="module")
def demo(server, chromium):
    """Dee, her browser's cookies, and her demo tasks by kind."""
    dee = RemotePerson(server.url, server.token("Dee"))
    with chromium.new_context() as context:
        page = context.new_page()
        page.goto(server.link("Dee"))
        page.get_by_role("button", name="Continue").click()
        page.get_by_role("button", name="Open the demo").click()
        page.wait_for_url("**/tasks/*/", timeout=120_000)
        cookies = context.storage_state()
    tasks = {task["kind"]: task for task in dee.get("tasks/")["results"]}
    tasks["relation"] = dee.post("tasks/", {"project": tasks["salience"]["project"], "kind": "relation"})
    dee.upload(tasks["relation"]["id"], [{"text": "露营少不了帐篷。", "subject": "露营", "object": "帐篷"}])
    (card,) = dee.claim(tasks["salience"]["id"])
    dee.request("put", f"assignments/{card['id']}/", {"flag": "A typo?"})
    return dee, cookies, tasks


@pytest.mark.parametrize("look", LOOKS)
def test_the_leads_pages(demo, new_page, look):
    _, cookies, tasks = demo
    page, faults = new_page(storage_state=cookies, **LOOKS[look]), {}
    project, salience = tasks["salience"]["project"], tasks["salience"]["id"]
    paths = ["/", "/account/", "/api/v1/docs/", "/missing/", f"/tasks/{tasks['relation']['id']}/agreement/"]
    paths += [f"/projects/{project}/{name}" for name in ("", "people/", "predicates/", "jobs/", "log/")]
    paths += [*task_paths(tasks), f"/tasks/{salience}/work/"]
    for path in paths:
        page.goto(path)
        page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
        faults |= faults_of(page)
    for path in (f"/tasks/{salience}/items/", f"/tasks/{salience}/qualification/", f"/projects/{project}/jobs/"):
        page.goto(path)
        page.locator("td a").first.click()
        faults |= faults_of(page)
    page.goto(f"/tasks/{salience}/items/")
    page.set_input_files("[type=file]", {"name": "a.csv", "mimeType": "", "buffer": b"subject,predicate,object\na,b,c"})
    page.locator("[enctype] button").click()
    expect(page.locator("#live table")).to_be_visible()
    faults |= faults_of(page)
    page.goto(f"/projects/{project}/people/")
    page.locator("[name=names]").fill(look)
    page.locator("button.primary").click()
    assert faults | faults_of(page) == {}


@pytest.mark.parametrize("look", LOOKS)
def test_the_desk_of_every_kind_with_its_dialogs(demo, new_page, look):
    _, cookies, tasks = demo
    page, faults = new_page(storage_state=cookies, **LOOKS[look]), []
    for task in tasks.values():
        page.goto(f"/tasks/{task['id']}/desk/")
        expect(page.locator("#help")).to_be_visible()
        faults += faults_of(page).items()
        Desk(page).begin()
        faults += faults_of(page).items()
    page.locator("[data-do=flag]").click()
    assert [*faults, *faults_of(page).items()] == []


@pytest.mark.parametrize("look", LOOKS)
def test_the_pages_of_strangers_candidates_and_participants(site, new_page, look):
    task = site.task(triples(2), triples(10, 100, salience=lambda n: n % 2, explanation="So."))
    site.task(triples(2), kind="plausibility")
    site.bo.work(task, NOT_SALIENT)
    study = site.ada.request("patch", f"tasks/{task}/study/", {"items_per_participant": 1, "completion_code": "OK"})
    page, faults = new_page(**LOOKS[look]), {}
    for path in ("/sign-in/", "/join/expired/", "/withdrawn/", study["link"], site.bo.link):
        page.goto(path)
        faults |= faults_of(page)
    page.locator("button.primary").click()
    faults |= faults_of(page)
    page.goto(f"/tasks/{task}/report/")
    assert faults | faults_of(page) == {}


def test_control_axe_reports_a_picture_without_a_description(new_page):
    page = new_page()
    page.goto("/sign-in/")
    page.evaluate("document.querySelector('img').removeAttribute('alt')")
    assert "image-alt" in str(faults_of(page))
