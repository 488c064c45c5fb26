import io
import json
import random

import openpyxl
import pytest
from click.testing import CliRunner

from annotation.kinds import SALIENCE
from bsee.cli import main
from tests.fixtures import NOT_SALIENT, SALIENT, gold_triples, run_jobs, triples, true_answers, wrong_answers


def agreement(site, task):
    return site.ada.get(f"tasks/{task}/agreement/")["questions"]


def test_the_api_equals_the_command_on_the_exported_judgments(site, tmp_path):
    task, chance = site.task(triples(15), overlap=3), random.Random(0)
    for person, limit in ((site.bo, 15), (site.cy, 12), (site.ada, 8)):
        person.work(task, lambda _: {each.key: chance.choice(each.option_keys) for each in SALIENCE.questions}, limit)
    (tmp_path / "judgments.csv").write_bytes(site.ada.get(f"tasks/{task}/judgments.csv"))
    command = json.loads(CliRunner().invoke(main, ["agreement", str(tmp_path / "judgments.csv"), "--json"]).stdout)
    for key, figures in agreement(site, task).items():
        assert (figures["items"], figures["items_left_out"]) == (12, 3)
        for name in ("fleiss_kappa", "kappa_interval", "alpha", "gwet_ac1", "percent_agreement"):
            assert figures[name] == pytest.approx(command["questions"][key][name])
    page = site.ada.browser().get(f"/tasks/{task}/agreement/").text
    assert f"{command['questions']['salience']['fleiss_kappa']:.2f}" in page


def test_one_label_for_everything_shows_a_reason_beside_full_raw_agreement(site):
    task = site.task(triples(3), overlap=2)
    site.bo.work(task, SALIENT)
    site.cy.work(task, SALIENT)
    figures = agreement(site, task)["salience"]
    assert (figures["fleiss_kappa"], figures["percent_agreement"]) == (None, 1)
    page = site.ada.browser().get(f"/tasks/{task}/agreement/").text
    assert figures["reasons"]["fleiss_kappa"] in page
    assert "100%</dd>" in page


def test_before_any_judgment_every_figure_is_null(site):
    figures = agreement(site, site.task(triples(3)))["necessity"]
    assert [figures[name] for name in ("fleiss_kappa", "alpha", "gwet_ac1", "percent_agreement", "items")] == [
        None
    ] * 4 + [0]


def test_skips_and_test_answers_are_no_ratings(site):
    task = site.task(triples(5), gold_triples(10), overlap=2)
    site.bo.work(task, wrong_answers, limit=2)
    site.bo.work(task, limit=8)
    site.bo.skip(site.bo.claim(task)[0])
    site.bo.work(task)
    site.cy.work(task)
    figures = agreement(site, task)["salience"]
    assert (figures["fleiss_kappa"], figures["items"], figures["items_left_out"]) == (1, 4, 1)


def test_the_spreadsheet_keeps_text_as_text_and_kappa_as_a_number_and_the_csv_is_verbatim(site):
    task = site.task(triples(3, triple_id=lambda n: f"=雨{n}", object="=1+1"), overlap=2)
    site.bo.work(task, SALIENT)
    site.cy.work(task, NOT_SALIENT, limit=1)
    site.cy.work(task, SALIENT)
    book = openpyxl.load_workbook(io.BytesIO(site.ada.browser().get(f"/tasks/{task}/workbook.xlsx").getvalue()))
    assert (book["judgments"]["D2"].value, book["judgments"]["D2"].data_type) == ("=1+1", "s")
    assert book["agreement"]["B2"].value == pytest.approx(-0.2)
    assert site.ada.judgments(task)[0] == {"item": "=雨0", "worker": "Bo", "question": "sufficiency", "label": "often"}


def test_progress_counts_what_is_judged_and_what_is_left(site):
    task = site.task(triples(4, salience=lambda n: "" if n else "1"), overlap=2)
    site.bo.work(task, true_answers, limit=2)
    site.cy.claim(task)
    assert "2 of 6 judgments, on 4 items" in site.ada.browser().get(f"/tasks/{task}/agreement/").text


def test_a_large_tasks_spreadsheet_is_a_job_whose_file_does_not_outlive_an_erasure(site, monkeypatch):
    monkeypatch.setattr("annotation.workbooks.QUICK_ROWS", 2)
    task, other = site.task(triples(3)), site.task()
    site.bo.work(task, SALIENT)
    browser, path = site.ada.browser(), f"/tasks/{task}/workbook.xlsx"
    assert "in the background" in browser.get(path).text
    page = browser.post(path).url
    assert browser.post(path).url == page
    run_jobs()
    link = f"{path}?job={browser.get(page).context['job'].pk}"
    assert link in browser.get(page).text
    book = openpyxl.load_workbook(io.BytesIO(browser.get(link).getvalue()))
    assert [cell.value for cell in book["judgments"]["E"]] == ["worker", "Bo", "Bo", "Bo"]
    assert browser.get(link.replace(f"/{task}/", f"/{other}/")).status_code == 404

    site.ada.post(f"projects/{site.project}/members/{site.bo.id}/erase/")
    assert (browser.get(link).status_code, "no longer kept" in browser.get(page).text) == (404, True)
