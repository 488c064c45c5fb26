from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from projects.errors import Refusal


class EmptyTable(Refusal):
    """The file has no data rows. A caller to whom that is no fault can catch this."""

    @classmethod
    def named(cls, name: str) -> "EmptyTable":
        return cls("{file} has no data rows.", file=name)


@dataclass(frozen=True)
class Layout:
    """Where in the file the table was found."""

    format: str
    encoding: str | None = None
    delimiter: str | None = None
    sheet: str | None = None
    header_row: int | None = None


@dataclass(frozen=True)
class Table:
    name: str
    layout: Layout
    headings: list[str]
    matched: Mapping[str, str]
    """The file's heading for each wanted column that it has."""
    row_numbers: list[int]
    cells: Mapping[str, list[str]]
    """The text of each matched column, under our name for it."""
    records: Callable[[], Iterator[dict[str, Any]]]
    """Yields the rows as the user gave them, with all their columns."""

    @property
    def understood(self) -> dict[str, Any]:
        return {
            **vars(self.layout),
            "columns": dict(self.matched),
            "ignored": [heading for heading in self.headings if heading not in self.matched.values()],
        }

    def text(self, column: str) -> list[str]:
        """The cells of a wanted column, all empty if the file lacks it."""
        return self.cells.get(column) or [""] * len(self.row_numbers)

    def check_filled(self, column: str) -> None:
        for row, cell in zip(self.row_numbers, self.text(column), strict=True):
            if not cell.strip():
                raise Refusal(
                    "{file}, row {row}: {column} is empty.", file=self.name, row=row, column=self.matched[column]
                )

    def check_length(self, column: str, limit: int) -> None:
        for row, cell in zip(self.row_numbers, self.text(column), strict=True):
            if len(cell) > limit:
                raise Refusal(
                    "{file}, row {row}: {column} is longer than {limit:,} characters.",
                    file=self.name,
                    row=row,
                    column=self.matched[column],
                    limit=limit,
                )
