import hashlib
import io
import zipfile
from collections.abc import Mapping
from typing import IO


def checksums(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The files and their `SHA256SUMS`. Entries carry no date, so the same files give the same archive."""
    sums = "".join(f"{digest}  {name}\n" for name, digest in checksums(files).items())
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, content in {**files, "SHA256SUMS": sums.encode()}.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return output.getvalue()


def unzipped(file: IO[bytes]) -> dict[str, bytes]:
    """The inverse of `zipped`."""
    with file, zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name != "SHA256SUMS"}
