from datetime import UTC, datetime, timedelta
from random import Random

import pytest

from annotation.models import Assignment, Judgment, Seat, Task
from projects.models import Membership
from tests.fixtures import triples

START = datetime(2030, 1, 1, tzinfo=UTC)
HOW_OFTEN = ["rarely", "occasionally", "often"]


def store(task, rows):
    """Rows of item, member, answers, and the time, seconds and version. Much quicker than a request each."""
    made = Assignment.objects.bulk_create(
        Assignment(task_id=task, item=item, member_id=who, state="answered", revision=1, counts=True, answered_at=at)
        for item, who, _, at, _, _ in rows
    )
    Judgment.objects.bulk_create(
        Judgment(assignment=each, revision=1, answers=answers, seconds=seconds, instructions_version=version)
        for each, (_, _, answers, _, seconds, version) in zip(made, rows, strict=True)
    )
    seats = [Seat(task_id=task, member_id=member, standing="passed") for member in {row[1] for row in rows}]
    Seat.objects.bulk_create(seats, ignore_conflicts=True)


@pytest.fixture
def troubled(site):
    """Five judge 160 triples. Cy rushes and always says salient, and everybody guesses on the predicate “=模糊”."""
    rows = triples(160, predicate=lambda n: "=模糊" if n % 4 == 0 else "requires" if n % 2 else "Requires ")
    task, chance = site.task(rows, overlap=5), Random(0)
    others = [Membership(project_id=site.project, name=name, folded_name=name.lower()) for name in ("Di", "Ed", "Flo")]
    members = [site.bo.id, site.cy.id, *(member.pk for member in Membership.objects.bulk_create(others))]
    judgments = []
    for n, item in enumerate(Task.objects.get(pk=task).items.order_by("pk")):
        truth = [chance.randrange(3), chance.randrange(3)]
        for member in members:
            levels = [chance.randrange(3) if n % 4 == 0 or chance.random() < 0.1 else each for each in truth]
            levels, seconds = ([2, 2], 0.5) if member == site.cy.id else (levels, 6)
            answers = dict(zip(("sufficiency", "necessity"), (HOW_OFTEN[each] for each in levels), strict=True))
            answers["salience"] = "salient" if sum(levels) > 2 else "not_salient"
            judgments.append((item, member, answers, START + timedelta(minutes=n), seconds, 1 + n // 100))
    store(task, judgments)
    return task
