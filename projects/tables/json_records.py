"""JSON: one object to a line, or one array of objects, which may be wrapped in an object."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from projects.errors import Refusal
from projects.tables import limits
from projects.tables.cells import cell_text, check_cell, excerpt
from projects.tables.headings import Column, match_columns, missing_columns
from projects.tables.table import EmptyTable, Layout, Table

JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{\]])')
VALUE_START = re.compile(r"[^\s\ufeff]")
RECORD_ON_ONE_LINE = re.compile(r'\{[ \t]*"[^\n]*[^\[{\s][ \t]*\n\s*(\{|\Z)')
SUSPECT_ESCAPE = re.compile(r"\\u(0000|[dD][89a-fA-F])")


class Decoder(json.JSONDecoder):
    """Leaves a `Refusal` in place of a value that cannot be passed on, so that its row can be named afterwards."""

    def __init__(self) -> None:
        super().__init__(object_pairs_hook=self._object, parse_float=self._number, parse_constant=self._number)
        self.found_flaw = False

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        record = dict(pairs)
        if len(record) < len(pairs):
            self.found_flaw = True
            [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
            record[key] = Refusal("the key “{key}” is given twice.", key=excerpt(key))
        return record

    def _number(self, text: str) -> float | Refusal | None:
        number = float(text)
        if math.isinf(number):
            self.found_flaw = True
            return Refusal("{text} is not a number that JSON allows.", text=excerpt(text))
        # Python and pandas write NaN for a missing value.
        return None if math.isnan(number) else number


def read_json(name: str, text: str, encoding: str, wanted: Sequence[Column], *, first_line: int = 1) -> Table:
    decoder = Decoder()
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if RECORD_ON_ONE_LINE.match(text):
        limits.check_line_count(name, text)
    values = dict(islice(_values_by_line(name, text, decoder, first_line), limits.MAX_ROWS + 1))
    array = _array_in(next(iter(values.values())), wanted) if len(values) == 1 else None
    records = values if array is None else dict(enumerate(array, 1))
    limits.check_row_count(name, len(records))
    if not records:
        raise EmptyTable.named(name)
    _check_records(name, records, thoroughly=decoder.found_flaw or bool(SUSPECT_ESCAPE.search(text)))

    headings = list(dict.fromkeys(chain.from_iterable(records.values())))
    limits.check_column_count(name, len(headings))
    positions = match_columns(name, next(iter(records)), headings, wanted)
    matched = {column: headings[position] for column, position in positions.items()}
    return Table(
        name=name,
        layout=Layout("jsonl" if array is None else "json", encoding),
        headings=headings,
        matched=matched,
        row_numbers=list(records),
        cells={column: _column(name, records, heading) for column, heading in matched.items()},
        records=lambda: iter(records.values()),
    )


def _values_by_line(name: str, text: str, decoder: Decoder, first_line: int) -> Iterator[tuple[int, Any]]:
    line, start, end = first_line, 0, 0
    while found := VALUE_START.search(text, end):
        if end and text.find("\n", end, found.start()) < 0:
            line += text.count("\n", start, end)
            raise Refusal("{file}, row {row}: more text follows the JSON value.", file=name, row=line)
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise _invalid(name, text, start, line, error) from error
        except (ValueError, RecursionError) as error:
            raise Refusal(
                "{file}, row {row}: a JSON value is too long or too deeply nested.", file=name, row=line
            ) from error
        yield line, value


def _invalid(name: str, text: str, start: int, line: int, error: json.JSONDecodeError) -> Refusal:
    # The parser notices an unfinished line of JSON Lines only when it is on the next one.
    noticed_in = line + text.count("\n", start, error.pos)
    row = line if RECORD_ON_ONE_LINE.match(text, start) else noticed_in
    rest = text[error.pos : error.pos + 100].partition("\n")[0]
    if noticed_in > row or not rest.strip() or error.msg.startswith("Unterminated"):
        return Refusal("{file}, row {row}: the JSON stops before it is complete.", file=name, row=row)
    return Refusal(
        "{file}, row {row}: this is not valid JSON at “{text}” ({cause}).",
        file=name,
        row=row,
        text=excerpt(rest),
        cause=error.msg.removesuffix(" at"),
    )


def _array_in(document: object, wanted: Sequence[Column]) -> list[Any] | None:
    if isinstance(document, list):
        return document
    if isinstance(document, dict) and missing_columns(list(document), wanted):
        arrays = [value for value in document.values() if value and isinstance(value, list)]
        tables = [array for array in arrays if isinstance(array[0], dict)]
        if len(tables) == 1:
            return tables[0]
    return None


def _check_records(name: str, records: dict[int, Any], *, thoroughly: bool) -> None:
    for row, record in records.items():
        if not isinstance(record, dict):
            raise Refusal(
                "{file}, row {row}: each row must be a JSON object, with the column names as its keys.",
                file=name,
                row=row,
            )
        if thoroughly:
            _check_values(name, row, record)


def _check_values(name: str, row: int, record: dict[str, Any]) -> None:
    pending: list[Any] = [record]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            check_cell(name, row, value)
        elif isinstance(value, Refusal):
            raise Refusal("{file}, row {row}: {cause}", file=name, row=row, cause=value)
        elif isinstance(value, dict):
            pending += [*value, *value.values()]
        elif isinstance(value, list):
            pending += value


def _column(name: str, records: dict[int, Any], heading: str) -> list[str]:
    cells = []
    for row, record in records.items():
        value = record.get(heading)
        if type(value) is not str:
            if isinstance(value, list | dict):
                raise Refusal(
                    "{file}, row {row}: {column} holds a list or an object, where one value is needed.",
                    file=name,
                    row=row,
                    column=heading,
                )
            value = cell_text(value)
        if len(value) > limits.MAX_CELL_LENGTH:
            check_cell(name, row, value)
        cells.append(value)
    return cells
