from collections import Counter

import pandas as pd
import pytest

from annotation import adaptive_overlap, upkeep
from annotation.checks import deal_further_judgments
from annotation.models import Item
from annotation.statistics.agreement import measure_agreement
from tests.fixtures import NOT_SALIENT, SALIENT, triples, true_answers


@pytest.fixture(autouse=True)
def restless(monkeypatch):
    monkeypatch.setattr(upkeep, "REST_PER_SECOND_OF_WORK", 0)


def is_hard(triple_id):
    return int(triple_id[1:]) % 4 == 0


def answers_of(place):
    """On each hard item, other people disagree."""

    def answers(item):
        turn = place + int(item["triple_id"][1:]) // 4
        return (SALIENT, NOT_SALIENT)[turn % 2] if is_hard(item["triple_id"]) else true_answers(item)

    return answers


def work_until_done(task, people):
    deal_further_judgments()
    while sum(len(person.work(task, answers_of(place))) for place, person in enumerate(people)):
        deal_further_judgments()


def salience_judgments(site, task):
    return pd.DataFrame([row for row in site.ada.judgments(task) if row["question"] == "salience"])


def test_the_budget_goes_to_the_items_in_doubt_and_kappa_comes_from_the_sample(site):
    task = site.task(triples(32), overlap=5, budget=3)
    work_until_done(task, site.crowd(5))
    judgments = salience_judgments(site, task)
    votes = Counter(judgments["item"])
    sample = set(Item.objects.filter(is_sampled=True).values_list("external_id", flat=True))
    assert len(judgments) == 96
    assert sample
    assert {votes[item] for item in sample} == {5}
    assert max(votes.values()) == 5
    hard, easy = ([votes[item] for item in votes.keys() - sample if is_hard(item) == kind] for kind in (True, False))
    assert min(hard) >= 3
    assert sum(hard) / len(hard) > sum(easy) / len(easy) + 0.5

    expected = measure_agreement(judgments[judgments["item"].isin(sample)][["item", "worker", "label"]])
    found = site.ada.get(f"tasks/{task}/agreement/")["questions"]["salience"]
    assert (found["items"], found["fleiss_kappa"]) == (len(sample), expected["fleiss_kappa"])
    page = site.ada.browser().get(f"/tasks/{task}/")
    assert (page.context["tally"].judgments, page.context["tally"].spending.saved) == (96, 64)
    assert "Saved so far" in page.text

    site.ada.request("patch", f"tasks/{task}/", {"budget": None, "overlap": 2})
    assert site.ada.get(f"tasks/{task}/agreement/")["questions"]["salience"]["items"] == len(sample)


def test_in_a_large_pool_doubt_is_settled_as_the_work_goes_and_within_its_share(site, monkeypatch):
    monkeypatch.setattr(adaptive_overlap, "FIRST_FIT_ITEMS", 10)
    monkeypatch.setattr("annotation.aggregation.adaptive.sample_size", lambda *_: 0)
    task = site.task(triples(400), overlap=4, budget=2.5)
    people = site.crowd(4)
    for _ in range(4):
        for place, person in enumerate(people):
            person.work(task, answers_of(place), limit=4)
        deal_further_judgments()
    begun = list(Item.objects.filter(taken__gt=0).values_list("wanted", flat=True))
    assert max(begun) > 2
    assert sum(begun) <= 2.5 * len(begun)


def test_no_more_is_asked_while_a_step_waits_for_its_answers(site):
    task = site.task(triples(20), overlap=5, budget=4)
    deal_further_judgments()
    for place, person in enumerate(site.crowd(2)):
        person.work(task, answers_of(place))
    site.ada.work(task, limit=1)
    deal_further_judgments()
    asked = list(Item.objects.order_by("pk").values_list("wanted", "doubt_overlap"))
    assert any(doubt for _, doubt in asked)
    for _ in range(3):
        site.ada.request("patch", f"tasks/{task}/", {"lease_minutes": 20 + _})
        deal_further_judgments()
    assert list(Item.objects.order_by("pk").values_list("wanted", "doubt_overlap")) == asked


def test_items_added_later_get_the_opening_and_the_budget_can_be_taken_away(site):
    task = site.task(triples(4), overlap=5)
    site.ada.request("patch", f"tasks/{task}/", {"budget": 2.5})
    site.ada.upload(task, triples(2, start=4))
    assert set(Item.objects.values_list("wanted", flat=True)) == {2}
    assert "the annotators number 2" in site.ada.browser().get(f"/tasks/{task}/").text
    site.ada.request("patch", f"tasks/{task}/", {"budget": None})
    assert set(Item.objects.values_list("wanted", flat=True)) == {5}


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"overlap": 3, "budget": 3}, "less than the most"),
        ({"overlap": 3, "budget": 0.5}, "budget"),
        ({"overlap": 5, "budget": 3, "aggregation": "unanimity"}, "same number of votes"),
        ({"overlap": 5, "budget": 3, "kind": "elicitation"}, "no adaptive overlap"),
    ],
)
def test_a_budget_that_cannot_work_is_refused(site, rules, cause):
    assert cause in str(site.ada.post("tasks/", {"project": site.project, "kind": "salience"} | rules, 400))
