"""The applications' output tables."""

from typing import Any

import pandas as pd

from projects.tables.writing import jsonl_bytes, xlsx_bytes


def cells_of(rows: pd.DataFrame) -> list[list[Any]]:
    return [list(row) for row in zip(*(rows[column].tolist() for column in rows), strict=True)]


def table_bytes(rows: pd.DataFrame, suffix: str) -> bytes:
    """A workbook for `.xlsx`, JSON Lines for `.jsonl`, and otherwise CSV."""
    if suffix.lower() == ".xlsx":
        return xlsx_bytes({"results": [list(rows.columns), *cells_of(rows)]})
    if suffix.lower() == ".jsonl":
        return jsonl_bytes(dict(zip(rows.columns, row, strict=True)) for row in cells_of(rows))
    return rows.to_csv(index=False, lineterminator="\r\n").encode()
