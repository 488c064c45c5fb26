from collections import Counter

import pytest

from annotation.identity import item_key
from annotation.models import Item
from datasets.models import Placement
from datasets.plans import start_due_jobs
from projects.models import Job
from projects.text import fold
from tests.fixtures import rows_of, run_jobs, triples, true_answers
from tests.releases.helpers import SPLITS, linked_triples, reasons, vote

pytestmark = pytest.mark.usefixtures("quick_releases")


def candidates(count, start=0):
    return [row | {"salience": ""} for row in linked_triples(count, start)]


def plan(site, task, **settings):
    job = site.ada.finish(site.ada.post(f"tasks/{task}/split-plan/", settings, 202))
    assert job["state"] == "done", job["error"]
    return job["result"]


def planned_splits():
    placed = dict(Placement.objects.values_list("unit", "split"))
    ends = {
        item.external_id: {placed.get(fold(item.content[side])) for side in ("subject", "object")}
        for item in Item.objects.all()
    }
    return {key: (splits.pop() if len(splits) == 1 else None) for key, splits in ends.items()}


def queue():
    return list(Item.objects.order_by("-priority", "pk").values_list("external_id", flat=True))


def test_a_plan_orders_the_queue_sets_the_judgments_and_is_followed_by_the_release(site):
    task = site.task(candidates(90), overlap=3)
    figures = plan(site, task)
    splits, order = planned_splits(), queue()
    sizes = Counter(splits.values())
    assert sizes[None] > 0
    assert {splits[key] for key in order[-sizes[None] :]} == {None}
    assert {splits[key] for key in order[:25]} == set(SPLITS), "dev and test are spread through the queue"
    assert site.bo.claim(task)[0]["item"]["triple_id"] == order[0]
    wanted = {(splits[key], count) for key, count in Item.objects.values_list("external_id", "wanted")}
    assert wanted == {("train", 1), ("dev", 3), ("test", 3), (None, 1)}
    needed = sizes["train"] + 3 * (sizes["dev"] + sizes["test"])
    assert (figures["needed"], figures["saved"]) == (needed, 270 - needed)
    assert f"1 of {needed} judgments" in site.ada.browser().get(f"/tasks/{task}/split-plan/").text

    for number, person in enumerate(site.crowd(3)):
        theirs = [key for key in splits if not number or splits[key] in ("dev", "test")]
        vote(task, person, {key: true_answers({"triple_id": key}) for key in theirs})
    _, files = site.ada.release(task, split="concept", seed=9, ratios=[1, 1, 1])
    found = {row["triple_id"]: name for name in SPLITS for row in rows_of(files, name)}
    assert found | dict.fromkeys(reasons(files)) == splits
    site.ada.post(f"tasks/{task}/releases/", {"afresh": True}, 400)


def test_later_items_join_once_and_move_nothing(site):
    task = site.task(triples(20))
    plan(site, task, judgments=[2, 4, 5])
    before = planned_splits()
    start_due_jobs()
    assert not Job.objects.unfinished().exists()
    site.ada.upload(task, triples(20, 20))
    start_due_jobs()
    start_due_jobs()
    assert Job.objects.unfinished().count() == 1
    run_jobs()
    assert before.items() < planned_splits().items()
    assert Counter(Item.objects.values_list("wanted", flat=True)) == {2: 28, 4: 6, 5: 6}


def test_only_an_explicit_choice_splits_afresh(site):
    task = site.task(triples(20, salience=lambda n: n % 2))
    assert plan(site, task)["needed"] == 0
    before = planned_splits()
    site.ada.release(task)
    plan(site, task, seed=3)
    assert planned_splits() == before
    form = {"train": 1, "dev": 1, "test": 3, "ratios": "50, 25, 25", "seed": 3, "afresh": "on"}
    site.ada.browser().post(f"/tasks/{task}/split-plan/", form)
    run_jobs()
    assert site.ada.get(f"tasks/{task}/split-plan/")["judgments"] == [1, 1, 3]
    result, _ = site.ada.release(task)
    assert (result["version"], result["sizes"]) == ("2.0.0", {"train": 10, "dev": 5, "test": 5})


def test_without_the_plan_the_tasks_own_overlap_and_order_return(site):
    task = site.task(triples(10), overlap=2)
    order = queue()
    plan(site, task)
    assert queue() != order
    site.ada.request("delete", f"tasks/{task}/split-plan/", status=204)
    assert (queue(), set(Item.objects.values_list("wanted", flat=True))) == (order, {2})
    site.ada.get(f"tasks/{task}/split-plan/", status=404)


def test_a_plan_needs_triples_and_sound_settings(site):
    site.ada.post(f"tasks/{site.task()}/split-plan/", {}, 400)
    site.ada.post(f"tasks/{site.task([{'noun': 'cat'}], kind='landmarks')}/split-plan/", {}, 400)
    task = site.task(triples(2))
    for settings in ({"judgments": [0, 3, 3]}, {"judgments": [1]}, {"ratios": [0, 0, 0]}):
        site.ada.post(f"tasks/{task}/split-plan/", settings, 400)


def test_an_edited_item_joins_the_plan_again_at_the_next_release(site):
    task = site.task(triples(4, salience="1"))
    plan(site, task)
    edited = {"subject": "other", "predicate": "requires", "object": "words"}
    Item.objects.filter(external_id="t0").update(content=edited, key=item_key(edited.values()))
    assert sum(site.ada.release(task)[0]["sizes"].values()) == 4


def test_deciding_a_train_item_keeps_the_other_answers_of_its_one_vote(site):
    task = site.task(triples(3), overlap=3)
    plan(site, task, ratios=[1, 0, 0])
    site.bo.work(task)
    site.ada.post(f"tasks/{task}/decisions/", {"items": ["t0"], "answers": {"salience": "not_salient"}})
    rows = {row["triple_id"]: row for row in rows_of(site.ada.release(task)[1], "train_original")}
    assert (rows["t0"]["salience"], rows["t0"]["sufficiency"]) == ("0", 1)


def test_a_plan_and_a_rule_that_needs_more_votes_than_it_gives_are_refused_in_either_order(site):
    task = site.task(triples(9), overlap=5, aggregation="at_least", at_least=3)
    assert "cannot agree" in str(site.ada.post(f"tasks/{task}/split-plan/", {}, 400))
    plan(site, task, judgments=[3, 5, 5])
    assert "cannot agree" in str(site.ada.request("patch", f"tasks/{task}/", {"at_least": 4}, 400))
