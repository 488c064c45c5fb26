"""Triples that a relation classifier proposes, kept apart from the items until a lead accepts them."""

import json
from collections.abc import Iterable
from typing import Any

from django.db.models import Count, Q, QuerySet

from annotation.kinds import SALIENCE
from annotation.models import Item
from candidates.mining.triples import PROPOSED, Statement, add_triples, by_triple, evidence_of
from candidates.models import ProposedTriple
from candidates.steps import keys_of, lock_candidates_of, task_of
from projects.database import copy_rows
from projects.errors import Refusal, gettext_noop
from projects.jobs.running import RunningJob

SENTENCES_TO_READ = 50_000
MOST_SENTENCES_TO_READ = 2_000_000
LOWEST_SCORE = 0.8
COUNTED_SCORES = (0.95, 0.9, LOWEST_SCORE, 0.5)
SAMPLE_SIZE = 12


def proposals_of(project_id: int) -> QuerySet[ProposedTriple]:
    """The surest first."""
    return ProposedTriple.objects.filter(project=project_id).order_by("pk")


def replace_proposals(project_id: int, statements: Iterable[Statement], run: int) -> int:
    """Returns how many triples there are that no salience task has. Call it in a transaction."""
    lock_candidates_of(project_id)
    known = keys_of(Item.objects.filter(task__project=project_id, task__kind=SALIENCE.key))
    rows = [
        (project_id, best.subject, best.predicate, best.object, best.score, json.dumps(evidence_of(group)), run)
        for key, group in by_triple(statements).items()
        if key not in known and (best := group[0])
    ]
    proposals_of(project_id).delete()
    copy_rows(ProposedTriple, ["project_id", "subject", "predicate", "object", "score", "evidence", "run"], rows)
    return len(rows)


def overview_of_proposals(project_id: int) -> dict[str, Any]:
    """How many reach some scores, and a sample from the surest to the least sure."""
    proposals = proposals_of(project_id)
    ids = list(proposals.values_list("pk", flat=True))
    sampled = [ids[place * (len(ids) - 1) // (SAMPLE_SIZE - 1)] for place in range(SAMPLE_SIZE)] if ids else []
    counts = proposals.aggregate(
        **{f"from_{place}": Count("pk", filter=Q(score__gte=score)) for place, score in enumerate(COUNTED_SCORES)}
    )
    return {
        "total": len(ids),
        "reaching": list(zip(COUNTED_SCORES, counts.values(), strict=True)),
        "sample": proposals.filter(pk__in=sampled),
    }


def run_acceptance(running: RunningJob) -> None:
    project_id, lowest = running.job.project_id, running.params["min_score"]
    running.progress(gettext_noop("Adding items"), 0.1)
    with running.completing() as result:
        lock_candidates_of(project_id)
        accepted = proposals_of(project_id).filter(score__gte=lowest)
        if not (rows := list(accepted)):
            raise Refusal("No proposed triple has a score of {score} or more.", score=lowest)
        statements = [
            Statement(each.subject, each.predicate, each.object, sentence, each.score)
            for each in rows
            for sentence in each.evidence
        ]
        origin = {"source": PROPOSED, "run": rows[0].run}
        task, ids, added = add_triples(running.lead, task_of(running), statements, origin)
        accepted.delete()
        result.update(added=added, existing=len(ids) - added, task=task.pk)
