"""The cue audit of a task's labelled items."""

import pandas as pd

from annotation.labels import labelled_items
from annotation.models import Task
from datasets.adversarial_rule import is_unconfirmed, mark_adversarial
from datasets.job_kinds import CUE_AUDIT
from datasets.models import CueAudit
from datasets.releasing.options import LABELLED_KINDS
from projects.errors import Refusal, gettext_noop
from projects.jobs.queueing import start_job
from projects.jobs.running import RunningJob
from projects.models import Job, Membership
from projects.progress import Progress, silent

CUES_KEPT = 100


def labelled_triples(task: Task) -> pd.DataFrame:
    """By item id, the triples with a `label` (an option key). An `adversarial` one is there only if confirmed."""
    items = mark_adversarial(task, labelled_items(task)).assign(label=pd.col(task.spec.target))
    return items[items["label"].notna() & ~is_unconfirmed(items)]


def measure_cues(task: Task, progress: Progress = silent) -> CueAudit:
    """Not yet saved."""
    from datasets.cues.audit import audit_cues

    progress(gettext_noop("Collecting labels"), 0.02)
    triples = labelled_triples(task)
    if triples.empty:
        raise Refusal("There is nothing to audit yet: no item has a label or all of its judgments.")
    result = audit_cues(triples, top=CUES_KEPT, progress=progress)
    return CueAudit(task=task, result=result | {"adversarial": int(triples["adversarial"].sum())})


def start_cue_audit(lead: Membership, task: Task) -> Job:
    if task.kind not in LABELLED_KINDS:
        raise Refusal("Only a salience or a plausibility task has a cue audit.")
    return start_job(lead, CUE_AUDIT, {"task": task.pk})


def run_cue_audit(running: RunningJob) -> None:
    audit = measure_cues(Task.objects.get(pk=running.params["task"]), running.progress)
    with running.completing() as result:
        audit.save()
        result.update(audit.result, audit=audit.pk)
