"""Which triples a release holds: agreement, balance, adversarial examples and leaks."""

from collections import Counter

import pandas as pd
import pytest

from annotation.models import Item
from datasets.models import Placement, Release
from datasets.releasing import rows
from datasets.releasing.options import JOINED_EVENTS
from datasets.splitting.split import Split
from tests.fixtures import SALIENT, rows_of, triples
from tests.releases.helpers import SPLITS, check, linked_triples, reasons, released, split_of_concepts, vote

pytestmark = pytest.mark.usefixtures("quick_releases")


def test_events_need_k_agreeing_votes_and_imported_labels_need_none(site):
    task = site.task(triples(7, plausible=lambda n: "1" if n == 6 else ""), kind="plausibility", overlap=5)
    for place, person in enumerate(site.crowd(5)):
        vote(task, person, {f"t{n}": {"plausible": "yes" if place < n else "no"} for n in range(6)})
    everything = released(site.ada.release(task, split="concept", ratios=[0, 0, 1])[1])
    assert len(everything) == 7, "a split vote stays in a plausibility test set"
    _, files = site.ada.release(task, min_agreement=4)
    labels = {key: row["plausible"] for key, row in released(files).items()}
    assert labels == {"t0": "0", "t1": "0", "t4": "1", "t5": "1", "t6": "1"}
    assert reasons(files) == {"t2": "too_few_agree", "t3": "too_few_agree"}
    assert b"kept where at least 4 agree" in files["README.md"]


def test_each_split_is_balanced_by_a_seeded_draw_and_the_surplus_is_listed(site):
    task = site.task(triples(120, plausible=lambda n: int(n % 3 > 0)), kind="plausibility")
    _, files = site.ada.release(task, balance=True)
    for name in SPLITS:
        counts = Counter(row["plausible"] for row in rows_of(files, name))
        assert counts["0"] == counts["1"] > 0
    assert Counter(reasons(files).values()) == {"balancing": 40}
    assert site.ada.release(task, balance=True)[1] == files
    assert reasons(site.ada.release(task, balance=True, seed=1)[1]) != reasons(files)


def test_a_release_of_nothing_is_refused_with_the_reasons(site):
    task = site.task(triples(5, plausible="1"), kind="plausibility")
    assert "balancing 5" in site.ada.finish(site.ada.post(f"tasks/{task}/releases/", {"balance": True}, 202))["error"]


def propose(site, task, examples):
    """`examples` are (id, subject, object, label), all intended to be salient."""
    columns = ("triple_id", "subject", "object", "salience")
    site.ada.upload(task, [dict(zip(columns, each, strict=True), predicate="requires") for each in examples])
    proposed = Item.objects.filter(external_id__in=[each[0] for each in examples])
    proposed.update(provenance={"source": "adversarial", "intended": "salient"})


@pytest.mark.parametrize("method", ["concept", "random", "planned"])
def test_adversarial_examples_join_train_only_if_confirmed_and_clear_of_dev_and_test(site, method):
    task = site.task(triples(20, salience=lambda n: n % 2))
    if method == "planned":
        site.ada.finish(site.ada.post(f"tasks/{task}/split-plan/", {}, 202))
    split = "random" if method == "random" else "concept"
    _, first = site.ada.release(task, split=split)
    train, dev, test = (rows_of(first, name)[0] for name in SPLITS)
    fresh = [(f"new{n}", f"new {n}", f"thing {n}", 1) for n in range(12)]
    propose(
        site,
        task,
        [
            *fresh,
            ("good", "walking", train["object"], 1),
            ("wrong", "sitting", train["object"], 0),
            ("dev", dev["subject"].upper(), train["object"], 1),
            ("test", "flying", test["object"], 1),
        ],
    )
    result, files = site.ada.release(task, split=split)
    assert reasons(files) == {
        "wrong": "adversarial_unconfirmed",
        "dev": "adversarial_leaks",
        "test": "adversarial_leaks",
    }
    assert (files["dev.jsonl"], files["test.jsonl"]) == (first["dev.jsonl"], first["test.jsonl"])
    assert (result["adversarial"], result["sizes"]["train"]) == (13, 14 + 13)
    if split == "concept":
        assert Placement.objects.get(unit="walking").split == "train"
    audit = site.ada.finish(site.ada.post(f"tasks/{task}/cue-audits/", status=202))["result"]
    assert (audit["triples"], audit["adversarial"]) == (35, 15)


def test_a_release_that_leaks_is_never_built(site, monkeypatch):
    def careless(triples, **_):
        return Split(pd.Series([SPLITS[n % 3] for n in range(len(triples))], triples.index), {})

    task = site.task(linked_triples(12))
    monkeypatch.setattr(rows, "split_by_concept", careless)
    found = check(site, task)
    assert (found["is_blocked"], found["checklist"][0]["state"]) == (True, "blocked")
    assert "leak" in site.ada.finish(site.ada.post(f"tasks/{task}/releases/", {}, 202))["error"]
    assert not Release.objects.exists()


