"""A table as JSON Lines, CSV or Parquet. Text is verbatim in all three."""

import csv
import io
from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

from projects.tables.writing import jsonl_bytes


class ColumnType(NamedTuple):
    arrow: str
    """Also Hugging Face's name for it."""
    croissant: str


class Format(NamedTuple):
    media_type: str
    write: Callable[[pd.DataFrame], bytes]


TEXT = ColumnType("string", "sc:Text")
TYPES = {
    "f": ColumnType("float64", "sc:Float"),
    "i": ColumnType("int64", "sc:Integer"),
    "b": ColumnType("bool", "sc:Boolean"),
}


def column_types(table: pd.DataFrame) -> dict[str, ColumnType]:
    return {column: TYPES.get(table[column].dtype.kind, TEXT) for column in table.columns}


def _columns(table: pd.DataFrame) -> list[list[Any]]:
    return [values.astype(object).where(values.notna(), None).tolist() for _, values in table.items()]


def _jsonl(table: pd.DataFrame) -> bytes:
    names = table.columns.tolist()
    return jsonl_bytes(dict(zip(names, row, strict=True)) for row in zip(*_columns(table), strict=True))


def _csv(table: pd.DataFrame) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([table.columns, *zip(*_columns(table), strict=True)])
    return text.getvalue().encode()


def _parquet(table: pd.DataFrame) -> bytes:
    # Not pyarrow: merely installing it changes how pandas stores text, and slows every start.
    from arro3.core import Array, DataType, Table
    from arro3.io import write_parquet

    columns: dict[str, Any] = {
        name: Array(values, getattr(DataType, types.arrow)())
        for (name, types), values in zip(column_types(table).items(), _columns(table), strict=True)
    }
    output = io.BytesIO()
    write_parquet(Table.from_pydict(columns), output, compression="snappy")
    return output.getvalue()


FORMATS = {
    "jsonl": Format("application/jsonlines", _jsonl),
    "csv": Format("text/csv", _csv),
    "parquet": Format("application/x-parquet", _parquet),
}
