"""What a cell says, as text and, where a field wants one, as a number."""

import datetime
import math
import re

from projects.errors import Refusal
from projects.tables import limits
from projects.text import fold

UNSTORABLE = re.compile("[\0\ud800-\udfff]")
"""PostgreSQL's text holds neither NUL nor half of a surrogate pair."""

NUMBER = re.compile(r"[+-]?([0-9]+([.,][0-9]*)?|\.[0-9]+)(e[+-]?[0-9]+)?")
MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")
EXCERPT_LENGTH = 40


def cell_text(value: object) -> str:
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case float():
            # Fifteen digits are what a spreadsheet shows; the rest is binary noise.
            return str(int(value)) if value.is_integer() and abs(value) <= 2**53 else f"{value:.15g}"
        case datetime.datetime() if value.time() == datetime.time():
            return value.date().isoformat()
        case _:
            return str(value)


def parse_number(text: str) -> float | None:
    """The number written, with a decimal point or comma. `1,250` could be either of two, so it is none."""
    text = fold(text).replace("\N{MINUS SIGN}", "-")
    if not NUMBER.fullmatch(text) or MAYBE_THOUSANDS.fullmatch(text):
        return None
    number = float(text.replace(",", "."))
    return number if math.isfinite(number) else None


def excerpt(text: str) -> str:
    """A cell, made short and printable for a message."""
    shown = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text[:EXCERPT_LENGTH])
    return shown + "…" if len(text) > EXCERPT_LENGTH else shown


def check_cell(name: str, row: int, text: str) -> None:
    if len(text) > limits.MAX_CELL_LENGTH:
        raise too_long(name, row)
    if found := UNSTORABLE.search(text):
        raise unstorable(name, row, found.group())


def too_long(name: str, row: int) -> Refusal:
    return Refusal(
        "{file}, row {row}: a cell is longer than {limit:,} characters.",
        file=name,
        row=row,
        limit=limits.MAX_CELL_LENGTH,
    )


def unstorable(name: str, row: int, character: str) -> Refusal:
    if character == "\0":
        return Refusal(
            "{file}, row {row}: there is a NUL character, which cannot be stored. Remove it.", file=name, row=row
        )
    return Refusal(
        "{file}, row {row}: {code} is half of a character (a lone surrogate), which cannot be stored. Remove it.",
        file=name,
        row=row,
        code=excerpt(character),
    )
