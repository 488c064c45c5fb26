"""Each race has a control with its lock off, which shows that the test can fail."""

import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from annotation import assignment, judging, leases
from annotation.models import Assignment, Item, Judgment, Task
from tests.fixtures import SALIENT, Person, triples
from tests.server import wait_until

pytestmark = pytest.mark.django_db(transaction=True)


def at_once(action, arguments):
    barrier = threading.Barrier(len(arguments))

    def run(argument):
        try:
            connection.ensure_connection()
            barrier.wait()
            return action(argument)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(arguments)) as pool:
        return list(pool.map(run, arguments))


def slowly(statement):
    """Holds each claim open for long enough that the others run into it."""

    def wrapper(execute, sql, params, many, context):
        result = execute(sql, params, many, context)
        if statement in sql:
            threading.Event().wait(0.15)
        return result

    return connection.execute_wrapper(wrapper)


def winners_of_one_item(site):
    task = site.task(triples(1), overlap=3)

    def claim(person):
        with slowly("picked AS"):
            return len(person.claim(task))

    return sum(at_once(claim, site.crowd(8)))


def test_of_eight_who_ask_at_once_exactly_three_get_the_item(site):
    assert winners_of_one_item(site) == 3


def test_control_without_the_row_lock_too_many_get_it(site, monkeypatch):
    monkeypatch.setattr(assignment, "PASS_LOCKED_ROWS", "")
    assert winners_of_one_item(site) > 3


def test_control_without_waiting_too_few_get_it(site, monkeypatch):
    monkeypatch.setattr(assignment, "WAIT_FOR_LOCKED_ROWS", assignment.PASS_LOCKED_ROWS)
    assert winners_of_one_item(site) < 3


def send_one_answer_twice(site):
    task = site.task(triples(3))
    (held,) = site.bo.claim(task)

    def send(person):
        with slowly("annotation_judgment"):
            return person.answer(held, claim=1)

    return at_once(send, [Person(site.bo.token), Person(site.bo.token)])


def test_the_same_request_twice_at_once_is_one_judgment_and_one_next_item(site):
    first, second = send_one_answer_twice(site)
    assert first == second
    assert first["assignments"][0]["item"]["triple_id"] == "t1"
    assert Judgment.objects.count() == 1
    assert Assignment.objects.filter(state="open").count() == 1


def test_control_without_taking_turns_the_answer_is_stored_twice(site, monkeypatch):
    monkeypatch.setattr(assignment, "take_turn", lambda member: None)
    monkeypatch.setattr(judging, "LOCK", judging.LOCK.replace("FOR NO KEY UPDATE", ""))
    send_one_answer_twice(site)
    assert Judgment.objects.count() == 2


def test_a_crowd_that_answers_skips_and_runs_late_fills_every_item_exactly(site):
    task = site.task(triples(25), overlap=3)

    def work(numbered):
        chance, person = random.Random(numbered[0]), numbered[1]
        while held := person.claim(task, chance.randint(1, 4)):
            luck = chance.random()
            if luck < 0.15:
                with transaction.atomic():
                    Assignment.objects.filter(pk=held[0]["id"]).update(leased_until=timezone.now() - timedelta(1))
            if luck > 0.9:
                person.skip(held[0])
            else:
                person.answer(held[0], SALIENT, claim=2)

    at_once(work, list(enumerate(site.crowd(8))))
    for straggler in (site.bo, site.cy, site.ada):
        straggler.work(task)
    judged = Counter(row["item"] for row in site.ada.judgments(task) if row["question"] == "salience")
    assert judged == {f"t{n}": 3 for n in range(25)}
    assert set(Item.objects.values_list("taken", flat=True)) == {3}


def rows_locked_by_a_second_expiry(site):
    """A row that it keeps locked deadlocks it with the owner, whose next claim holds the item and revives the row."""
    task = Task.objects.get(pk=site.task(triples(1)))
    site.bo.claim(task.pk)
    Assignment.objects.update(leased_until=timezone.now() - timedelta(1))
    first_has_run, second_has_run, counted = threading.Event(), threading.Event(), threading.Event()

    def someone_waits():
        with connection.cursor() as cursor:
            cursor.execute("SELECT count(*) FROM pg_locks WHERE NOT granted")
            return cursor.fetchone()[0]

    @transaction.atomic
    def first():
        leases.expire_leases(task)
        first_has_run.set()
        wait_until(someone_waits, seconds=20)

    @transaction.atomic
    def second():
        assert first_has_run.wait(20)
        leases.expire_leases(task)
        second_has_run.set()
        assert counted.wait(20)

    @transaction.atomic
    def owner():
        assert second_has_run.wait(20)
        free = len(Assignment.objects.select_for_update(skip_locked=True))
        counted.set()
        return 1 - free

    return at_once(lambda act: act(), [first, second, owner])[-1]


def test_a_second_expiry_keeps_no_lock_on_a_lease_that_the_first_ended(site):
    assert rows_locked_by_a_second_expiry(site) == 0


def test_control_without_taking_turns_it_does(site, monkeypatch):
    monkeypatch.setattr(leases, "lock_until_commit", lambda name: None)
    assert rows_locked_by_a_second_expiry(site) == 1
