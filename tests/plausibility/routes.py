from annotation.models import Task
from modeling.models import PredictedBins

ROUTES = ("tasks/<int:task_id>/world-knowledge/", "tasks/<int:task_id>/error-analysis/")


def route_ids(site, ids, hostile):
    """Hostile events, and a predicted bin for their hostile noun."""
    task = site.task([{"subject": hostile, "predicate": hostile, "object": "rock"}], kind="plausibility")
    rows = [[hostile.casefold(), "phase", "WOOD", 0.5]]
    PredictedBins.objects.create(project=Task.objects.get(pk=task).project, rows=rows)
    return {route: {"task_id": task} for route in ROUTES}
