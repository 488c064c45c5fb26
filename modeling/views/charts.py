"""The charts of rounds, experiments and runs."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext

from modeling.learners.base import Learner
from modeling.models import Round, Run
from modeling.views.wording import variant_name
from projects.charts import Axis, LineChart, Point, Series
from projects.charts.lines import COLOURS

Named = Sequence[tuple[str, Run]]


def learning_curve(learner: Learner[Any], rounds: Sequence[Round]) -> LineChart:
    metric = learner.headline
    runs = {made.run.trained_on: made.run for made in rounds if made.run}
    points = [
        Point(labels, run.metrics["test"][metric], run.analysis["intervals"][metric])
        for labels, run in sorted(runs.items())
    ]
    name = gettext(learner.metrics[metric])
    labels = Axis(gettext("Labels in train"), ",.0f")
    return LineChart(gettext("Learning curve"), [Series(name, points)], labels, Axis(name, "z.3f"))


def loss_chart(runs: Named) -> LineChart | None:
    """Of the last few that have a loss."""
    series = [Series(name, [Point(*point) for point in run.losses]) for name, run in runs if len(run.losses) > 1]
    axes = Axis(gettext("Step"), ",.0f"), Axis(gettext("Loss"), "z.3f")
    return LineChart(gettext("Training loss"), series[-COLOURS:], *axes) if series else None


def score_curves(runs: Named) -> list[LineChart]:
    def share(title: str) -> Axis:
        return Axis(title, include=(0, 1))

    layouts = (
        ("roc", gettext("ROC curve"), share(gettext("False positive rate")), share(gettext("Recall"))),
        ("pr", gettext("Precision and recall"), share(gettext("Recall")), share(gettext("Precision"))),
    )
    drawn = [(name, curves) for name, run in runs if (curves := run.analysis["curves"])][:COLOURS]
    return [
        LineChart(title, [Series(name, [Point(*point) for point in curves[key]]) for name, curves in drawn], x, y)
        for key, title, x, y in layouts
        if drawn
    ]


def study_chart(learner: Learner[Any], axis: str, comparison: Sequence[Mapping[str, Any]]) -> LineChart:
    lines: dict[str, list[Point]] = {}
    for row in sorted(comparison, key=lambda row: row["variant"][axis]):
        figure = row["test"][learner.headline]
        name = variant_name(learner, row["variant"], frozenset([axis]))
        lines.setdefault(name, []).append(Point(row["variant"][axis], figure["mean"], figure["interval"]))
    axes = Axis(str(learner.options[axis].label), "g"), Axis(gettext(learner.metrics[learner.headline]), "z.3f")
    return LineChart(gettext("Results of the study"), [Series(*line) for line in lines.items()], *axes)
