import io
import json

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.models import Item, Label
from projects.models import Job
from projects.tables.limits import MAX_BYTES
from tests.fixtures import csv_bytes, run_jobs, triples

CHINESE = [
    {"triple_id": "007", "subject": "雨鞋", "predicate": "品类_适用_场景", "object": "防雨"},
    {"triple_id": "008", "subject": "婚纱", "predicate": "品类_适用_人物", "object": "新娘"},
]
TEXT = csv_bytes(CHINESE).decode()


def items_of(site, task):
    return site.ada.get(f"tasks/{task}/items/")["results"]


def workbook(rows):
    book, output = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(output)
    return output.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", TEXT.encode("utf-8-sig")),
        ("a.csv", ("商品常识\n\n" + TEXT.replace(",", ";").replace("subject", "主语")).encode("gbk")),
        ("a.tsv", TEXT.replace(",", "\t").replace("subject", "Subject").encode("utf-16")),
        ("a.json", json.dumps(CHINESE).encode()),
        ("a.jsonl", "\r\n\r\n".join(map(json.dumps, CHINESE)).encode()),
        ("三元组.xlsx", workbook([list(CHINESE[0]), *(list(row.values()) for row in CHINESE)])),
    ],
    ids=["bom", "gbk", "utf-16", "json", "jsonl", "xlsx"],
)
def test_every_way_of_saving_gives_the_same_items(site, name, content):
    task = site.task()
    assert site.ada.upload(task, content, name)["result"]["added"] == 2
    assert items_of(site, task) == CHINESE


def test_a_workbook_with_a_chinese_name_a_number_and_blank_last_rows_imports(site):
    task = site.task()
    site.ada.upload(
        task, workbook([["subject", "predicate", "object"], ["三轮车", "requires", 3], [""], [" "]]), "数据.xlsx"
    )
    assert [item["object"] for item in items_of(site, task)] == ["3"]


def test_the_page_shows_what_was_understood_and_imports_only_when_asked(site):
    task, browser = site.task(), site.ada.browser()
    file = SimpleUploadedFile("a.csv", TEXT.replace(",", ";").replace("subject", "主语").encode("gbk"))
    page = browser.post(f"/tasks/{task}/items/", {"file": file})["Location"]
    run_jobs()
    preview = browser.get(page).text
    assert all(shown in preview for shown in ("2 to add, 0 already there", "← 主语", "雨鞋", "&#x27;;&#x27;"))
    assert not Item.objects.exists()
    for _ in range(2):
        browser.post(f"{page}confirm/")
        run_jobs()
    assert "2 added, 0 already there" in browser.get(page).text
    assert not Job.objects.get().upload


def test_importing_again_adds_only_what_is_new_and_keeps_the_answers(site):
    task = site.task(triples(10))
    site.bo.work(task, limit=2)
    job = site.ada.upload(task, triples(11))
    assert "1 added, 10 already there" in site.ada.browser().get(f"/jobs/{job['id']}/").text
    assert items_of(site, task) == triples(11)
    assert len(site.ada.judgments(task)) == 6


def test_triples_are_compared_after_folding_and_kept_as_given(site):
    task = site.task()
    rows = [{"subject": each, "predicate": "requires", "object": "NA"} for each in (" Ｒunning", "running", "RUNNING ")]
    result = site.ada.upload(task, rows)["result"]
    assert (result["added"], result["existing"], result["repeated"]) == (1, 2, 2)
    assert [(item["subject"], item["object"]) for item in items_of(site, task)] == [(" Ｒunning", "NA")]


def test_a_broken_row_is_named_and_nothing_is_imported(site):
    task = site.task()
    job = site.ada.upload(task, b"subject,predicate,object\na,requires,b\nc,requires,\nd,requires,e\n", "mine.csv")
    assert job["state"] == "failed"
    assert job["error"].startswith("mine.csv, row 3")
    assert not Item.objects.exists()


def test_an_id_that_the_task_has_for_another_triple_is_refused(site):
    task = site.task(triples(2))
    job = site.ada.upload(task, triples(1, start=5) + triples(1, subject="something else"))
    assert "row 3: the id “t0”" in job["error"]
    assert Item.objects.count() == 2


def test_labelled_items_are_not_asked_about_unless_the_lead_wants_it(site):
    task = site.task(triples(3, salience=lambda n: ["1", "0", ""][n]))
    assert site.bo.work(task) == triples(1, start=2)
    site.ada.request("patch", f"tasks/{task}/", {"judge_imported": True})
    assert site.bo.work(task) == triples(2)


def test_a_later_file_fills_in_labels_and_changes_none(site):
    task = site.task(triples(2, salience=lambda n: ["1", ""][n]))
    result = site.ada.upload(task, triples(2, salience="0", necessity="0.5"))["result"]
    assert (result["labels"], result["labels_differing"]) == (2, 1)
    assert list(Label.objects.order_by("item").values_list("answers", flat=True)) == [
        {"salience": "salient", "necessity": "occasionally"},
        {"salience": "not_salient", "necessity": "occasionally"},
    ]


def test_a_triple_that_a_file_labels_both_ways_is_left_to_annotators(site):
    task = site.task()
    result = site.ada.upload(task, triples(1, salience="1") + triples(1, salience="0"))["result"]
    assert (result["labels"], result["contradicted_rows"]) == (0, [2, 3])
    assert site.bo.work(task) == triples(1)


def test_a_file_past_the_limit_is_refused_before_it_is_read(site):
    path = f"/api/v1/tasks/{site.task()}/imports/"
    response = site.ada.api.post(path, {}, format="multipart", CONTENT_LENGTH=str(2 * MAX_BYTES))
    assert (response.status_code, "200 MB" in response.json()["detail"]) == (413, True)


def test_a_larger_file_takes_no_more_queries(site):
    counts = []
    for size in (5, 500):
        task = site.task()
        with CaptureQueriesContext(connection) as queries:
            site.ada.upload(task, triples(size, salience="1"))
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_real_triples_import_with_their_labels(site, shared_data):
    task = site.task()
    labelled = site.ada.upload(task, (shared_data / "bsee/triples.jsonl").read_bytes(), "triples.jsonl")["result"]
    pool = site.ada.upload(task, (shared_data / "bsee/unlabelled.jsonl").read_bytes(), "unlabelled.jsonl")["result"]
    assert (labelled["added"], labelled["labels"]) == (18_893, 18_893)
    assert (pool["added"], pool["existing"]) == (8717, 1283)
    assert Item.objects.filter(wanted=1).count() == 8717
