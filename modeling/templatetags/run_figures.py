from typing import Any

from django import template

from annotation.models import Task
from modeling.learners import learner_of
from modeling.models import Run
from modeling.views.wording import split_table

register = template.Library()


@register.filter
def cell(value: object) -> object:
    return f"{value:z.3f}".rstrip("0").rstrip(".") if isinstance(value, float) else value


@register.inclusion_tag("modeling/metrics.html")
def run_figures(run_id: int) -> dict[str, Any]:
    learner = learner_of(Task.objects.get(runs=run_id))
    return {"table": split_table(learner, Run.objects.get(pk=run_id).metrics, {})}
