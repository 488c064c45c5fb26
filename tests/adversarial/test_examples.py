import re

import pytest

from annotation.models import Item, Task
from datasets.placements import place, placements_of
from tests.candidates.steps import Steps
from tests.fixtures import NOT_SALIENT, SALIENT, rows_of, run_jobs, triples
from tests.releases.helpers import SPLITS, reasons, split_of_concepts


def cued():
    """Every triple with "good" is salient, and none with "poor"."""
    return triples(
        60,
        subject=lambda n: f"s{n}",
        object=lambda n: f"{'good' if n % 2 else 'poor'} o{n} p{n}",
        salience=lambda n: n % 2,
    )


@pytest.fixture
def steps(site):
    steps = Steps(site.ada, site.task(cued()))
    site.ada.release(steps.task)
    return steps


def propose(steps, count=12):
    steps.run("adversarial/proposals", count=count)
    return steps.get("adversarial/proposals/")["results"]


def decide(steps, status=200, **proposals):
    ids = {name: [each["id"] for each in chosen] for name, chosen in proposals.items()}
    return steps.lead.post(f"tasks/{steps.task}/adversarial/examples/", {"send": [], **ids}, status)


def pair(row):
    return row["subject"], row["object"]


def test_examples_are_judged_blind_and_only_confirmed_ones_join_train(site, steps):
    proposals = propose(steps)
    assert {(each["cue"], each["intended"]) for each in proposals} == {("good", "not_salient"), ("poor", "salient")}
    assert site.bo.claim(steps.task) == []
    assert decide(steps, send=proposals)["added"] == 12

    seen = site.bo.work(steps.task, SALIENT)
    assert {frozenset(item) for item in seen} == {frozenset(["triple_id", "subject", "predicate", "object"])}
    ids = [item["triple_id"] for item in seen]
    assert ids == sorted(ids)
    assert all(re.fullmatch("[0-9a-f]{32}", each) for each in ids)

    confirmed = {pair(each) for each in proposals if each["intended"] == "salient"}
    audit = steps.run("adversarial/audits")
    assert (audit["sent"], audit["judged"], audit["confirmed"]) == (12, 12, len(confirmed))
    assert audit["after"]["triples"] == audit["before"]["triples"] + len(confirmed)
    assert {cue["cue"]: cue["after"] > 0 for cue in audit["cues"] if cue["before"] > 0.4} == {
        "good": True,
        "poor": False,
    }
    assert "Coverage before" in site.ada.browser().get(f"/tasks/{steps.task}/adversarial/").text

    files = site.ada.release(steps.task)[1]
    split_of_concepts(files)
    assert confirmed < set(map(pair, rows_of(files, "train")))
    assert list(reasons(files).values()) == ["adversarial_unconfirmed"] * (12 - len(confirmed))


@pytest.mark.parametrize("split", ["concept", "random"])
def test_no_proposal_holds_a_concept_of_dev_or_test(site, split):
    steps = Steps(site.ada, site.task(cued()))
    site.ada.post(f"tasks/{steps.task}/adversarial/proposals/", status=400)
    files = site.ada.release(steps.task, split=split)[1]
    held_out = {concept for name in SPLITS[1:] for row in rows_of(files, name) for concept in pair(row)}
    proposals = propose(steps, 100)
    assert len(proposals) > 30
    assert not held_out & {concept for each in proposals for concept in pair(each)}


def test_what_was_turned_down_retired_or_made_gold_is_not_proposed_again(site, steps):
    first, again = propose(steps), propose(steps)
    assert list(map(pair, again)) == list(map(pair, first))
    decide(steps, 409, send=first[:1])
    decide(steps, send=again[:4], dismiss=again[4:8])
    Item.objects.filter(provenance__source="adversarial").update(is_retired=True)
    gold = [{field: each[field] for field in ("subject", "predicate", "object")} | NOT_SALIENT for each in again[8:]]
    site.task(gold=gold)
    assert not set(map(pair, propose(steps))) & set(map(pair, first))


def test_sending_keeps_a_new_concept_in_train_unless_it_has_gone_to_test(steps):
    steps.concepts(event=[*(f"s{n}" for n in range(60)), *(f"s{n}x" for n in range(60))])
    new = {each["subject"]: each for each in propose(steps, 40) if each["subject"].endswith("x")}
    kept, lost, *_ = new
    task = Task.objects.get(pk=steps.task)
    place(task, "concept", {lost: "test"})
    outcome = decide(steps, send=[new[kept], new[lost]])
    assert (outcome["added"], outcome["held_out"], placements_of(task, "concept")[kept]) == (1, 1, "train")


def test_the_page_sends_the_ticked_proposals_and_turns_down_the_rest(site, steps):
    browser, page = site.ada.browser(), f"/tasks/{steps.task}/adversarial/"
    browser.post(page, {"action": "propose", "count": 5})
    run_jobs()
    text = browser.get(page).text
    shown, ids = re.search('name="shown" value="(.*?)"', text)[1], re.findall(r'name="send" value="(\d+)"', text)
    reply = browser.post(page, {"action": "send", "shown": shown, "send": ids[:2]}, follow=True)
    assert "Sent: 2. Turned down: 3." in reply.text
    assert "0 of 2 finished" in reply.text


def test_a_task_without_labels_takes_no_examples(site):
    task = site.task(triples(4, subject="camping"), kind="ranking")
    assert "Only a salience" in site.ada.post(f"tasks/{task}/adversarial/examples/", {"send": []}, 400)["detail"]
