"""Spreadsheet workbooks. The table is on the one visible sheet that has the required columns."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from projects.errors import Refusal
from projects.tables import limits
from projects.tables.cells import cell_text, check_cell
from projects.tables.grid import Header, Row, data_rows, grid_table, likeliest_header, locate_columns
from projects.tables.headings import Column
from projects.tables.table import EmptyTable, Layout, Table

ZIP_SIGNATURE = b"PK\x03\x04"
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


class ErrorText(str):
    """The text of a cell whose formula failed, such as `#N/A`."""


@dataclass(frozen=True)
class Candidate:
    sheet: CalamineSheet
    header: Header


def read_workbook(name: str, data: bytes, wanted: Sequence[Column]) -> Table:
    try:
        if data.startswith(ZIP_SIGNATURE):
            _check_unpacked_size(name, data)
        chosen = _choose_sheet(name, CalamineWorkbook.from_filelike(io.BytesIO(data)), wanted)
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError) as error:
        raise Refusal(
            "{file} cannot be opened as a workbook ({cause}). If it has a password or another format, "
            "save it as plain xlsx or CSV.",
            file=name,
            cause=str(error),
        ) from error
    sheet, header = chosen.sheet, chosen.header
    positions = locate_columns(name, header, wanted)
    _check_extent(name, sheet)
    rows = data_rows(name, header, (row for row in _rows(sheet) if row[0] > header.row))
    _check_cells(name, header, rows, positions)
    _repeat_merged_cells(sheet, rows)
    layout = Layout("xlsx" if data.startswith(ZIP_SIGNATURE) else "xls", sheet=sheet.name, header_row=header.row)
    return grid_table(name, layout, header, positions, rows)


def _check_unpacked_size(name: str, data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.MAX_UNPACKED_BYTES:
            raise Refusal(
                "{file} unpacks to more than {limit:,} MB. Save the sheet as CSV, or divide it.",
                file=name,
                limit=limits.MAX_UNPACKED_BYTES // limits.MEGABYTE,
            )


def _check_extent(name: str, sheet: CalamineSheet) -> None:
    if sheet.height * sheet.width > limits.MAX_SHEET_CELLS:
        raise Refusal(
            "{file}: the sheet “{sheet}” spans more than {limit:,} cells. Delete what lies outside the table.",
            file=name,
            sheet=sheet.name,
            limit=limits.MAX_SHEET_CELLS,
        )


def _choose_sheet(name: str, workbook: CalamineWorkbook, wanted: Sequence[Column]) -> Candidate:
    sheets = (
        workbook.get_sheet_by_name(about.name, load_merged_cells=True)
        for about in workbook.sheets_metadata
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
    )
    candidates = [Candidate(sheet, header) for sheet in sheets if (header := likeliest_header(_rows(sheet), wanted))]
    if not candidates:
        raise EmptyTable.named(name)
    tables = [each for each in candidates if not each.header.missing and _last_row(each.sheet) > each.header.row]
    if len(tables) > 1:
        raise Refusal(
            "{file}: the sheets “{first}” and “{second}” both have the columns. "
            "Put the rows on one sheet, or hide the sheets that should not be read.",
            file=name,
            first=tables[0].sheet.name,
            second=tables[1].sheet.name,
        )
    return tables[0] if tables else min(candidates, key=lambda each: each.header.misfit)


def _last_row(sheet: CalamineSheet) -> int:
    return sheet.end[0] + 1 if sheet.end else 0


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    """Rows are numbered from the top of the sheet, but their cells begin at its first used column."""
    if sheet.start is None:
        return
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for number, values in enumerate(rows, 1):
        yield number, [ErrorText(value.value) if isinstance(value, CellError) else cell_text(value) for value in values]


def _check_cells(name: str, header: Header, rows: list[Row], positions: dict[str, int]) -> None:
    for number, cells in [(header.row, header.cells), *rows]:
        for cell in cells:
            check_cell(name, number, cell)
        for position in positions.values():
            if isinstance(cells[position], ErrorText):
                raise Refusal(
                    "{file}, row {row}: {column} holds the spreadsheet error {value}.",
                    file=name,
                    row=number,
                    column=header.cells[position],
                    value=cells[position],
                )


def _repeat_merged_cells(sheet: CalamineSheet, rows: list[Row]) -> None:
    """A cell merged down several rows is stored in the first alone, but is read as part of each."""
    by_number = dict(rows)
    first_column = sheet.start[1] if sheet.start else 0
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        source, position = by_number.get(top + 1), left - first_column
        if source and 0 <= position < len(source):
            for number in range(top + 2, min(bottom + 1, rows[-1][0]) + 1):
                if number in by_number:
                    by_number[number][position] = source[position]
