"""PostgreSQL's programs: the machine's if it has any, otherwise conda-forge's."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock

from bsee.embedded.account import Account
from projects.errors import Refusal

OLDEST_MAJOR = 14  # the oldest that Django 5.2 supports
DOWNLOADED_MAJOR = 17
PACKAGED_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "usr/libexec/postgresql*",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
)


def find(account: Account, major: int | None) -> Path:
    """The folder with `postgres` and `initdb` of that major version, or of the newest one at hand."""
    found = {version: folder for folder in _candidates() if (version := _major_of(folder, account)) >= OLDEST_MAJOR}
    wanted = major or max(found, default=DOWNLOADED_MAJOR)
    if wanted in found:
        return found[wanted]
    folder = _downloaded(wanted)
    if _major_of(folder, account) != wanted:
        raise Refusal(
            "The PostgreSQL in {folder} does not run on this machine. Install PostgreSQL {major}, or set DATABASE_URL.",
            folder=folder,
            major=wanted,
        )
    return folder


def _candidates() -> Iterator[Path]:
    for pattern in PACKAGED_FOLDERS:
        yield from Path("/").glob(pattern)
    if initdb := shutil.which("initdb"):
        yield Path(initdb).resolve().parent


def _major_of(folder: Path, account: Account) -> int:
    """0 if the folder holds only the client, or the account cannot run what it holds."""
    try:
        answer, _ = account.start([folder / "postgres", "--version"], output=subprocess.PIPE).communicate()
    except OSError:
        return 0
    version = re.match(rb"postgres \(PostgreSQL\) (\d+)", answer)
    return int(version[1]) if version and (folder / "initdb").exists() else 0


def _downloads() -> Path:
    # Root's own cache is closed to the account that runs the programs.
    if os.geteuid() == 0:
        return Path("/var/cache/bsee")
    return Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "bsee").expanduser()


def _downloaded(major: int) -> Path:
    prefix = _downloads() / f"postgresql-{major}"
    umask = os.umask(0o022)
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(prefix.with_suffix(".lock")):
            if not (prefix / "complete").exists():
                print(f"Downloading PostgreSQL {major} from conda-forge ...", file=sys.stderr)
                shutil.rmtree(prefix, ignore_errors=True)
                _install(major, prefix)
                (prefix / "complete").touch()
    finally:
        os.umask(umask)
    return prefix / "bin"


def _install(major: int, prefix: Path) -> None:
    # In a process of its own, so that rattler's threads and memory do not stay in the server.
    command = [sys.executable, "-P", str(Path(__file__).with_name("conda.py")), f"postgresql {major}.*", str(prefix)]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        raise Refusal(
            "PostgreSQL {major} could not be downloaded: {cause}\n"
            "Install it with your system's package manager, or set DATABASE_URL.",
            major=major,
            cause=result.stderr.strip(),
        )
