"""One change to many items: at once for a few, as a job for more."""

import json
from collections.abc import Mapping, Sequence

from django.core.files.base import ContentFile

from annotation import adjudication, item_changes
from annotation.importing import discard_upload, local_copy
from annotation.job_kinds import BULK
from annotation.models import Task
from projects.errors import gettext_noop
from projects.jobs.queueing import start_job
from projects.jobs.running import RunningJob
from projects.models import Job, Membership

AT_ONCE = 2000
DECIDE = "decide"
CHANGES = {
    "retire": item_changes.retire,
    "bring-back": item_changes.bring_back,
    "withdraw": adjudication.withdraw_decisions,
}


def change_items(
    lead: Membership, task: Task, item_ids: Sequence[int], change: str, answers: Mapping[str, str]
) -> int | Job:
    """The number of items that changed, or the job that is to change them."""
    if len(item_ids) <= AT_ONCE:
        return _apply(lead, task, item_ids, change, answers)
    if change == DECIDE:
        adjudication.check_decision(task, answers)
    params = {"task": task.pk, "change": change, "answers": answers}
    return start_job(lead, BULK, params, ContentFile(json.dumps(item_ids).encode()))


def run_change(running: RunningJob) -> None:
    task = Task.objects.get(pk=running.params["task"])
    with local_copy(running.job) as path:
        item_ids = json.loads(path.read_text())
    running.progress(gettext_noop("Changing items"), 0.1)
    with running.completing() as result:
        result["changed"] = _apply(running.lead, task, item_ids, running.params["change"], running.params["answers"])
        discard_upload(running.job)


def _apply(lead: Membership, task: Task, item_ids: Sequence[int], change: str, answers: Mapping[str, str]) -> int:
    if change == DECIDE:
        return adjudication.adjudicate(lead, task, item_ids, answers)
    return CHANGES[change](lead, task, item_ids)
