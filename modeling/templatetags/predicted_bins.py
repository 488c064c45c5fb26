"""Lets the landmark results show predicted bins, which their own app knows nothing of."""

from django import template

from annotation.kinds import Option, Question
from annotation.models import Task
from annotation.results import bins_of_project
from modeling.knowledge.bins import predicted_bins
from modeling.models import PredictedBins

register = template.Library()

NOUNS_SHOWN = 60

Guesses = list[tuple[str, float]]


@register.simple_tag
def predictions_in(task: Task) -> dict[tuple[str, str], Guesses]:
    """By attribute and bin, surest first."""
    if not PredictedBins.objects.filter(project=task.project_id).exists():
        return {}
    rows = predicted_bins(task.project_id, bins_of_project(task.project_id))
    found: dict[tuple[str, str], Guesses] = {}
    for noun, attribute, option, confidence in rows.sort_values("confidence", ascending=False).to_numpy().tolist():
        found.setdefault((attribute, option), []).append((noun, confidence))
    return found


@register.inclusion_tag("modeling/knowledge/predicted.html")
def predicted_nouns(
    predictions: dict[tuple[str, str], Guesses], question: Question, option: Option
) -> dict[str, object]:
    guesses = predictions.get((question.key, option.key), [])
    return {"count": len(guesses), "guesses": guesses[:NOUNS_SHOWN]}
