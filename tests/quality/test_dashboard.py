import csv
import html
import io
import re
from datetime import timedelta
from urllib.parse import urlencode

import openpyxl
import pytest

from annotation.models import Item, Task
from quality.tables import COLUMNS
from tests.fixtures import SALIENT, triples
from tests.quality.conftest import START, store


def behind(site, task, **selection):
    return site.ada.get(f"tasks/{task}/dashboard/items/?page_size=1000&{urlencode(selection)}")["results"]


def table(site, task, name):
    return list(csv.DictReader(io.StringIO(site.ada.get(f"tasks/{task}/dashboard.csv?table={name}").decode())))


def assert_same_kappa(site, task):
    shown = site.ada.get(f"tasks/{task}/dashboard/")
    for key, figures in site.ada.get(f"tasks/{task}/agreement/")["questions"].items():
        for name in figures.keys() - {"reasons"}:
            assert shown["questions"][key][name] == pytest.approx(figures[name])
    return shown


def test_the_figures_are_those_of_the_agreement_route_and_name_the_trouble(site, troubled):
    shown = assert_same_kappa(site, troubled)
    troubles = [each["trouble"] for each in shown["what_to_fix"]]
    assert troubles[:2] == ["Cy needs a look", "People disagree on the predicate “=模糊”"]
    salience = shown["questions"]["salience"]
    assert [(row["predicate"], row["items"]) for row in salience["predicates"]] == [("requires", 120), ("=模糊", 40)]
    assert [(row["version"], row["items"]) for row in salience["versions"]] == [(1, 100), (2, 60)]
    assert [row["items"] for row in salience["periods"]] == [32] * 5
    assert [term["coefficient"] > 0.5 for term in salience["regression"]["terms"]] == [True, True, False]
    assert "regression" not in shown["questions"]["necessity"]


def test_each_figure_leads_to_just_the_items_behind_it(site, troubled):
    found = site.ada.get(f"tasks/{troubled}/dashboard/")["questions"]["necessity"]
    period, pair, tier = found["periods"][1], found["pairs"]["lowest"][0], found["tiers"]["shares"][1]
    confused, same = found["options"]["most_confused"][0], found["options"]["among_commonest"][-1]
    for count, selection in [
        (40, {"predicate": "=模糊"}),
        (60, {"version": 2}),
        (period["items"], {"since": period["since"], "until": period["until"]}),
        (confused["items"], {"option": confused["first"], "other_option": confused["second"]}),
        (same["items"], {"option": same["first"], "other_option": same["first"]}),
        (160 * tier["share"], {"at_least": tier["agreeing"]}),
        (160 * (1 - tier["share"]), {"fewer_than": tier["agreeing"]}),
        (found["disputed"]["items"], {"disputed": "true"}),
    ]:
        assert len(behind(site, troubled, question="necessity", **selection)) == pytest.approx(count), selection
    shared = behind(site, troubled, question="necessity", member=pair["first"], other_member=pair["second"])
    agrees = [row["votes"][str(pair["first"])] == row["votes"][str(pair["second"])] for row in shared]
    assert (agrees, sum(agrees)) == (sorted(agrees), pytest.approx(pair["items"] * pair["percent_agreement"]))


def test_the_page_has_the_papers_marks_and_every_kind_of_link_lists_items(site, troubled):
    browser = site.ada.browser()
    page = browser.get(f"/tasks/{troubled}/agreement/").text
    for mark in ("Sufficiency: 0.47", "Necessity: 0.45", "Salience: 0.42", "paper: 0.566", "Paper: 90%"):
        assert mark in page
    links = [html.unescape(link) for link in re.findall(r'href="([^"]*/agreement/items/[^"]*)"', page)]
    kinds = {tuple(re.findall(r"(\w+)=", link)): link for link in links}
    assert len(kinds) == 9
    for link in kinds.values():
        assert re.search(rf'href="/tasks/{troubled}/items/\d+/"', browser.get(link).text), link


def test_the_downloads_hold_the_same_figures_with_text_as_text(site, troubled):
    tables = {name: table(site, troubled, name) for name in COLUMNS}
    sizes = {"agreement": 3, "periods": 15, "predicates": 6, "tiers": 9, "options": 22, "pairs": 30, "regression": 3}
    assert {name: len(tables[name]) for name in sizes} == sizes
    assert "Cy" in (tables["pairs"][0]["first"], tables["pairs"][0]["second"])
    assert tables["disputed"][0]["item"] == behind(site, troubled, question="sufficiency")[0]["item"]["triple_id"]
    low = tables["predicates"][1]
    book = openpyxl.load_workbook(io.BytesIO(site.ada.browser().get(f"/tasks/{troubled}/dashboard.xlsx").getvalue()))
    name, kappa = book["predicates"]["B3"], book["predicates"]["C3"]
    assert (low["predicate"], name.value, name.data_type) == ("=模糊", "=模糊", "s")
    assert kappa.value == pytest.approx(float(low["fleiss_kappa"]))

    report = site.ada.get(f"tasks/{troubled}/dashboard.html").decode()
    assert report.count("<h3>Kappa over time</h3>") == 3
    assert ".chart polyline" in report
    assert not re.search(r"<script|<link|<img|<form|url\(", report)


