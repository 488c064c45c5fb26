import re
from collections.abc import Sequence
from pathlib import Path, PurePath

from projects.errors import Refusal
from projects.tables import limits
from projects.tables.decoding import decode
from projects.tables.delimited import read_delimited
from projects.tables.headings import Column
from projects.tables.json_records import JSON_START, read_json
from projects.tables.table import Table
from projects.tables.workbook import OLE_SIGNATURE, ZIP_SIGNATURE, read_workbook

JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
OPENING_FENCE = re.compile(r"\A\s*```\w*(?=[\r\n])")


def read_table(path: Path, wanted: Sequence[Column], *, name: str | None = None) -> Table:
    """Read the wanted columns of a CSV, TSV, JSON, JSON Lines or xlsx file, as text.

    `name` is what the user calls the file. Its content decides the format before its suffix does.
    """
    name = name or path.name
    data = _read_bytes(path, name)
    if data.startswith((ZIP_SIGNATURE, OLE_SIGNATURE)):
        return read_workbook(name, data, wanted)
    text, encoding = decode(name, data)
    text = _without_code_fence(text)
    if JSON_START.match(text) or PurePath(name).suffix.lower() in JSON_SUFFIXES:
        return read_json(name, text, encoding, wanted)
    return read_delimited(name, text, encoding, wanted)


def _without_code_fence(text: str) -> str:
    """Text pasted from a chat or a README comes between two lines of backticks. The rows keep their numbers."""
    fence = OPENING_FENCE.match(text)
    if fence and text.rstrip().endswith("```"):
        return fence.group().partition("`")[0] + text[fence.end() :].rstrip().removesuffix("```")
    return text


def _read_bytes(path: Path, name: str) -> bytes:
    try:
        limits.check_size(name, path.stat().st_size)
        with path.open("rb") as file:
            data = file.read(limits.MAX_BYTES + 1)
    except OSError as error:
        raise Refusal("{file} cannot be read: {cause}.", file=name, cause=error.strerror) from error
    limits.check_size(name, len(data))  # A pipe has no size until it is read.
    return data
