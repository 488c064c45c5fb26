"""A site with an object behind every route, for the access table and for benchmarks/schema_fuzz.py."""

from importlib import import_module
from pathlib import Path

from annotation.models import Assignment, Flag, Item, Seat
from datasets.models import Release
from projects.models import Job
from tests.crowd.visitors import Study
from tests.fixtures import gold_triples, triples

HOSTILE = "<script>alert(1)</script>"
ITEMS = {
    "plausibility": triples(6),
    "ranking": triples(6, subject="camping"),
    "landmarks": [{"noun": f"noun {n}"} for n in range(6)],
    "elicitation": [{"verb": f"verb {n}", "slot": "object"} for n in range(6)],
    "relation": [{"text": f"a tent is for camp {n}", "subject": f"camp {n}", "object": "tent"} for n in range(6)],
    "choice": [{"text": f"text {n}"} for n in range(6)],
}


def hostile_project(site):
    """The ids in a project in which every text that a user can write is hostile."""
    site.project = site.ada.post("projects/", {"name": HOSTILE})["id"]
    site.bo, site.cy = site.ada.invite(site.project, HOSTILE), site.ada.invite(site.project, "Cy")
    bank = [row | {"subject": HOSTILE + row["subject"], "explanation": HOSTILE} for row in gold_triples(10)]
    task = site.task(triples(3, subject=HOSTILE, predicate=HOSTILE), bank, name=HOSTILE, overlap=2)
    study = Study(site, task, consent_text=HOSTILE, completion_code=HOSTILE)
    study.join()
    site.bo.work(task)
    site.cy.work(task)
    site.ada.release(task)
    release = Release.objects.get()
    common = {
        "project_id": site.project,
        "task_id": task,
        "member_id": study.report()[-1]["member"],
        "item_id": Item.objects.get(external_id="t0").pk,
        "seat_id": Seat.objects.first().pk,
        "job_id": Job.objects.first().pk,
        "release_id": release.pk,
        "flag_id": Flag.objects.create(assignment=Assignment.objects.first(), comment=HOSTILE).pk,
        "token_id": 0,
        "assignment_id": 0,
        "tasks/<int:task_id>/attributes/": {"task_id": site.task(kind="landmarks")},
    }
    # An area's `routes.py` adds the objects of its own routes. Under a route, it gives ids for that route alone.
    for path in sorted(Path(__file__).parent.parent.glob("*/routes.py")):
        common |= import_module(f"tests.{path.parent.name}.routes").route_ids(site, common, HOSTILE)
    return common


def other_kinds(site):
    """The ids in a task of each kind but salience, in which Bo and Cy have answered half of the items."""
    found = {}
    for kind, rows in ITEMS.items():
        task = site.task(rows, kind=kind, overlap=2)
        questions = site.ada.get(f"tasks/{task}/")["questions"]
        for person in (site.bo, site.cy):
            person.work(task, _first_answers(kind, questions), limit=3)
        found[kind] = {"task_id": task, "item_id": Item.objects.filter(task=task).earliest("pk").pk}
    return found


def _first_answers(kind, questions):
    return {
        each["key"]: each["options"][place if kind == "ranking" else 0]["key"] if each["options"] else ["a", "b", "c"]
        for place, each in enumerate(questions)
    }