def test_under_adaptive_overlap_only_the_sample_is_measured(site, troubled):
    Task.objects.filter(pk=troubled).update(budget=3)
    Item.objects.filter(external_id__in=[f"t{n}" for n in range(30)]).update(is_sampled=True)
    shown = assert_same_kappa(site, troubled)
    found = shown["questions"]["salience"]
    assert (shown["is_sampled"], found["tiers"]["items"], found["regression"]["judgments"]) == (True, 30, 150)
    assert len(behind(site, troubled)) == 30 < found["disputed"]["items"]
    assert "random sample" in site.ada.browser().get(f"/tasks/{troubled}/agreement/").text


@pytest.mark.parametrize("people", [0, 1, 2])
def test_with_next_to_nothing_every_gap_has_a_reason_and_every_page_opens(site, people):
    task = site.task(triples(2), overlap=2)
    for person in (site.bo, site.cy)[:people]:
        person.work(task, SALIENT)
    shown = site.ada.get(f"tasks/{task}/dashboard/")
    found = shown["questions"]["salience"]
    assert {"fleiss_kappa", "regression"} <= {name for name in found if found[name] is None} == set(found["reasons"])
    assert shown["what_to_fix"] == []
    browser = site.ada.browser()
    for page in ("agreement/", "agreement/items/", "dashboard.html", "dashboard.xlsx", f"annotators/{site.bo.id}/"):
        assert browser.get(f"/tasks/{task}/{page}").status_code == 200


def test_a_kind_without_options_has_annotators_and_no_agreement(site):
    task = site.task([{"verb": "eat", "slot": "object"}], kind="elicitation")
    site.bo.work(task, {each["key"]: ["soup"] for each in site.ada.get(f"tasks/{task}/")["questions"]})
    assert site.ada.get(f"tasks/{task}/dashboard/")["questions"] == {}
    (bo,) = site.ada.get(f"tasks/{task}/annotators/")["results"]
    assert (bo["judgments"], bo["kappa"]) == (1, None)
    assert site.ada.browser().get(f"/tasks/{task}/annotators/{site.bo.id}/").status_code == 200


def test_many_options_and_annotators_give_matrices_of_the_commonest_and_whole_tables(site):
    rows = [
        {"item": n, "worker": f"w{(n + k) % 30}", "label": f"{{c{(n + k // 2) % 20}}}"}
        for n in range(60)
        for k in range(3)
    ]
    task = site.task(kind="choice")
    site.ada.upload(task, rows, to="judgments")
    found = site.ada.get(f"tasks/{task}/dashboard/")["questions"]["label"]
    assert (len(found["options"]["commonest"]), len(found["pairs"]["busiest"]), len(found["periods"])) == (12, 12, 1)
    assert (len(table(site, task, "options")), len(table(site, task, "pairs"))) == (60, 60)
    assert "the 12 busiest of 30" in site.ada.browser().get(f"/tasks/{task}/agreement/").text
    assert {person["seconds"] for person in site.ada.get(f"tasks/{task}/annotators/")["results"]} == {None}


def test_a_bad_filter_or_table_is_refused_by_name(site):
    task = site.task(triples(1))
    for query in ("since=soon", "at_least=99", "member=x", "question=colour"):
        assert query.split("=")[0] in site.ada.get(f"tasks/{task}/dashboard/items/?{query}", status=400)["detail"]
    assert "predicates" in site.ada.get(f"tasks/{task}/dashboard.csv?table=x", status=400)["detail"]


def test_a_change_of_instructions_that_blurs_two_options_is_named(site):
    task, judgments = site.task([{"noun": f"noun {n}"} for n in range(120)], kind="landmarks", overlap=2), []
    found = Task.objects.get(pk=task)
    for n, item in enumerate(found.items.order_by("pk")):
        for person in (site.bo, site.cy):
            answers = {each.key: each.option_keys[n % 3] for each in found.questions}
            if person is site.cy and n % 3 < 2 and (n >= 60 or n < 5):
                answers["phase"] = found.spec.question("phase").option_keys[1 - n % 3]
            judgments.append((item, person.id, answers, START + timedelta(hours=n), 5, 1 + n // 60))
    store(task, judgments)
    assert [
        (each["trouble"], each["question"]) for each in site.ada.get(f"tasks/{task}/dashboard/")["what_to_fix"]
    ] == [
        ("Agreement is lower under version 2 of the instructions", "Phase"),
        ("Agreement has fallen on the latest items", "Phase"),
        ("“smoke” and “milk” are confused", "Phase"),
    ]
    page = site.ada.browser().get(f"/tasks/{task}/agreement/?question=phase").text
    assert "In detail: Phase" in page
    assert ">v2</text>" in page


def test_no_item_reaches_a_tier_larger_than_the_panel(site):
    task = site.task(triples(2), overlap=2)
    for person in (site.bo, site.cy):
        person.work(task)
    assert (len(behind(site, task, at_least=5)), len(behind(site, task, fewer_than=5))) == (0, 2)
