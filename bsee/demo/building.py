"""The demo project. It is built by the same operations as a real one, with simulated annotators."""

import random
from pathlib import Path

from django.db import transaction
from django.utils.translation import gettext

from annotation import gold, items
from annotation.item_files import read_items
from annotation.models import Task
from annotation.tasks import create_task
from bsee.demo.simulation import SimulatedAnnotator
from datasets.models import SplitMethod
from datasets.releases import build_release
from modeling.rounds import NO_LABELS, queue_diverse_batch
from projects import members
from projects.errors import gettext_noop
from projects.jobs.kinds import JobKind, register
from projects.jobs.queueing import start_job
from projects.jobs.running import RunningJob
from projects.models import Job, Membership, User

DEMO = register(JobKind("demo", gettext_noop("Demo project"), "bsee.demo.building.run_demo", "site/demo_result.html"))
DATA = Path(__file__).parent
# How often each simulated annotator gives the model-written label. The last one fails the test.
CARE = (0.88, 0.85, 0.8, 0.75, 0.7, 0.0)
JUDGED_SHARE = 0.7


@transaction.atomic
def start_demo(user: User) -> Job:
    return start_job(members.create_project(user, gettext("Demo: everyday commonsense"), is_demo=True), DEMO, {})


def run_demo(running: RunningJob) -> None:
    lead = running.lead
    with running.completing() as result:
        task = create_task(lead, "salience")
        truth = _load(task)
        queue_diverse_batch(lead, task, NO_LABELS, size=40, seed=0)
        crowd = [
            SimulatedAnnotator(_simulated_member(lead, number), task, truth, care, random.Random(number))
            for number, care in enumerate(CARE, 1)
        ]
        qualified = [each for each in crowd if each.take_test()]
        wanted = int(task.items.work().count() * task.overlap * JUDGED_SHARE)
        for done in range(wanted):
            running.progress(gettext_noop("Simulating annotators"), 0.9 * done / wanted)
            qualified[done % len(qualified)].judge_next()
        build_release(lead, task, SplitMethod.CONCEPT)
        result["task"] = task.pk


def _load(task: Task) -> dict[str, dict[str, str]]:
    """Add the items without their labels, and the gold bank. Returns the labels of both, by key."""
    work = items.compare(task, read_items(DATA / "triples.csv", task.spec).frame.sample(frac=1, random_state=0), "demo")
    items.insert_new_items(task, work)
    bank = items.compare(task, read_items(DATA / "gold.csv", task.spec).frame, "demo")
    gold.store_gold(task, bank)
    return work.answers | bank.answers


def _simulated_member(lead: Membership, number: int) -> Membership:
    name = gettext("Simulated {number}").format(number=number)
    return members.join(lead.project, None, name, Membership.Role.ANNOTATOR, is_simulated=True)
