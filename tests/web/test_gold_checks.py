import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation import seats
from annotation.gold_evidence import is_clearly_under
from annotation.models import Assignment, Item, Seat, Task
from projects.models import AuditEntry, Membership
from tests.crowd.visitors import Study
from tests.fixtures import NOT_SALIENT, gold_triples, rows_of, triples, true_answers, wrong_answers


def is_gold(item):
    return int(item["triple_id"][1:]) >= 9000


def qualified(site, items=30, gold=30, person=None, **settings):
    """The task, and the gold items whose answers Bo has been shown."""
    task = site.task(triples(items), gold_triples(gold), **{"check_percent": 25} | settings)
    return task, (person or site.bo).work(task, limit=10)


def next_check(person, task):
    while not is_gold((held := person.claim(task)[0])["item"]):
        person.answer(held, true_answers(held["item"]))
    return held


def test_checks_come_at_the_set_rate_and_are_never_items_of_the_test(site):
    task, shown = qualified(site, items=60, gold=50, check_percent=20)
    checks = [item["triple_id"] for item in site.bo.work(task) if is_gold(item)]
    assert 12 <= len(checks) <= 18
    assert len(set(checks)) == len(checks)
    assert not set(checks) & {item["triple_id"] for item in shown}
    assert len(site.bo.get(f"tasks/{task}/qualification/")["report"]) == 10


def test_checks_are_spread_through_a_large_claim_and_asking_again_adds_none(site):
    task, _ = qualified(site, items=200)
    held = site.bo.claim(task, 24)
    places = "".join("g" if is_gold(each["item"]) else "." for each in held)
    assert len(held) == 24
    assert 4 <= places.count("g") <= 8
    assert "gg" not in places
    assert site.bo.claim(task, 24) == held


@pytest.mark.parametrize(("rules", "gold"), [({"check_percent": 0}, 30), ({}, 10)], ids=["off", "all seen"])
def test_the_work_goes_on_without_checks(site, rules, gold):
    task, _ = qualified(site, items=12, gold=gold, **rules)
    assert [item["triple_id"] for item in site.bo.work(task)] == [f"t{n}" for n in range(12)]


def test_a_lead_gets_no_checks(site):
    task = site.task(triples(12), gold_triples(30), check_percent=33)
    assert not any(map(is_gold, site.ada.work(task)))


def test_a_check_looks_and_behaves_like_any_item(site):
    task, _ = qualified(site)
    (work,) = site.bo.claim(task)
    check = next_check(site.bo, task)
    assert (check.keys(), check["item"].keys()) == (work.keys(), work["item"].keys())
    replies = [site.bo.answer(check, wrong_answers(check["item"])), site.bo.answer(work, true_answers(work["item"]))]
    assert replies[0] == replies[1]
    assert Assignment.objects.get(pk=check["id"]).is_correct is False
    assert site.bo.answer(check, true_answers(check["item"]))["revision"] == 2
    assert Assignment.objects.get(pk=check["id"]).is_correct is True
    assert "Because of" not in site.bo.browser().get(f"/tasks/{task}/desk/").text


def test_checks_are_in_no_export_kappa_or_release(site):
    task, _ = qualified(site, items=12, overlap=2)
    site.bo.work(task)
    site.cy.work(task)
    assert Assignment.objects.filter(is_check=True, state="answered").count() >= 4
    assert {row["item"] for row in site.ada.judgments(task)} == {f"t{n}" for n in range(12)}
    assert site.ada.get(f"tasks/{task}/agreement/")["questions"]["salience"]["items"] == 12
    _, files = site.ada.release(task, split="random")
    assert sum(len(rows_of(files, name)) for name in ("train", "dev", "test")) == 12
    assert not any(b"subject 90" in content for content in files.values())


