"""The two demo projects. They are built by the same operations as real ones, with simulated annotators."""

import csv
import random
from pathlib import Path
from typing import Any

import pandas as pd
from django.utils.translation import gettext

from annotation import gold, items
from annotation.identity import item_key
from annotation.item_files import read_items
from annotation.kinds import SALIENCE
from annotation.kinds.ranking import OBJECT_FIELDS
from annotation.leases import end_leases
from annotation.models import Task
from annotation.project_templates import apply_template
from annotation.ranking.sets import new_sets
from annotation.tasks import create_task
from bsee.demo.simulation import SimulatedAnnotator, Truth
from datasets.models import SplitMethod
from datasets.releases import build_release
from modeling.rounds import NO_LABELS, queue_diverse_batch
from projects import members
from projects.errors import gettext_noop
from projects.jobs.running import RunningJob
from projects.models import Membership
from projects.progress import Progress, portion

DATA = Path(__file__).parent
# How often each simulated annotator gives the model-written answer. The last one fails every test.
CARE = (0.88, 0.85, 0.8, 0.75, 0.7, 0.0)
JUDGED_SHARE = 0.7


def run_demo(running: RunningJob) -> None:
    with running.completing() as result:
        other_lead = Membership.objects.get(pk=running.params["plausibility_lead"])
        _build_plausibility(other_lead, portion(running.progress, 0, 0.35))
        result["task"] = _build_salience(running.lead, portion(running.progress, 0.35, 0.95)).pk


def _build_salience(lead: Membership, progress: Progress) -> Task:
    (task,), crowd = apply_template(lead, "salience"), _simulated_members(lead)
    labels = _add(task, "triples.csv")
    truth = labels | _add_gold(task, "gold.csv")
    queue_diverse_batch(lead, task, NO_LABELS, size=40, seed=0)
    _simulate(task, crowd, truth, portion(progress, 0, 0.8))
    build_release(lead, task, SplitMethod.CONCEPT)

    ranking = create_task(lead, "ranking")
    sets, _ = new_sets(ranking, task.items.work().order_by("pk").values_list("content", flat=True))
    items.insert_new_items(ranking, items.compare(ranking, sets, "demo"))
    picks = {item.key: _picks(item.content, labels) for item in ranking.items.all()}
    _simulate(ranking, crowd, picks, portion(progress, 0.8, 1))
    return task


def _build_plausibility(lead: Membership, progress: Progress) -> None:
    (words, events, nouns), crowd = apply_template(lead, "plausibility"), _simulated_members(lead)
    with (DATA / "words.csv").open(encoding="utf-8") as file:
        rows = {item_key((row["verb"], row["slot"])): row for row in csv.DictReader(file)}
    slots = pd.DataFrame(
        [{"key": key, "item_id": key, "verb": row["verb"], "slot": row["slot"]} for key, row in rows.items()]
    )
    items.insert_new_items(words, items.compare(words, slots, "demo"))
    _simulate(words, crowd, rows, portion(progress, 0, 0.05))
    _simulate(
        events, crowd, _add(events, "events.csv") | _add_gold(events, "gold_events.csv"), portion(progress, 0.05, 0.7)
    )
    _simulate(nouns, crowd, _add(nouns, "nouns.csv"), portion(progress, 0.7, 1))
    build_release(lead, events, SplitMethod.RANDOM)


def _compared(task: Task, name: str) -> items.Comparison:
    return items.compare(task, read_items(DATA / name, task.spec).frame.sample(frac=1, random_state=0), name)


def _add(task: Task, name: str) -> dict[str, Any]:
    """Add a file's items without their labels, and return the labels by key."""
    comparison = _compared(task, name)
    items.insert_new_items(task, comparison)
    return comparison.answers


def _add_gold(task: Task, name: str) -> dict[str, Any]:
    comparison = _compared(task, name)
    gold.store_gold(task, comparison)
    return comparison.answers


def _picks(content: dict[str, str], labels: Truth) -> dict[str, str]:
    def strength(field: str) -> float:
        answers = labels[item_key((content["subject"], content["predicate"], content[field]))]
        return sum(question.scores[answers[question.key]] for question in SALIENCE.questions)

    ranked = sorted((field for field in OBJECT_FIELDS if content[field]), key=strength)
    return {"most": ranked[-1], "least": ranked[0]}


def _simulated_members(lead: Membership) -> list[Membership]:
    names = [gettext("Simulated {number}").format(number=number + 1) for number in range(len(CARE))]
    return [members.join(lead.project, None, name, Membership.Role.ANNOTATOR, is_simulated=True) for name in names]


def _simulate(task: Task, crowd: list[Membership], truth: Truth, progress: Progress) -> None:
    everyone = [
        SimulatedAnnotator(member, task, truth, care, random.Random(care))
        for member, care in zip(crowd, CARE, strict=True)
    ]
    working = [each for each in everyone if each.take_test() and each.care]
    wanted = int(task.items.work().count() * task.overlap * JUDGED_SHARE)
    for done in range(wanted):
        progress(gettext_noop("Simulating annotators"), done / wanted)
        working[done % len(working)].judge_next()
    end_leases(task.project_id, task.assignments.all())
