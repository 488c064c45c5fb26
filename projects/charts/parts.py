"""What the charts share."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from django.template.loader import render_to_string

from projects.templating import UNDEFINED

MOST_STEPS = 5


class Chart(ABC):
    template: ClassVar[str]

    @abstractmethod
    def layout(self) -> dict[str, Any]: ...

    def __str__(self) -> str:
        return render_to_string(self.template, {"chart": self, **self.layout()})


@dataclass(frozen=True)
class Mark:
    """A labelled reference line."""

    value: float
    label: str


@dataclass(frozen=True)
class Axis:
    title: str = ""
    format: str = "z.2f"
    """How values are written, such as `.0%` or `,.0f`."""
    include: Sequence[float] = ()
    """Values that the axis spans even if the data does not."""
    ticks: Sequence[tuple[float, str]] = ()
    """In place of round numbers, as for dates."""

    def text(self, value: float | None) -> str:
        return UNDEFINED if value is None else format(value, self.format)

    def spanning(self, values: Iterable[float | None]) -> "Scale":
        known = [value for value in (*values, *self.include, *dict(self.ticks)) if value is not None] or [0, 1]
        low, high = min(known), max(known)
        if math.isclose(low, high):
            low, high = low - (abs(low) or 1) / 2, high + (abs(high) or 1) / 2
        if self.ticks:
            return Scale(low, high, self.ticks)
        ticks = _round_numbers(low, high)
        # A coarse format would write 0.5 as 0.
        exact = [tick for tick in ticks if not self.format.endswith((".0f", "d")) or tick == round(tick)]
        return Scale(ticks[0], ticks[-1], [(tick, self.text(tick)) for tick in exact])


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    ticks: Sequence[tuple[float, str]]

    def at(self, value: float) -> float:
        """From 0 to 100."""
        return 100 * (value - self.low) / (self.high - self.low)


def _round_numbers(low: float, high: float) -> list[float]:
    least = (high - low) / MOST_STEPS
    magnitude = 10.0 ** math.floor(math.log10(least))
    step = next(each * magnitude for each in (1, 2, 5, 10) if round(least / magnitude, 9) <= each)
    first, last = math.floor(round(low / step, 9)), math.ceil(round(high / step, 9))
    return [float(f"{count * step:.12g}") for count in range(first, last + 1)]


def percentage(position: float) -> str:
    return f"{position:z.2f}%"
