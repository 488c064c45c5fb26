"""A text file of any size, gzipped or not, one line at a time."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from projects.errors import Refusal
from projects.tables import limits
from projects.tables.cells import UNSTORABLE, unstorable
from projects.tables.decoding import detect_encoding, undecodable

GZIP_SIGNATURE = b"\x1f\x8b"
TELLING_BYTES = 2**16
LINES_BETWEEN_REPORTS = 5000

Report = Callable[[float], None]
"""Is told what share of the file has been read."""


def unreported(share: float) -> None:
    """The `Report` of reading that nobody watches."""


def starts_with(path: Path, *signatures: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(8).startswith(signatures)


def read_lines(path: Path, name: str, report: Report = unreported) -> Iterator[str]:
    """Every line, blank ones too, with its line end."""
    size = path.stat().st_size
    limits.check_size(name, size)
    try:
        with path.open("rb") as stored:
            unpacked = gzip.GzipFile(fileobj=stored) if starts_with(path, GZIP_SIGNATURE) else stored
            encoding = detect_encoding(name, _sample(name, unpacked))
            unpacked.seek(0)
            with io.TextIOWrapper(unpacked, encoding, "surrogateescape", newline="") as text:
                for number, line in enumerate(_checked_lines(name, text), 1):
                    if not number % LINES_BETWEEN_REPORTS:
                        _check_packing(name, stored.tell(), unpacked.tell())
                        report(stored.tell() / size)
                    yield line
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise Refusal("{file} is a damaged or unfinished gzip file. Download it again.", file=name) from error


def _sample(name: str, file: io.BufferedIOBase) -> bytes:
    """Enough of the lines that are not ASCII to tell the encoding by, however late they come."""
    sample = b""
    while len(sample) < TELLING_BYTES and (chunk := file.read(limits.MEGABYTE)):
        if b"\0" in chunk:  # UTF-16 or binary
            return chunk if file.tell() == len(chunk) else sample
        chunk += file.readline(limits.MEGABYTE)
        _check_unpacked_size(name, file.tell())
        if not chunk.isascii():
            sample += b"".join(line for line in chunk.splitlines(keepends=True) if not line.isascii())
    return sample


def _checked_lines(name: str, text: io.TextIOWrapper) -> Iterator[str]:
    number = length = 0
    try:
        while line := text.readline(limits.MAX_LINE_LENGTH + 1):
            number += 1
            length += len(line)
            _check_unpacked_size(name, length)
            if len(line) > limits.MAX_LINE_LENGTH:
                raise Refusal(
                    "{file}, row {row}: the line is longer than {limit:,} characters.",
                    file=name,
                    row=number,
                    limit=limits.MAX_LINE_LENGTH,
                )
            if "\0" in line:
                raise unstorable(name, number, "\0")
            if not line.isascii() and UNSTORABLE.search(line):
                raise undecodable(name, number, text.encoding)
            yield line.removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise undecodable(name, number + 1, text.encoding) from error


def _check_packing(name: str, packed: int, unpacked: int) -> None:
    """Without this, a small file of blank lines would hold a worker for hours before it reached the size limit."""
    if unpacked > limits.MAX_PACKING * max(packed, 2**17):
        raise Refusal(
            "{file} unpacks to more than {limit} times its size, as no real text does.",
            file=name,
            limit=limits.MAX_PACKING,
        )


def _check_unpacked_size(name: str, size: int) -> None:
    if size > limits.MAX_STREAMED_BYTES:
        raise Refusal(
            "{file} unpacks to more than {limit:,} MB. Divide it into several files.",
            file=name,
            limit=limits.MAX_STREAMED_BYTES // limits.MEGABYTE,
        )