def test_someone_who_fails_the_checks_is_paused_and_can_be_resumed(site):
    task, _ = qualified(site, items=60)
    while len(held := site.bo.claim(task, 3)) == 3:
        site.bo.answer(last := held[0], wrong_answers(held[0]["item"]))
    assert is_gold(last["item"])
    assert Assignment.objects.filter(is_check=True, is_correct=False).count() == 4
    assert not Assignment.objects.filter(state="open").exists()
    assert "on hold" in site.bo.browser().get(f"/tasks/{task}/desk/").text
    assert site.bo.get(f"tasks/{task}/qualification/")["state"] == "passed"
    assert str(AuditEntry.objects.latest("pk")) == "Paused Bo in Salience, with 0 of 4 gold checks right"

    seats.resume(Membership.objects.get(name="Ada"), Seat.objects.get())
    check = next_check(site.bo, task)
    site.bo.answer(check, wrong_answers(check["item"]))
    assert site.bo.claim(task)


def test_disagreeing_with_everyone_pauses_nobody(site):
    task, _ = qualified(site, items=20, overlap=2)
    site.cy.work(task)
    done = site.bo.work(task, lambda item: true_answers(item) if is_gold(item) else wrong_answers(item))
    assert sum(not is_gold(item) for item in done) == 20


def test_a_paused_participant_is_told_so_and_shows_in_the_work_report(site):
    task = site.task(triples(60), gold_triples(30), check_percent=33)
    study = Study(site, task)
    visitor = study.join()
    visitor.work(task, limit=10)
    done = visitor.work(task, wrong_answers)
    page = visitor.finish_page(task).text
    assert "on hold" in page
    assert "DONE42" not in page
    assert [(row["status"], row["items"]) for row in study.report()] == [("paused", len(done))]


def test_correcting_a_gold_answer_grades_its_checks_again(site):
    task, _ = qualified(site)
    check = next_check(site.bo, task)
    site.bo.answer(check, wrong_answers(check["item"]))
    site.ada.upload(task, [check["item"] | wrong_answers(check["item"]) | {"explanation": "Corrected."}], to="gold")
    assert Assignment.objects.get(pk=check["id"]).is_correct is True


def test_checks_are_balanced_though_the_bank_is_not(site):
    task, _ = qualified(site, items=120, gold=50, check_percent=33)
    Task.objects.update(pass_mark=6)
    common = [row | NOT_SALIENT | {"explanation": "No."} for row in triples(300, start=9100)]
    site.ada.upload(task, common, to="gold")
    site.bo.work(task, lambda item: Item.objects.get(external_id=item["triple_id"]).gold or NOT_SALIENT)
    checks = Assignment.objects.filter(is_check=True)
    # Of 60 checks, a draw from the whole bank would give about 3, and a fair coin uses up all 20.
    assert checks.filter(item__gold__salience="salient").count() >= 12


def first_pause(accuracy, rng, checks=200):
    right = 0
    for count in range(1, checks + 1):
        is_right = rng.random() < accuracy
        right += is_right
        if not is_right and is_clearly_under(0.8, right, count - right):
            return count
    return None


def test_someone_at_the_bar_is_hardly_ever_paused_and_a_guesser_soon():
    rng = random.Random(0)
    assert sum(first_pause(0.8, rng) is not None for _ in range(300)) <= 6
    guessers = sorted(first_pause(0.5, rng) for _ in range(100))
    assert guessers[50] <= 30


@given(st.floats(0.55, 1), st.integers(0, 5000), st.integers(0, 5000))
def test_nobody_is_under_a_bar_that_they_reach_and_errors_never_help(bar, right, wrong):
    if is_clearly_under(bar, right, wrong):
        assert right < bar * (right + wrong)
        assert is_clearly_under(bar, right, wrong + 1)


def test_an_answer_that_another_tasks_test_has_shown_is_no_check(site):
    _, shown = qualified(site, items=1, gold=10)
    task, tested = qualified(site, items=60, gold=30, check_percent=33)
    checks = {item["triple_id"] for item in site.bo.work(task) if is_gold(item)}
    assert checks
    assert not checks & {item["triple_id"] for item in shown + tested}
