"""Each race has a control with its lock off, which shows that the test can fail."""

import pytest
from django.db import IntegrityError
from django.test import Client

from crowd import enrolment
from crowd.models import Participant
from projects.models import User
from tests.crowd.visitors import PID, Visitor, agreement_to
from tests.web.test_races import at_once, slowly

pytestmark = pytest.mark.django_db(transaction=True)


def arrive_at_once(study, ids):
    agreement = agreement_to(Client().get(study.link))

    def arrive(outside_id):
        visitor = Visitor()
        with slowly('INSERT INTO "projects_user"'):
            visitor.client.post(study.prolific_link(outside_id), agreement)
        return visitor.user_id

    return at_once(arrive, ids)


@pytest.fixture
def no_lock(monkeypatch):
    """The unique name would hold the second arrival up too."""
    names = iter(["One", "Two"])
    monkeypatch.setattr(enrolment, "lock_until_commit", lambda name: None)
    monkeypatch.setattr(enrolment, "numbered_name", lambda *_: next(names))


def test_one_id_arriving_twice_at_once_is_one_participant(study):
    first, second = arrive_at_once(study, [PID, PID])
    assert first == second == str(Participant.objects.get().member.user_id)
    assert User.objects.filter(username__startswith="participant-").count() == 1


def test_control_without_the_lock_the_second_arrival_fails(study, no_lock):
    with pytest.raises(IntegrityError):
        arrive_at_once(study, [PID, PID])


def winners_of_the_last_place(study):
    study.change(max_participants=1)
    return len(list(filter(None, arrive_at_once(study, ["a", "b"]))))


def test_of_two_who_want_the_last_place_one_gets_it(study):
    assert winners_of_the_last_place(study) == 1


def test_control_without_the_lock_both_get_it(study, no_lock):
    assert winners_of_the_last_place(study) == 2
