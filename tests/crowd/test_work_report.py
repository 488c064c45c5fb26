import csv
import io

import openpyxl

from annotation.models import Assignment, Item
from tests.crowd.visitors import PID, Study, Visitor
from tests.fixtures import SALIENT, gold_triples, triples, true_answers, wrong_answers


def test_the_report_has_each_persons_status_items_time_and_test_score(site):
    study = Study(site, site.task(triples(10), gold_triples(10), max_attempts=1), items_per_participant=2)
    site.bo.work(study.task, limit=13)
    done = study.join()
    for answers in [wrong_answers] + [true_answers] * 9:
        (held,) = done.claim(study.task)
        done.answer(held, answers(held["item"]), seconds=3)
    done.skip(done.claim(study.task)[0])
    for seconds in (5, 3600):
        done.answer(done.claim(study.task)[0], SALIENT, seconds=seconds)
    done.finish_page(study.task)
    study.join("failing").work(study.task, wrong_answers)
    study.join("testing").work(study.task, limit=1)
    study.join("idle")
    report = study.report()
    columns = ("name", "participant_id", "status", "items", "skipped", "test_score")
    assert [tuple(work[column] for column in columns) for work in report] == [
        ("Bo", None, "working", 3, 0, 10),
        ("Participant 1", PID, "completed", 2, 1, 9),
        ("Participant 2", "failing", "failed", 0, 0, 0),
        ("Participant 3", "testing", "testing", 0, 0, None),
        ("Participant 4", "idle", "consented", 0, 0, None),
    ]
    assert report[1]["active_seconds"] == 30 + 5 + 120
    page = site.ada.browser().get(f"/tasks/{study.task}/work/").text
    assert all(text in page for text in (PID, "0:02:35"))


def test_ids_are_verbatim_in_the_csv_and_text_in_the_workbook(site, study):
    ids = ["=1+1", "007", '张三,"x"']
    for each in ids:
        Visitor().agree(study.link, participant=each)
    rows = list(csv.DictReader(io.StringIO(site.ada.get(f"tasks/{study.task}/work.csv").decode())))
    assert [(row["participant_id"], row["gold_accuracy"]) for row in rows] == [(each, "") for each in ids]
    download = site.ada.browser().get(f"/tasks/{study.task}/work.xlsx").getvalue()
    heading, *cells = openpyxl.load_workbook(io.BytesIO(download)).active["D"]
    assert heading.value == "participant_id"
    assert [(cell.value, cell.data_type) for cell in cells] == [(each, "s") for each in ids]


def test_gold_accuracy_is_that_of_the_annotators_page_and_forgets_an_item_out_of_the_bank(site):
    def figures():
        (work,), (person,) = (site.ada.get(f"tasks/{task}/{page}/")["results"] for page in ("work", "annotators"))
        assert all(work[name] == person[name] for name in ("gold_checks", "gold_accuracy", "test_score", "test_size"))
        return work["gold_checks"], work["gold_accuracy"]

    task = site.task(triples(20), gold_triples(12), check_percent=33)
    site.bo.work(task, limit=10)
    site.bo.work(task, wrong_answers)
    assert figures() == (2, 0)
    Item.objects.filter(pk=Assignment.objects.filter(is_check=True).earliest("pk").item_id).update(is_retired=True)
    assert figures() == (1, 0)
