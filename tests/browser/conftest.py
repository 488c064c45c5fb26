"""One real `bsee serve` and one real Chromium for all the tests in this folder."""

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.desk import Desk
from tests.fixtures import Person, Site
from tests.server import Server, wait_until
from tests.tiny_encoder import build_tiny_encoder

expect.set_options(timeout=30_000)


class RemotePerson(Person):
    def __init__(self, url, *credentials):
        super().__init__(*credentials)
        self.url = url

    def someone_else(self, *credentials):
        return RemotePerson(self.url, *credentials)

    def request(self, method, path, data=None, status=None, format=None):
        body = {"files": {"file": (data["file"].name, data["file"].read())}} if format else {"json": data}
        headers = {"Authorization": f"Token {self.token}"}
        response = httpx.request(method, f"{self.url}/api/v1/{path}", headers=headers, timeout=60, **body)
        assert response.status_code == status if status else response.is_success, response.text
        return response.json() if response.headers.get("Content-Type") == "application/json" else response.content

    def finish(self, job):
        wait_until(lambda: self.get(f"jobs/{job['id']}/")["state"] in ("done", "failed"), seconds=120)
        return self.get(f"jobs/{job['id']}/")


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    encoder = build_tiny_encoder(tmp_path_factory.mktemp("encoder"))
    with Server(tmp_path_factory.mktemp("home"), {"BSEE_ENCODER": str(encoder)}) as server:
        yield server


@pytest.fixture(scope="package")
def chromium(chromium_path):
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium_path) as browser:
        yield browser


@pytest.fixture
def new_page(chromium, server):
    """Opens a page in a browser profile of its own. A script error or a breach of the policy fails the test."""
    contexts, faults = [], []

    def open_page(**options):
        contexts.append(chromium.new_context(base_url=server.url, **options))
        contexts[-1].on("weberror", lambda error: faults.append(error.error))
        contexts[-1].on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="package")
def ada(server):
    return RemotePerson(server.url, server.token("Ada"))


@pytest.fixture
def site(ada):
    project = ada.post("projects/", {"name": "Shopping"})["id"]
    return Site(ada, ada.invite(project, "Bo"), ada.invite(project, "Cy"), None, project)


@pytest.fixture
def open_desk(site, new_page):
    """Bo accepts his invitation and closes the instructions."""

    def open_for(task, **options):
        page = new_page(**options)
        page.goto(site.bo.link)
        page.locator("[name=password]").fill(Desk.PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_url(f"**/tasks/{task}/desk/")
        return Desk(page).begin()

    return open_for
