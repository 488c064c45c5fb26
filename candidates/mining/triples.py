"""Turning statements about sentences into salience items."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from annotation.identity import item_key
from annotation.kinds import RELATION, SALIENCE
from annotation.kinds.relation import NO_RELATION
from annotation.labels import labelled_items
from annotation.models import Task
from candidates.mining.sentences import without_markers
from candidates.steps import add_rows, lock_candidates_of, task_of, task_to_feed
from projects.access import require_lead
from projects.audit import log_action
from projects.errors import gettext_noop
from projects.jobs.running import RunningJob
from projects.models import Membership

MAX_EVIDENCE = 5
CONFIRMED = "confirmed in text"
PROPOSED = "relation classifier"


@dataclass(frozen=True)
class Statement:
    """A sentence says that the triple holds. `score` is a model's confidence in that, and None for annotators'."""

    subject: str
    predicate: str
    object: str
    sentence: str
    score: float | None = None


def confirmed_statements(project_id: int) -> list[Statement]:
    """An option reads as the predicate's sentence about the item's subject and object, so they keep their places."""
    statements = []
    for task in Task.objects.filter(project=project_id, kind=RELATION.key).order_by("pk"):
        items = labelled_items(task)
        confirmed = items[items["relation"].notna() & (items["relation"] != NO_RELATION.key)]
        for subject, predicate, other, text in confirmed[["subject", "relation", "object", "text"]].to_numpy().tolist():
            statements.append(Statement(subject, predicate, other, without_markers(text)))
    return statements


def by_triple(statements: Iterable[Statement]) -> dict[str, list[Statement]]:
    """By the triple's key, the surest first."""
    groups: dict[str, list[Statement]] = {}
    for each in sorted(statements, key=lambda each: -(each.score or 0)):
        groups.setdefault(item_key([each.subject, each.predicate, each.object]), []).append(each)
    return groups


def evidence_of(group: Iterable[Statement]) -> list[str]:
    return list(dict.fromkeys(each.sentence for each in group))[:MAX_EVIDENCE]


@transaction.atomic
def add_triples(
    lead: Membership, near: Task, statements: Iterable[Statement], origin: Mapping[str, Any]
) -> tuple[Task, list[int], int]:
    """Returns the salience task (`near`, or the project's, made if need be), each triple's item id, and how many are
    new. Statements of one triple become one item with their sentences as `evidence` and their best `score`.
    `origin` starts each provenance, for example `{"source": PROPOSED, "run": 7}`.
    """
    require_lead(lead)
    lock_candidates_of(lead.project_id)
    rows = []
    for group in by_triple(statements).values():
        best, evidence = group[0], evidence_of(group)
        score = {} if best.score is None else {"score": round(float(best.score), 4)}
        triple = {"subject": best.subject, "predicate": best.predicate, "object": best.object}
        rows.append({**triple, "provenance": {**origin, **score, "evidence": evidence}})
    task = task_to_feed(lead, near, SALIENCE)
    ids, added = add_rows(task, rows)
    log_action(lead, "Added {added} mined triples to {task}", added=added, task=task.name)
    return task, ids, added


def run_confirmed(running: RunningJob) -> None:
    running.progress(gettext_noop("Reading the answers"), 0.1)
    statements = confirmed_statements(running.job.project_id)
    running.progress(gettext_noop("Adding items"), 0.6)
    with running.completing() as result:
        task, ids, added = add_triples(running.lead, task_of(running), statements, {"source": CONFIRMED})
        result.update(added=added, existing=len(ids) - added, task=task.pk)
