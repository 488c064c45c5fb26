"""A participant's whole way, in Chromium."""

import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.crowd.visitors import PID, Study
from tests.fixtures import gold_triples, triples, true_answers


class Platform(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"Back at the platform")


@pytest.fixture
def platform():
    """Stands in for the crowd's site. Its port makes it another origin."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Platform) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@contextmanager
def chromium(path):
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path) as browser:
        yield browser


def answer_items(page, count):
    for _ in range(count):
        expect(page.locator("#item")).to_be_visible()
        number = re.search(r"subject (\d+)", page.locator("#item").inner_text())[1]
        for option in true_answers({"triple_id": f"t{number}"}).values():
            page.keyboard.press({"often": "1", "rarely": "3", "salient": "1", "not_salient": "2"}[option])


def test_a_participant_declines_then_agrees_qualifies_changes_browser_and_is_sent_back(
    live_server, site, chromium_path, platform
):
    task = site.task(triples(5), gold_triples(10))
    study = Study(
        site, task, items_per_participant=3, completion_url=f"{platform}/?cc=DONE42", declined_url=f"{platform}/?cc=NO"
    )
    link = urlsplit(study.prolific_link())._replace(netloc=urlsplit(live_server.url).netloc).geturl()
    with chromium(chromium_path) as browser:
        page = browser.new_page()
        page.goto(link)
        page.get_by_role("link", name="I do not agree").click()
        expect(page).to_have_url(f"{platform}/?cc=NO")

        page.goto(link)
        page.get_by_role("button", name="I agree").click()
        page.get_by_role("button", name="Got it").click()
        answer_items(page, 10)
        page.get_by_role("link", name="Start annotating").click()
        answer_items(page, 1)
        expect(page.locator("#save-state")).to_have_attribute("data-state", "saved")

        phone = browser.new_page(viewport={"width": 375, "height": 700})
        phone.goto(link)
        phone.get_by_role("button", name="Got it").click()
        answer_items(phone, 2)
        expect(phone).to_have_url(f"{platform}/?cc=DONE42")
        phone.goto(link)
        expect(phone.locator("#code")).to_have_text("DONE42")
    (work,) = study.report()
    assert (work["participant_id"], work["status"], work["items"], work["test_score"]) == (PID, "completed", 3, 10)
