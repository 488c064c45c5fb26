import re

from playwright.sync_api import expect

from tests.browser.desk import Desk
from tests.fixtures import csv_bytes, gold_triples, rows_of, triples, unzipped


def upload(page, rows, summary):
    page.set_input_files("[type=file]", {"name": "我的.csv", "mimeType": "text/csv", "buffer": csv_bytes(rows)})
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text(summary)).to_be_visible()
    page.get_by_role("link", name="Back to the task").click()


def answer_truly(desk, count):
    for _ in range(count):
        desk.press(*("332" if desk.number() % 2 else "111"))


def test_from_the_first_link_through_qualification_and_annotation_to_a_release_and_a_round(server, new_page):
    lead = new_page()
    lead.goto(server.setup_link)
    lead.get_by_label("Your name").fill("Eve")
    lead.get_by_label("Password").fill("tangerine sky")
    lead.get_by_role("button", name="Create account").click()
    lead.get_by_label("Project name").fill("Running gear")
    lead.get_by_role("button", name="Create project").click()
    task = lead.url
    lead.get_by_role("link", name="Settings").click()
    lead.get_by_label("Judgments per item", exact=True).fill("2")
    lead.get_by_role("button", name="Save settings").click()
    lead.get_by_role("link", name="Items", exact=True).click()
    upload(lead, triples(20), "20 added, 0 already there")
    lead.get_by_role("link", name="Add a qualification test").click()
    lead.get_by_text("Rules of the test").click()
    lead.get_by_label("Hidden gold checks").fill("0")
    lead.locator("form:has([name=check_percent]) button").click()
    upload(lead, gold_triples(20), "20 added, 0 already there")
    lead.get_by_role("link", name="Invite annotators").click()
    lead.get_by_label("Names").fill("Bo\n小明")
    lead.get_by_role("button", name="Make links").click()
    expect(lead.locator("#links code")).to_have_count(2)
    links = lead.locator("#links code").all_inner_texts()
    lead.goto(f"{task}agreement/")

    for link in links:
        page = new_page()
        page.goto(link)
        page.get_by_role("button", name="Continue").click()
        desk = Desk(page).begin()
        answer_truly(desk, 10)
        expect(page.get_by_text("10 of 10 right")).to_be_visible()
        expect(page.get_by_text(re.compile("Because of t9"))).to_have_count(10)
        page.get_by_role("link", name="Start annotating").click()
        answer_truly(desk, 20)
        expect(page.get_by_text("All done")).to_be_visible()

    expect(lead.get_by_text("40 of 40 judgments")).to_be_visible()
    expect(lead.locator(".headline")).to_have_text(["1.00"] * 3)
    lead.get_by_role("link", name="Releases").click()
    lead.get_by_role("button", name="Build release").click()
    with lead.expect_download() as download:
        lead.get_by_role("link", name="Download").click()
    files = unzipped(download.value.path().read_bytes())
    labels = {row["triple_id"]: row["salience"] for name in ("train", "dev", "test") for row in rows_of(files, name)}
    assert labels == {f"t{n}": str(1 - n % 2) for n in range(20)}
    assert download.value.suggested_filename == "running-gear-1.0.0.zip"

    lead.goto(f"{task}items/")
    upload(lead, triples(25), "5 added, 20 already there")
    lead.get_by_role("link", name="Let a model choose the next batch").click()
    lead.get_by_role("button", name="Start round").click()
    expect(lead.get_by_text("Round 1 moved 5 of 5 candidates")).to_be_visible(timeout=120_000)
    expect(lead.get_by_role("columnheader", name="AUC")).to_be_visible()
