import re
from itertools import islice

import chardet

from projects.errors import Refusal
from projects.tables.cells import unstorable

# Left unrestricted, detectors misread short Chinese and Western files.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "windows-1252"]

WORD_BEYOND_ASCII = re.compile(rb"(?<![0-\xff])[0-\x7f]*+[\x80-\xff][0-\xff]*+[\0-/]?")
"""No byte below that of the digit 0 is ever part of a longer character in UTF-8 or GB18030."""
WORDS_EXAMINED = 10_000


def decode(name: str, data: bytes) -> tuple[str, str]:
    """The text of a file and the name of its encoding."""
    encoding = detect_encoding(name, data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        row = _last_line_number(error.object[: error.start].decode(encoding, "replace"))
        raise undecodable(name, row, encoding) from error
    if "\0" in text:
        raise unstorable(name, _last_line_number(text[: text.index("\0")]), "\0")
    return text, encoding.lower()


def undecodable(name: str, row: int, encoding: str) -> Refusal:
    return Refusal(
        "{file}, row {row}: the text is not valid {encoding}. The file is cut short or mixes encodings.",
        file=name,
        row=row,
        encoding=encoding.upper(),
    )


def detect_encoding(name: str, data: bytes) -> str:
    detected = chardet.detect(_telling_part(data), include_encodings=ENCODINGS)
    encoding = detected["encoding"]
    if encoding is None:
        lines_before_nul = data.count(b"\n", 0, max(data.find(b"\0"), 0))
        if lines_before_nul and detected["mime_type"] == "application/octet-stream":
            raise unstorable(name, lines_before_nul + 1, "\0")
        raise Refusal(
            "{file} is not a table that can be read: it holds binary data or control characters. "
            "Save it as CSV (UTF-8), TSV, JSON, JSON Lines or xlsx.",
            file=name,
        )
    return encoding


def _telling_part(data: bytes) -> bytes:
    """Shown a few Chinese cells among much ASCII, chardet takes them for Western text. So it sees no ASCII words."""
    if b"\0" in data:  # UTF-16 or binary: neither can be cut into words
        return data
    if data.isascii():
        return b""
    return b"".join(word.group() for word in islice(WORD_BEYOND_ASCII.finditer(data), WORDS_EXAMINED))


def _last_line_number(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n") + 1
