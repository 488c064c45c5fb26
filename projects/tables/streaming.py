"""The rows of a large table, or the lines of plain text, without holding the file in memory."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path, PurePath
from typing import TypeVar

from projects.errors import Refusal
from projects.tables.delimited import check_widths, find_header, rows_below
from projects.tables.grid import Header, Row, filled_rows, locate_columns
from projects.tables.headings import Column, missing_columns
from projects.tables.json_records import read_json
from projects.tables.lines import GZIP_SIGNATURE, Report, read_lines, starts_with, unreported
from projects.tables.reading import JSON_SUFFIXES, read_table
from projects.tables.table import EmptyTable, Table
from projects.tables.workbook import OLE_SIGNATURE, ZIP_SIGNATURE

T = TypeVar("T")

BATCH = 2000
HEAD_LINES = 200
JSON_RECORDS = re.compile(r'\s*(\[\s*)?\{\s*"')
WHOLE_RECORD_ON_A_LINE = re.compile(r'\s*\{\s*"[^\r\n]*\}[ \t]*[\r\n]\s*\{')


def batched(values: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(values)
    while batch := list(islice(rest, size)):
        yield batch


def stream_rows(path: Path, wanted: Sequence[Column], *, name: str, report: Report = unreported) -> Iterator[Row]:
    """Each row's number, and its cells in the order of `wanted`. A line of plain text fills the first column.

    Workbooks and JSON arrays cannot be read in pieces, and go through `read_table`.
    """
    rows = _rows(path, wanted, name, report)
    if (first := next(rows, None)) is None:
        raise EmptyTable.named(name)
    return chain([first], rows)


def _rows(path: Path, wanted: Sequence[Column], name: str, report: Report) -> Iterator[Row]:
    if starts_with(path, ZIP_SIGNATURE, OLE_SIGNATURE):
        return _of_table(read_table(path, wanted, name=name), wanted)
    is_packed = starts_with(path, GZIP_SIGNATURE)
    suffix = PurePath(name.lower().removesuffix(".gz")).suffix
    if _is_json_array(path) or (suffix == ".json" and not is_packed):
        return _of_table(read_table(path, wanted, name=name), wanted)
    rest = read_lines(path, name, report)
    head = list(islice(rest, HEAD_LINES))
    lines, start = chain(head, rest), "".join(head)
    if WHOLE_RECORD_ON_A_LINE.match(start):
        return _of_json_lines(name, lines, wanted)
    if JSON_RECORDS.match(start) or suffix in JSON_SUFFIXES:
        if is_packed:
            raise Refusal("{file}: gzipped JSON must have one object to a line. Unpack the file.", file=name)
        return _of_table(read_table(path, wanted, name=name), wanted)
    if start.strip():
        delimiter, header = find_header(name, head, wanted)
        if suffix in (".csv", ".tsv") or _is_surely_a_header(header, delimiter, wanted):
            return _of_delimited(name, lines, wanted, header, delimiter)
    others = [""] * (len(wanted) - 1)
    return ((number, [line.rstrip("\r\n"), *others]) for number, line in enumerate(lines, 1) if not line.isspace())


def _is_json_array(path: Path) -> bool:
    """Asked of the bytes, because a whole array is often one line, longer than any that is read by itself."""
    with path.open("rb") as file:
        return bool(JSON_RECORDS.match(start := file.read(200).decode("ascii", "ignore"))) and start.lstrip()[0] == "["


def _is_surely_a_header(header: Header, delimiter: str, wanted: Sequence[Column]) -> bool:
    """Prose has commas, and may well begin with the word "text"."""
    named = sum(not missing_columns(header.cells, [Column(column.name, column.aliases)]) for column in wanted)
    return not header.missing and len(header.cells) > 1 and (delimiter == "\t" or named > 1)


def _of_table(table: Table, wanted: Sequence[Column]) -> Iterator[Row]:
    columns = [table.text(column.name) for column in wanted]
    return ((number, cells) for number, *cells in zip(table.row_numbers, *columns, strict=True))


def _of_json_lines(name: str, lines: Iterable[str], wanted: Sequence[Column]) -> Iterator[Row]:
    for done, batch in enumerate(batched(lines, BATCH)):
        if not (text := "".join(batch)).isspace():
            yield from _of_table(read_json(name, text, "", wanted, first_line=done * BATCH + 1), wanted)


def _of_delimited(
    name: str, lines: Iterable[str], wanted: Sequence[Column], header: Header, delimiter: str
) -> Iterator[Row]:
    found = locate_columns(name, header, wanted)
    positions = [found.get(column.name) for column in wanted]
    for batch in batched(filled_rows(header, rows_below(name, lines, header, delimiter)), BATCH):
        check_widths(name, header, batch, delimiter)
        for number, cells in batch:
            yield number, ["" if position is None else cells[position] for position in positions]
