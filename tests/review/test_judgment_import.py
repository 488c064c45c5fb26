import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation.models import Assignment, Item, Judgment, Seat
from annotation.seats import set_aside
from projects.models import Membership
from tests.crowd.test_leaving import tables_with
from tests.fixtures import NOT_SALIENT, SALIENT, csv_bytes, gold_triples, run_jobs, triples


def table(*lines):
    return [dict(zip(("item", "worker", "label", "question"), line.split(), strict=False)) for line in lines]


def imported(site, task, content, name="answers.csv"):
    job = site.ada.upload(task, content, name, to="judgments")
    assert job["state"] == "done", job["error"]
    return job["result"]


def exported(site, task):
    return sorted(" ".join(row.values()) for row in site.ada.judgments(task))


def annotation(author, *results, **more):
    return {"completed_by": author, "result": list(results), **more}


def chose(question, *choices):
    return {"type": "choices", "from_name": question, "to_name": "body", "value": {"choices": list(choices)}}


def test_an_unused_choice_task_takes_everything_from_the_file_and_counts_it_all(site):
    task = site.task(kind="choice", overlap=1)
    result = imported(site, task, table("a w1 0", "a w2 10", "a w3 2", "b w1 2", "a w1 2.0"))
    assert (result["added"], result["repeated"], result["new_items"], result["new_workers"]) == (4, 1, 2, 3)
    assert exported(site, task) == ["a w1 label 2", "a w2 label 10", "a w3 label 2", "b w1 label 2"]
    (question,) = site.ada.get(f"tasks/{task}/")["questions"]
    assert [option["key"] for option in question["options"]] == ["2", "10"]
    assert site.bo.claim(task) == []
    assert set(Membership.objects.filter(role="imported").values_list("user", flat=True)) == {None}
    assert Membership.objects.filter(project=site.project).annotators().count() == 2


def test_importing_again_adds_only_what_is_new(site):
    task = site.task(kind="choice")
    imported(site, task, table("a w1 x q", "a w1 y r", "b w1 y q"))
    result = imported(site, task, table("a w1 y q", "b w1 y q", "b w2 x q"))
    assert (result["added"], result["existing"], result["revised"]) == (1, 1, 1)
    assert exported(site, task) == ["a w1 q y", "a w1 r y", "b w1 q y", "b w2 q x"]
    assert Judgment.objects.count() == 4
    assert dict(Item.objects.values_list("external_id", "taken")) == {"a": 1, "b": 2}


def test_our_export_round_trips_and_doubles_nothing_in_its_own_task(site):
    task = site.task(triples(4), overlap=2)
    site.bo.work(task), site.cy.work(task)
    file, agreement = site.ada.get(f"tasks/{task}/judgments.csv"), site.ada.get(f"tasks/{task}/agreement/")
    assert imported(site, task, file)["added"] == 0
    site.project = site.ada.post("projects/", {"name": "Other"})["id"]
    for other in (site.task(kind="choice"), site.task(triples(4))):
        imported(site, other, file)
        assert exported(site, other) == exported(site, task)
        assert site.ada.get(f"tasks/{other}/agreement/") == agreement


def test_a_worker_is_never_the_member_of_the_same_name(site):
    task = site.task(kind="choice")
    rows = table("a Bo x", "a bo y", "a aB x", "a Ab y")
    assert imported(site, task, rows)["namesakes"] == ["Bo (imported)", "bo (imported 2)", "Ab (imported)"]
    assert not Assignment.objects.filter(member=site.bo.id).exists()
    for again in (rows, site.ada.get(f"tasks/{task}/judgments.csv")):
        assert imported(site, task, again)["existing"] == 4


def test_an_erased_worker_leaves_no_name(site):
    task = site.task(kind="choice")
    imported(site, task, table("a di@example.com x"))
    worker = Membership.objects.get(role="imported")
    site.ada.request("delete", f"projects/{site.project}/members/{worker.pk}/", status=400)
    site.ada.browser().post(reverse("erase-member", args=[site.project, worker.pk]))
    assert "example.com" not in str(list(Membership.objects.values()))
    assert exported(site, task) == ["a Erased person 1 label x"]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [("t9 w salient salience", "no item “t9”"), ("t1 w maybe salience", "“maybe”"), ("t1 w x mood", "“mood”")],
)
def test_a_row_that_does_not_fit_is_named_and_nothing_is_imported(site, bad, cause):
    task = site.task(triples(2))
    error = site.ada.upload(task, table("t0 w salient salience", bad), to="judgments")["error"]
    assert "row 3" in error
    assert cause in error
    assert not Assignment.objects.exists()
    assert not Membership.objects.filter(role="imported").exists()


def test_a_judgment_may_answer_the_main_question_alone(site):
    task = site.task(triples(1))
    imported(site, task, table("t0 w 1"))
    assert exported(site, task) == ["t0 w salience salient"]
    assert b"salient,aggregated" in site.ada.get(f"tasks/{task}/results.csv")


def test_gold_items_grade_the_workers_and_whoever_is_set_aside_stays_so(site):
    task = site.task(triples(2), gold_triples(2))
    imported(site, task, table("t0 w 1", "t9000 w 1", "t9001 w 1"))
    checks = Assignment.objects.filter(is_check=True).order_by("item")
    assert [(each.is_correct, each.counts) for each in checks] == [(True, False), (False, False)]
    set_aside(Membership.objects.get(project=site.project, role="lead"), Seat.objects.get())
    imported(site, task, table("t1 w 1"))
    assert exported(site, task) == []
    assert not Item.objects.filter(taken__gt=0).exists()


