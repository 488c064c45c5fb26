"""Data files hold text verbatim. Workbooks hold it as text cells, so that nothing runs as a formula."""

import io
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

import xlsxwriter

from projects.errors import Refusal

SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
SHEET_CELL_LENGTH = 32_767
SHEET_NAME_LENGTH = 31

# JSON allows these raw, but `str.splitlines` and some editors end a line at them.
UNICODE_LINE_ENDS = re.compile("[\x85\u2028\u2029]")


def jsonl_bytes(rows: Iterable[Mapping[str, Any]]) -> bytes:
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
    text = "".join(encode(dict(row)) + "\n" for row in rows)
    return UNICODE_LINE_ENDS.sub(lambda found: f"\\u{ord(found.group()):04x}", text).encode()


def xlsx_bytes(sheets: Mapping[str, Iterable[Sequence[object]]]) -> bytes:
    """Rows past Excel's limit continue on a sheet `NAME (2)`, which repeats the first row."""
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"constant_memory": True, "use_zip64": True}) as workbook:
        for title, rows in sheets.items():
            sheet, part, position = workbook.add_worksheet(_sheet_name(title)), 1, 0
            first_row: Sequence[object] = ()
            for number, row in enumerate(rows, 1):
                _check_fits(title, number, row)
                if number == 1:
                    first_row = row
                if position == SHEET_ROWS:
                    part += 1
                    sheet, position = workbook.add_worksheet(_sheet_name(title, f" ({part})")), 1
                    _write_row(sheet, 0, first_row)
                _write_row(sheet, position, row)
                position += 1
    return output.getvalue()


def _sheet_name(title: str, suffix: str = "") -> str:
    return re.sub(r"[\[\]:*?/\\']", " ", title)[: SHEET_NAME_LENGTH - len(suffix)] + suffix


def _check_fits(title: str, number: int, row: Sequence[object]) -> None:
    if len(row) > SHEET_COLUMNS or any(isinstance(value, str) and len(value) > SHEET_CELL_LENGTH for value in row):
        raise Refusal(
            "Row {row} of the sheet “{sheet}” is too large for a workbook. Download the data file instead.",
            row=number,
            sheet=title,
        )


def _write_row(sheet: Any, position: int, row: Sequence[object]) -> None:
    for column, value in enumerate(row):
        if isinstance(value, bool):
            sheet.write_boolean(position, column, value)
        elif isinstance(value, Real | Decimal):
            if math.isfinite(value):
                sheet.write_number(position, column, value)
        elif isinstance(value, str) and value.startswith("<r>") and value.endswith("</r>"):
            # XlsxWriter would copy this into the sheet as its own markup for rich text.
            sheet.write_rich_string(position, column, value[0], value[1], value[2:])
        elif value is not None:
            sheet.write_string(position, column, str(value))
