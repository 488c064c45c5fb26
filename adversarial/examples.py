"""What a lead does with adversarial examples: has them proposed, sends them, and audits their effect."""

from collections.abc import Collection
from typing import Any

import pandas as pd
from django.db import transaction
from django.db.models import QuerySet

from adversarial.held_out import held_out_concepts, is_split
from adversarial.job_kinds import EFFECT, PROPOSING
from adversarial.models import Proposal
from annotation.demand import lock_items_of
from annotation.identity import item_key
from annotation.items import add_candidates
from annotation.models import ItemQuerySet, Task
from datasets.adversarial_rule import ADVERSARIAL
from datasets.concepts import concepts_of, holds_any
from datasets.models import SplitMethod
from datasets.placements import lock_placements, place
from datasets.releasing.options import LABELLED_KINDS
from projects.access import require_lead
from projects.audit import log_action
from projects.errors import Conflict, Refusal
from projects.jobs.queueing import start_job
from projects.models import Job, Membership

USUAL_COUNT = 100
MAX_COUNT = 500
TRIPLE = ["subject", "predicate", "object"]
PROVENANCE = ["intended", "cue", "original", "replaced"]


def waiting_proposals(task: Task) -> QuerySet[Proposal]:
    return task.adversarial_proposals.filter(is_dismissed=False).order_by("pk")


def sent_examples(task: Task) -> ItemQuerySet:
    return task.items.work().filter(provenance__source=ADVERSARIAL)


def start_proposing(lead: Membership, task: Task, count: int = USUAL_COUNT) -> Job:
    require_labelled_kind(task)
    if not is_split(task):
        raise Refusal("Adversarial examples must avoid the concepts of dev and test. Plan the split or make a release.")
    return start_job(lead, PROPOSING, {"task": task.pk, "count": count})


def start_audit(lead: Membership, task: Task) -> Job:
    if not sent_examples(task).exists():
        raise Refusal("No adversarial example has been sent yet.")
    return start_job(lead, EFFECT, {"task": task.pk})


def latest_audit(task: Task) -> Job | None:
    done = task.project.jobs.filter(kind=EFFECT.key, params__task=task.pk, state=Job.State.DONE)
    return done.order_by("pk").last()


def require_labelled_kind(task: Task) -> None:
    if task.kind not in LABELLED_KINDS:
        raise Refusal("Only a salience or a plausibility task has adversarial examples.")


@transaction.atomic
def decide(lead: Membership, task: Task, send: Collection[int], dismiss: Collection[int] = ()) -> dict[str, int]:
    """Makes items of some waiting proposals, and turns others down for good."""
    require_lead(lead)
    require_labelled_kind(task)
    lock_items_of(task)
    lock_placements(task)
    waiting = waiting_proposals(task)
    if not {*send, *dismiss} <= set(waiting.values_list("pk", flat=True)):
        raise Conflict("Some of these proposals are no longer waiting. Look at the list again.")
    chosen = waiting.filter(pk__in=send)
    rows = pd.DataFrame(list(chosen.values(*TRIPLE, *PROVENANCE)), columns=[*TRIPLE, *PROVENANCE])
    chosen.delete()
    dismissed = waiting.filter(pk__in=dismiss).update(is_dismissed=True)
    # The split may have grown since they were proposed.
    safe = rows[~holds_any(rows, held_out_concepts(task))]
    added = _add_items(task, safe) if len(safe) else 0
    log_action(
        lead,
        "Sent {added} adversarial examples to {task}, and turned down {dismissed}",
        added=added,
        task=task.name,
        dismissed=dismissed,
    )
    return {"added": added, "existing": len(safe) - added, "held_out": len(rows) - len(safe), "dismissed": dismissed}


def _add_items(task: Task, rows: pd.DataFrame) -> int:
    origins: list[Any] = [{"source": ADVERSARIAL, **facts} for facts in rows[PROVENANCE].to_dict("records")]
    items = rows[TRIPLE].assign(provenance=origins, key=[item_key(triple) for triple in rows[TRIPLE].to_numpy()])
    place(task, SplitMethod.CONCEPT, dict.fromkeys(concepts_of(rows), "train"))
    # In the order of a hash, so that an item's place in the queue says nothing of its cue or its intended label.
    return add_candidates(task, items.sort_values("key"))[1]
