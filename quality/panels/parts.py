"""What the panels share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from projects.charts.parts import Chart

Row = Mapping[str, Any]
Link = Callable[..., str]
"""Gives the address of the items behind a figure."""


@dataclass(frozen=True)
class Panel:
    table: str
    title: str
    meaning: str
    charts: Sequence[tuple[str, Chart]] = ()
    """Each with its caption, if it needs one."""
    notes: Sequence[str] = ()
    is_wide: bool = False


def item_count(count: int) -> str:
    return ngettext("{count:,} item", "{count:,} items", count).format(count=count)


def reasons_of(rows: Sequence[Row]) -> list[str]:
    return [_(reason) for reason in sorted({reason for row in rows for reason in row["reasons"].values()})]