def test_a_label_studio_export_is_read_whole(site):
    span = {"type": "labels", "from_name": "names", "value": {"start": 0, "end": 1, "labels": ["X"]}}
    stars = {"type": "rating", "from_name": "stars", "value": {"rating": 4}}
    first = [
        annotation(3, chose("tone", "Kind"), stars, span, lead_time="4.2", created_at="2026-03-08T14:43:26Z"),
        annotation(3, chose("tone", "Rude"), created_at="2026-03-01T00:00:00Z"),
        annotation(4, was_cancelled=True, created_at="2026-03-01T00:00:00Z"),
    ]
    second = [
        annotation({"id": 3, "email": "a@example.com"}, chose("tone", "Rude"), chose("topics", "x", "y")),
        annotation(None, chose("tone", "Kind")),
        annotation(None, chose("tone", "Rude")),
    ]
    tasks = [
        {"id": n, "data": {"body": f"文 {n}", "score": 5}, "annotations": each, "predictions": [{"result": [stars]}]}
        for n, each in enumerate([first, second, []], 1)
    ]
    task = site.task(kind="choice")
    result = imported(site, task, json.dumps(tasks).encode(), "export.json")
    assert exported(site, task) == [
        "1 a@example.com stars 4",
        "1 a@example.com tone Kind",
        "2 a@example.com tone Rude",
        "2 unknown 1 tone Kind",
        "2 unknown 2 tone Rude",
    ]
    assert result["left_out"] == {"names (labels)": 1, "topics (choices)": 1}
    assert (result["skips"], result["repeated"]) == (1, 1)
    timed = Judgment.objects.get(seconds=4.2)
    assert (timed.assignment.answered_at.day, timed.assignment.item.content) == (8, {"text": "文 1"})
    assert Item.objects.count() == 3

    tasks[0]["data"]["body"] = "from another project"
    assert "different item" in site.ada.upload(task, json.dumps(tasks).encode(), to="judgments")["error"]
    tasks[1]["annotations"][0]["result"] = "?"
    assert "row 2" in site.ada.upload(task, json.dumps(tasks).encode(), to="judgments")["error"]


def test_an_export_finds_triples_by_their_fields(site):
    task, (_, triple) = site.task(triples(2)), triples(2, triple_id="")
    export = [{"id": "t0", "data": triple, "annotations": [annotation(1, chose("salience", "Salient"))]}]
    imported(site, task, json.dumps(export).encode())
    assert exported(site, task) == ["t1 user 1 salience salient"]


def test_texts_can_follow_their_judgments(site):
    task = site.task(kind="choice")
    imported(site, task, table("a w1 x"))
    assert site.ada.upload(task, [{"id": "a", "text": "Hello"}])["result"]["completed"] == 1
    assert imported(site, task, table("a w1 x"))["existing"] == 1
    assert Item.objects.get().content == {"text": "Hello"}


def test_the_page_previews_before_it_imports(site):
    task, browser = site.task(kind="choice"), site.ada.browser()
    file = SimpleUploadedFile("answers.csv", csv_bytes(table("a w1 x", "a w2 y")))
    job = browser.post(f"/tasks/{task}/import-judgments/", {"file": file})["Location"]
    run_jobs()
    assert "2 judgments to add" in browser.get(job).text
    assert not Item.objects.exists()
    assert not Membership.objects.filter(role="imported").exists()
    browser.post(f"{job}confirm/")
    run_jobs()
    assert "2 judgments added" in browser.get(job).text
    assert "Cannot sign in" in browser.get(f"/projects/{site.project}/people/").text


def test_gold_that_comes_after_the_judgments_grades_them_too(site):
    task = site.task([*triples(1), *triples(2, 9000)])
    imported(site, task, table("t0 w 1", "t9000 w 1", "t9001 w 1", "t9000 aside 1"))
    set_aside(Membership.objects.get(project=site.project, role="lead"), Seat.objects.get(member__name="aside"))
    site.ada.upload(task, gold_triples(2), to="gold")
    people = site.ada.get(f"tasks/{task}/annotators/")["results"]
    assert {each["name"]: (each["gold_right"], each["gold_checks"]) for each in people} == {
        "w": (1, 2),
        "aside": (1, 1),
    }


def test_an_export_from_before_a_members_revision_doubles_nothing(site):
    task = site.task(triples(2))
    (first,) = site.bo.claim(task)
    site.bo.work(task, SALIENT)
    file = site.ada.get(f"tasks/{task}/judgments.csv")
    site.bo.answer(first, NOT_SALIENT)
    now = exported(site, task)
    assert imported(site, task, file)["added"] == 0
    assert exported(site, task) == now


def test_an_item_whose_slots_are_full_has_its_labels_though_a_judgment_lacks_the_main_question(site):
    task = site.task(triples(1), overlap=3)
    imported(site, task, table("t0 u salient salience", "t0 v salient salience", "t0 w often necessity"))
    assert site.bo.claim(task) == []
    assert b",often,salient,aggregated," in site.ada.get(f"tasks/{task}/results.csv")


def test_an_erased_worker_is_in_no_imports_summary(site):
    task = site.task(kind="choice")
    rows = table("a di@example.com x", "a DI@example.com y")
    imported(site, task, rows)
    file = SimpleUploadedFile("again.csv", csv_bytes(rows))
    site.ada.browser().post(reverse("import-judgments", args=[task]), {"file": file})
    run_jobs()
    assert tables_with("example.com") == {"projects_membership", "projects_job"}
    for worker in Membership.objects.filter(role="imported"):
        site.ada.post(f"projects/{site.project}/members/{worker.pk}/erase/")
    assert tables_with("example.com") == set()
