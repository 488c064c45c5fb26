"""How much a user's file may hold."""

from projects.errors import Refusal

MEGABYTE = 1024 * 1024

MAX_BYTES = 200 * MEGABYTE
MAX_ROWS = 2_000_000
SPARE_LINES = 1_000
"""Allowed beyond `MAX_ROWS`, for titles, blank lines and line breaks in cells."""
MAX_COLUMNS = 1_000
MAX_UNPACKED_BYTES = 1024 * MEGABYTE
MAX_STREAMED_BYTES = 8192 * MEGABYTE
"""What a gzip file may unpack to. It is read line by line."""
MAX_PACKING = 100
MAX_LINE_LENGTH = 1_000_000
MAX_SHEET_CELLS = 30_000_000
MAX_CELL_LENGTH = 100_000


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(
            "{file} is larger than the limit of {limit} MB. Divide it into several files.",
            file=name,
            limit=MAX_BYTES // MEGABYTE,
        )


def check_row_count(name: str, rows: int) -> None:
    if rows > MAX_ROWS:
        raise Refusal("{file} has more than {limit:,} rows. Divide it into several files.", file=name, limit=MAX_ROWS)


def check_line_count(name: str, text: str) -> None:
    """The row limit for a format with a row to a line, applied before the time and memory of parsing are spent."""
    check_row_count(name, max(text.count("\n"), text.count("\r")) - SPARE_LINES)


def check_column_count(name: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise Refusal(
            "{file} has more than {limit:,} columns. Remove those that are not needed.", file=name, limit=MAX_COLUMNS
        )