def test_the_check_lists_what_is_wrong_and_keeps_nothing(site):
    task = site.task([*triples(9), *triples(1, 9, subject="Subject-1", object="object 1.")], overlap=2)
    vote(task, site.bo, {f"t{n}": SALIENT for n in range(10)})
    vote(task, site.cy, {f"t{n}": SALIENT | {"necessity": "rarely"} for n in range(1, 10)})
    found = check(site, task)
    counts = {entry["check"]: entry["count"] for entry in found["checklist"] if entry["count"]}
    assert counts == {"duplicates": 1, "unfinished": 1, "low_agreement": 1, "licence": 1}
    assert (found["version"], Release.objects.count(), Placement.objects.count()) == ("1.0.0", 0, 0)


def test_at_random_the_spellings_of_a_triple_share_a_split_even_across_releases(site):
    task = site.task(triples(20, salience="1"))
    site.ada.release(task, split="random")
    copies = triples(20, 100, subject=lambda n: f"subject-{n - 100}", object=lambda n: f"object{n - 100}", salience="1")
    site.ada.upload(task, copies)
    _, files = site.ada.release(task, split="random")
    for name in SPLITS:
        assert set(Counter(int(row["triple_id"][1:]) % 100 for row in rows_of(files, name)).values()) == {2}


def test_splitting_afresh_is_audited_major_and_keeps_a_models_choices_in_train(site):
    task = site.task(triples(40, salience=lambda n: n % 2))
    first, files = site.ada.release(task)
    chosen = [row["triple_id"] for row in rows_of(files, "train")[:20]]
    Item.objects.filter(external_id__in=chosen).update(round_rank=1)
    assert split_of_concepts(site.ada.release(task, seed=5)[1]) == split_of_concepts(files)

    refused = site.ada.post(f"tasks/{task}/releases/", {"seed": 5, "afresh": True, "version": "1.5.0"}, 202)
    assert "major version" in site.ada.finish(refused)["error"]
    second, later = site.ada.release(task, seed=5, afresh=True)
    assert (second["version"], second["changes"]["counts"]["moved"] > 0) == ("2.0.0", True)
    assert set(chosen) <= {row["triple_id"] for row in rows_of(later, "train")}
    assert Release.objects.get(pk=first["release"]).is_superseded
    assert Release.objects.last().task.project.audit_entries.filter(message="Split {task} afresh").count() == 1


def test_the_same_triples_are_not_split_a_second_time(site, monkeypatch):
    task = site.task(linked_triples(60))
    first, _ = site.ada.release(task)
    monkeypatch.setattr(rows, "split_by_concept", None)
    again, _ = site.ada.release(task)
    assert (again["sha256"], again["left_out"]["crosses_splits"] > 0) == (first["sha256"], True)


@pytest.mark.parametrize("method", ["concept", "random", "planned"])
def test_a_corrected_triple_keeps_its_split(site, method):
    task = site.task(triples(20, salience=lambda n: n % 2))
    if method == "planned":
        site.ada.finish(site.ada.post(f"tasks/{task}/split-plan/", {}, 202))
    split = "random" if method == "random" else "concept"
    _, first = site.ada.release(task, split=split)
    for row in [*rows_of(first, "test"), *rows_of(first, "dev"), *rows_of(first, "train")[:3]]:
        for ending in ("s", "es"):
            content = {side: row[side] + ending for side in ("subject", "object")}
            site.ada.post(f"tasks/{task}/edits/", {"item": row["triple_id"], "content": content, "same_meaning": True})
    result, _ = site.ada.release(task, split=split, seed=3, ratios=[98, 1, 1])
    assert result["changes"]["counts"] == {"added": 0, "removed": 0, "moved": 0, "relabelled": 9}


@pytest.mark.parametrize("is_joined", [True, False])
def test_the_page_and_the_api_start_from_the_same_options(site, is_joined):
    task = site.task(triples(30, plausible=lambda n: int(n % 3 > 0)), kind="plausibility", overlap=5)
    if is_joined:
        Item.objects.update(provenance={"source": JOINED_EVENTS})
    form = site.ada.browser().get(f"/tasks/{task}/releases/").context["form"]
    site.ada.release(task)
    options = Release.objects.get().options
    assert (options["min_agreement"], options["balance"]) == ((3, True) if is_joined else (None, False))
    assert (form["min_agreement"].value(), bool(form["balance"].value())) == (options["min_agreement"], is_joined)


def test_the_votes_that_must_agree_are_no_more_than_a_planned_train_item_gets(site):
    task = site.task(triples(20), kind="plausibility", overlap=5)
    Item.objects.update(provenance={"source": JOINED_EVENTS})
    site.ada.finish(site.ada.post(f"tasks/{task}/split-plan/", {}, 202))
    assert site.ada.browser().get(f"/tasks/{task}/releases/").context["form"]["min_agreement"].value() == 1
