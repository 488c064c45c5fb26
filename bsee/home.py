"""Where a site keeps its data. No Django here: the settings are built from it."""

import hashlib
import os
import secrets
import tempfile
from pathlib import Path
from urllib.parse import quote

from bsee import ROOT

__all__ = ["ROOT", "database_url", "file_store", "folder", "home", "keep_secret_key", "secret_key", "socket_folder"]

DATABASE_NAME = DATABASE_USER = "bsee"
DATABASE_PORT = 5432  # only a part of the socket's name: nothing listens on TCP
LONGEST_SOCKET_FOLDER = 85  # bytes; a whole socket path may have 103 on macOS


def home() -> Path:
    """The folder named by BSEE_HOME, or the user's data folder. It is made, private, if it is missing."""
    data_home = os.environ.get("XDG_DATA_HOME") or "~/.local/share"
    path = Path(os.environ.get("BSEE_HOME") or Path(data_home, "bsee")).expanduser().resolve()
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def folder(name: str) -> Path:
    """A private folder in the home."""
    path = home() / name
    path.mkdir(mode=0o700, exist_ok=True)
    return path


def secret_key() -> str:
    path = home() / "secret_key"
    if not path.exists():
        from filelock import FileLock

        with FileLock(folder("run") / "secret_key.lock"):
            if not path.exists():
                _write_privately(path, secrets.token_urlsafe(50))
    return path.read_text().strip()


def keep_secret_key(key: str) -> None:
    _write_privately(home() / "secret_key", key)


def file_store() -> str:
    """An `s3://` URL, or the whole path of a folder."""
    named = os.environ.get("BSEE_FILES") or str(home() / "files")
    return named if named.startswith("s3://") else str(Path(named).expanduser().resolve())


def database_url() -> str:
    """DATABASE_URL, or the address that the embedded cluster has when it runs."""
    return os.environ.get("DATABASE_URL") or (
        f"postgresql://{DATABASE_USER}@/{DATABASE_NAME}?host={quote(str(socket_folder()))}&port={DATABASE_PORT}"
    )


def socket_folder() -> Path:
    """The embedded cluster's own folder, unless that is too long for a socket or libpq would split it at a comma."""
    beside_data = home() / "postgres"
    encoded = os.fsencode(beside_data)
    if len(encoded) <= LONGEST_SOCKET_FOLDER and b"," not in encoded:
        return beside_data
    # Not TMPDIR, which may be as long, and may differ between a server and a command beside it.
    return Path("/tmp", f"bsee-{hashlib.sha256(encoded).hexdigest()[:16]}")


def _write_privately(path: Path, text: str) -> None:
    """Readers see the whole text or no file, also after a power cut."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
        draft.write(text)
        draft.flush()
        os.fsync(draft.fileno())
    Path(draft.name).replace(path)
