from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from annotation.access import led_task
from annotation.labels import refresh_labels
from annotation.qualification import planned_test
from annotation.review import cases_of, queue_of
from annotation.views.shortcuts import task_page

SITTING = 2000
AHEAD = 20


@login_required
def review_page(request: HttpRequest, task_id: int) -> HttpResponse:
    """The order is fixed for one sitting, so that an item does not move while the labels are fitted again."""
    _, task = led_task(request, task_id)
    refresh_labels(task, only_if_quick=True)
    flagged, disputed = queue_of(task)
    only = request.GET.get("only", "")
    order = {"flagged": flagged, "disputed": disputed}.get(only, flagged + disputed)
    setup = {
        "task": task.pk,
        "idField": task.spec.id_field,
        "required": task.spec.label_keys if task.has_labels else [],
        "itemsUrl": reverse("items", args=[task.pk]),
        "order": order[:SITTING],
        "cases": cases_of(task, order[:AHEAD]),
        "ahead": AHEAD,
    }
    context = {
        "setup": setup,
        "only": only,
        "flagged": len(flagged),
        "disputed": len(disputed),
        "total": len(order),
        "has_test": task.spec.has_options and planned_test(task) is not None,
    }
    return task_page(request, "annotation/review.html", task, **context)
