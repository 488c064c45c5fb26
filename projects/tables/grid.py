"""What delimited text and worksheets have in common: a header somewhere near the top, and rows below it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from projects.tables import limits
from projects.tables.headings import Column, match_columns, missing_columns
from projects.tables.table import EmptyTable, Layout, Table

Row = tuple[int, list[str]]
"""A row's number in the user's editor or spreadsheet, and its cells."""

HEADER_SEARCH_ROWS = 50


@dataclass(frozen=True)
class Header:
    row: int
    cells: list[str]
    missing: int
    """How many required columns it lacks."""

    @property
    def misfit(self) -> tuple[int, int]:
        """Orders candidates. Among those that lack as much, a row of several cells is likelier than a title."""
        return self.missing, sum(bool(cell.strip()) for cell in self.cells) < 2


def is_blank(cells: Sequence[str]) -> bool:
    return not "".join(cells).strip()


def likeliest_header(rows: Iterable[Row], wanted: Sequence[Column]) -> Header | None:
    """The first row that names every required column, or else the nearest miss, for the refusal to quote."""
    top = islice((row for row in rows if not is_blank(row[1])), HEADER_SEARCH_ROWS)
    candidates = []
    for number, cells in top:
        candidates.append(Header(number, cells, len(missing_columns(cells[: limits.MAX_COLUMNS], wanted))))
        if not candidates[-1].missing:
            break
    return min(candidates, key=lambda header: header.misfit, default=None)


def filled_rows(header: Header, below: Iterable[Row]) -> Iterator[Row]:
    """Blank rows are dropped, and so is the header where files that were joined repeat it."""
    first, *others = header.cells
    return (
        (number, cells)
        for number, cells in below
        if not is_blank(cells) and not (cells[0].lstrip("\ufeff") == first and cells[1:] == others)
    )


def data_rows(name: str, header: Header, below: Iterable[Row]) -> list[Row]:
    rows = list(islice(filled_rows(header, below), limits.MAX_ROWS + 1))
    limits.check_row_count(name, len(rows))
    if not rows:
        raise EmptyTable.named(name)
    return rows


def locate_columns(name: str, header: Header, wanted: Sequence[Column]) -> dict[str, int]:
    limits.check_column_count(name, len(header.cells))
    return match_columns(name, header.row, header.cells, wanted)


def grid_table(name: str, layout: Layout, header: Header, positions: dict[str, int], rows: list[Row]) -> Table:
    headings = _headings(header, rows)

    def records() -> Iterator[dict[str, str]]:
        return ({heading: cells[position] for position, heading in headings.items()} for _, cells in rows)

    return Table(
        name=name,
        layout=layout,
        headings=list(headings.values()),
        matched={column: headings[position] for column, position in positions.items()},
        row_numbers=[number for number, _ in rows],
        cells={column: [cells[position] for _, cells in rows] for column, position in positions.items()},
        records=records,
    )


def _headings(header: Header, rows: list[Row]) -> dict[int, str]:
    """A distinct heading for each position that has a heading or any data."""
    headings: dict[int, str] = {}
    for position, cell in enumerate(header.cells):
        if cell.strip() or any(_is_filled(cells, position) for _, cells in rows):
            heading = cell.strip() or f"column {position + 1}"
            while heading in headings.values():
                heading += f" (column {position + 1})"
            headings[position] = heading
    return headings


def _is_filled(cells: list[str], position: int) -> bool:
    return position < len(cells) and bool(cells[position].strip())
