from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from projects.charts.parts import Axis, Chart, Mark, Scale, percentage


@dataclass(frozen=True)
class Bar:
    label: str
    value: float | None
    interval: Sequence[float] | None = None
    link: str = ""
    note: str = ""
    """Small print under the label."""
    stands_out: bool = False
    reference: float | None = None
    """A mark on this bar alone. Give its value in the note too."""


@dataclass(frozen=True)
class BarChart(Chart):
    """Horizontal bars from zero. It is a table, and so its own text alternative."""

    title: str
    bars: Sequence[Bar]
    axis: Axis = field(default_factory=Axis)
    marks: Sequence[Mark] = ()
    references: str = ""
    """What the bars' own marks are."""

    template = "charts/bars.html"

    def layout(self) -> dict[str, Any]:
        values = [value for bar in self.bars for value in (bar.value, bar.reference, *(bar.interval or ()))]
        scale = self.axis.spanning([0, *values, *(mark.value for mark in self.marks)])
        return {
            "rows": [self._row(bar, scale) for bar in self.bars],
            "ticks": [(percentage(scale.at(value)), text) for value, text in scale.ticks],
            "marks": [(percentage(scale.at(mark.value)), mark.label) for mark in self.marks],
        }

    def _row(self, bar: Bar, scale: Scale) -> dict[str, Any]:
        start, end = sorted([scale.at(0), scale.at(bar.value or 0)])
        return {
            "bar": bar,
            "text": self.axis.text(bar.value),
            "x": percentage(start),
            "width": percentage(end - start),
            "reference": bar.reference is not None and percentage(scale.at(bar.reference)),
            "ends": [percentage(scale.at(value)) for value in bar.interval or ()],
            "interval": [self.axis.text(value) for value in bar.interval or ()],
        }
