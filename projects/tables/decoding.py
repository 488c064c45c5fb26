import chardet

from projects.errors import Refusal
from projects.tables.cells import unstorable

# Left unrestricted, detectors misread short Chinese and Western files.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "windows-1252"]


def decode(name: str, data: bytes) -> tuple[str, str]:
    """The text of a file and the name of its encoding."""
    encoding = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) or 1)["encoding"]
    if encoding is None:
        raise Refusal(
            "{file} is not a table that can be read: it holds binary data or NUL characters. "
            "Save it as CSV (UTF-8), TSV, JSON, JSON Lines or xlsx.",
            file=name,
        )
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise Refusal(
            "{file}, row {row}: the text is not valid {encoding}. The file is cut short or damaged.",
            file=name,
            row=last_line_number(error.object[: error.start].decode(encoding, "replace")),
            encoding=encoding.upper(),
        ) from error
    if "\0" in text:
        raise unstorable(name, last_line_number(text[: text.index("\0")]), "\0")
    return text, encoding.lower()


def last_line_number(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n") + 1
