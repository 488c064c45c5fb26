"""Gives the pages of releases, plans and cue audits hostile text to show."""

from datasets.models import Release
from tests.fixtures import triples


def route_ids(site, ids, hostile):
    task = site.task(triples(4, predicate=lambda n: hostile if n % 2 else "p", salience=lambda n: n % 2))
    site.ada.finish(site.ada.post(f"tasks/{task}/cue-audits/", status=202))
    site.ada.release(task, licence=hostile, authors=[hostile])
    site.ada.upload(task, triples(2, 4, subject=hostile, salience="1"))
    site.ada.release(task)
    return {
        "tasks/<int:task_id>/cues/": {"task_id": task},
        "tasks/<int:task_id>/releases/": {"task_id": task},
        "releases/<int:release_id>/": {"release_id": Release.objects.latest("pk").pk},
    }
