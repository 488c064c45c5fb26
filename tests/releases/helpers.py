from contextlib import nullcontext
from unittest.mock import patch

import pytest
from click.testing import CliRunner

from bsee.cli import main
from projects.text import fold
from tests.fixtures import rows_of, triples

SPLITS = ("train", "dev", "test")


@pytest.fixture
def quick_releases(monkeypatch):
    """For tests that are not about the quality of a split or a model, which take most of a small release's time."""
    monkeypatch.setattr("datasets.splitting.annealing.FEWEST_SWEEPS", 10)
    monkeypatch.setattr("datasets.splitting.annealing.MOST_SWEEPS", 10)
    monkeypatch.setattr("datasets.cues.audit.partial_input_scores", lambda *_: {})


def linked_triples(count, start=0):
    """One connected graph, with each concept in two spellings."""
    return triples(
        count,
        start,
        subject=lambda n: f"Concept {n // 3}",
        object=lambda n: f"concept {n // 3 + n % 3 + 1}",
        salience=lambda n: n % 2,
    )


def split_of_concepts(files):
    pairs = {
        (fold(row[side]), name) for name in SPLITS for row in rows_of(files, name) for side in ("subject", "object")
    }
    assert len(pairs) == len(dict(pairs)), "a concept is in two splits"
    return dict(pairs)


def released(files):
    return {row["triple_id"]: row for name in SPLITS for row in rows_of(files, name)}


def reasons(files):
    return {row["triple_id"]: row["reason"] for row in rows_of(files, "left_out")}


def check(site, task, **options):
    job = site.ada.finish(site.ada.post(f"tasks/{task}/release-checks/", options, 202))
    assert job["state"] == "done", job["error"]
    return job["result"]


def bsee_release(*arguments):
    """The command, on the test's own database."""
    with patch("bsee.embedded.site.opened", nullcontext):
        return CliRunner().invoke(main, ["release", *map(str, arguments)])


def vote(task, member, answers_by_id):
    """Judgments written directly, which is far quicker than asking for each item."""
    from annotation.leases import settle_slots
    from annotation.models import Assignment, Item, Judgment

    items = Item.objects.filter(task=task, external_id__in=list(answers_by_id))
    answered = {"task_id": task, "member_id": member.id, "state": "answered", "revision": 1, "counts": True}
    Judgment.objects.bulk_create(
        Judgment(assignment=each, revision=1, answers=answers_by_id[each.item.external_id], instructions_version=1)
        for each in Assignment.objects.bulk_create(Assignment(item=item, **answered) for item in items)
    )
    settle_slots(items)
