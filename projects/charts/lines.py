from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from projects.charts.parts import Axis, Chart, Mark, Scale, percentage

COLOURS = 6
MOST_DOTS = 40


@dataclass(frozen=True)
class Point:
    x: float
    y: float | None
    """None leaves a gap in the line."""
    interval: Sequence[float] | None = None
    link: str = ""
    label: str = ""
    """In place of the number x."""


@dataclass(frozen=True)
class Series:
    name: str
    points: Sequence[Point]


@dataclass(frozen=True)
class LineChart(Chart):
    """Lines with interval bands. A folded table under it gives the same numbers and links."""

    title: str
    series: Sequence[Series]
    x: Axis = field(default_factory=lambda: Axis(format=",.0f"))
    y: Axis = field(default_factory=Axis)
    marks: Sequence[Mark] = ()
    """Horizontal lines, at values of y."""
    events: Sequence[Mark] = ()
    """Vertical lines, at values of x."""

    template = "charts/lines.html"

    def layout(self) -> dict[str, Any]:
        points = [point for series in self.series for point in series.points]
        heights = [value for point in points for value in (point.y, *(point.interval or ()))]
        across = self.x.spanning([*(point.x for point in points), *(event.value for event in self.events)])
        upward = self.y.spanning([*heights, *(mark.value for mark in self.marks)])
        down = Scale(upward.high, upward.low, upward.ticks)
        return {
            "lines": [
                {"name": series.name, "colour": place % COLOURS, **self._line(series.points, across, down)}
                for place, series in enumerate(self.series)
            ],
            "x_ticks": [(percentage(across.at(value)), text) for value, text in across.ticks],
            "y_ticks": [(percentage(down.at(value)), text) for value, text in down.ticks],
            "marks": [(percentage(down.at(mark.value)), mark.label) for mark in self.marks],
            "events": [
                (percentage(across.at(event.value)), event.label, across.at(event.value) > 50) for event in self.events
            ],
            "has_intervals": any(point.interval for point in points),
        }

    def _line(self, points: Sequence[Point], across: Scale, down: Scale) -> dict[str, Any]:
        def path(corners: Iterable[tuple[float, float]]) -> str:
            return " ".join(f"{across.at(x):z.2f},{down.at(y):z.2f}" for x, y in corners)

        runs = [list(run) for known, run in groupby(points, lambda point: point.y is not None) if known]
        spans = [[(point.x, point.interval) for point in run if point.interval] for run in runs]
        return {
            "paths": [path((point.x, point.y or 0) for point in run) for run in runs],
            "bands": [
                path([*((x, ends[0]) for x, ends in span), *((x, ends[1]) for x, ends in reversed(span))])
                for span in spans
                if span
            ],
            "is_dense": len(points) > MOST_DOTS,
            "points": [
                {
                    "x": percentage(across.at(point.x)),
                    "y": None if point.y is None else percentage(down.at(point.y)),
                    "label": point.label or self.x.text(point.x),
                    "text": self.y.text(point.y),
                    "interval": [self.y.text(value) for value in point.interval or ()],
                    "link": point.link,
                }
                for point in points
            ],
        }
