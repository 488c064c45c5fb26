"""CSV and its relatives. The delimiter is the one under which a row names the required columns."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from projects.errors import Refusal
from projects.tables import limits
from projects.tables.cells import too_long
from projects.tables.grid import Header, Row, data_rows, grid_table, is_blank, likeliest_header, locate_columns
from projects.tables.headings import Column
from projects.tables.table import EmptyTable, Layout, Table

DELIMITERS = ",\t;|，"


def read_delimited(name: str, text: str, encoding: str, wanted: Sequence[Column]) -> Table:
    limits.check_line_count(name, text)
    lines = io.StringIO(text, newline="").readlines()
    delimiter, header = find_header(name, lines, wanted)
    positions = locate_columns(name, header, wanted)
    rows = data_rows(name, header, rows_below(name, lines, header, delimiter))
    check_widths(name, header, rows, delimiter)
    layout = Layout("tsv" if delimiter == "\t" else "csv", encoding, delimiter, header_row=header.row)
    return grid_table(name, layout, header, positions, rows)


def find_header(name: str, lines: list[str], wanted: Sequence[Column]) -> tuple[str, Header]:
    """The delimiter, and the header under it."""
    candidates = {
        delimiter: header
        for delimiter in DELIMITERS
        if (header := likeliest_header(_lines_as_rows(lines, delimiter), wanted))
    }
    if not candidates:
        raise EmptyTable.named(name)
    return min(candidates.items(), key=lambda pair: pair[1].misfit)


def _lines_as_rows(lines: list[str], delimiter: str) -> Iterator[Row]:
    """Each line by itself, so that a stray quote in a title cannot swallow the header."""
    for number, line in enumerate(lines, 1):
        yield number, next(csv.reader([line[: limits.MAX_CELL_LENGTH]], delimiter=delimiter, skipinitialspace=True))


def rows_below(name: str, lines: Iterable[str], header: Header, delimiter: str) -> Iterator[Row]:
    from_header = islice(lines, header.row - 1, None)
    # A space after the delimiter belongs to the cell, unless the header shows that it is the file's style.
    spaced = next(from_header).count(delimiter + " ") >= len(header.cells) - 1
    line = ""

    def remembered() -> Iterator[str]:
        nonlocal line
        for line in from_header:  # noqa: UP028
            yield line

    reader = csv.reader(remembered(), delimiter=delimiter, skipinitialspace=spaced, strict=True)
    while True:
        number = header.row + reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            one_line = header.row + reader.line_num == number
            if one_line and len(line) > limits.MAX_CELL_LENGTH:
                raise too_long(name, number) from error
            if not (delimiter == "\t" and one_line and "expected after" in str(error)):
                raise _bad_quote(name, number) from error
            # Many programs write TSV with no quoting at all, and a cell may begin with a quoted word.
            cells = line.rstrip("\r\n").split("\t")
        could_be_long = len(line) > limits.MAX_CELL_LENGTH or header.row + reader.line_num > number
        if could_be_long and max(map(len, cells)) > limits.MAX_CELL_LENGTH:
            raise too_long(name, number)
        yield number, cells


def _bad_quote(name: str, row: int) -> Refusal:
    return Refusal(
        '{file}, row {row}: a cell opens with a quote (") that is not closed at its end. '
        'Close it, and write any quote inside the cell twice ("").',
        file=name,
        row=row,
    )


def check_widths(name: str, header: Header, rows: list[Row], delimiter: str) -> None:
    """Every row is as wide as the header, but for a trailing delimiter on the header alone or on all the rows."""
    expected = len(header.cells)
    if len(widths := {len(cells) for _, cells in rows}) == 1:
        width = widths.pop()
        if width == expected or (is_blank(header.cells[width:]) and all(is_blank(row[expected:]) for _, row in rows)):
            return
    number, cells = next(row for row in rows if len(row[1]) != expected)
    if len(cells) > expected:
        raise Refusal(
            "{file}, row {row}: there are {found} cells, but the header has {expected}. "
            "Put quotes around any cell that holds the separator {delimiter!r}.",
            file=name,
            row=number,
            found=len(cells),
            expected=expected,
            delimiter=delimiter,
        )
    raise Refusal(
        "{file}, row {row}: only {found} of the header's {expected} cells are there. Complete or remove the row.",
        file=name,
        row=number,
        found=len(cells),
        expected=expected,
    )
