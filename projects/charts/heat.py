from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from projects.charts.parts import Chart

SHADES = 8


@dataclass(frozen=True)
class Cell:
    text: str
    strength: float = 0
    """From -1 to 1. Positive values take the accent colour, and negative ones the warning colour."""
    link: str = ""
    hint: str = ""

    @property
    def shade(self) -> str:
        return f"{'cold' if self.strength >= 0 else 'hot'} shade-{round(min(abs(self.strength), 1) * SHADES)}"


@dataclass(frozen=True)
class HeatTable(Chart):
    title: str
    rows: Sequence[str]
    columns: Sequence[str]
    cells: Sequence[Sequence[Cell | None]]
    corner: str = ""
    """Says what the rows and columns are."""

    template = "charts/heat.html"

    def layout(self) -> dict[str, Any]:
        return {"rows": list(zip(self.rows, self.cells, strict=True))}
