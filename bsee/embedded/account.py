"""The system account that PostgreSQL runs as, which cannot be root."""

import os
import pwd
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from projects.errors import Refusal


@dataclass(frozen=True)
class Account:
    uid: int
    gid: int

    @classmethod
    def for_cluster(cls, cluster: Path) -> "Account":
        if os.geteuid() != 0:
            return cls(os.geteuid(), os.getegid())
        if cluster.exists() and (status := cluster.stat()).st_uid != 0:
            return cls(status.st_uid, status.st_gid)
        for name in ("postgres", "nobody"):
            try:
                entry = pwd.getpwnam(name)
            except KeyError:
                continue
            return cls(entry.pw_uid, entry.pw_gid)
        raise Refusal("PostgreSQL does not run as root, and this machine has no user 'postgres' or 'nobody'.")

    @property
    def is_another(self) -> bool:
        return self.uid != os.geteuid()

    def own_folder(self, path: Path) -> None:
        """Make a folder that only this account can enter, or take over one that root copied into place."""
        path.mkdir(mode=0o700, exist_ok=True)
        owner = path.lstat().st_uid
        if owner not in (self.uid, os.geteuid()):
            raise Refusal("{path} belongs to another user, so the database cannot use it.", path=path)
        if owner != self.uid:
            for entry in [*path.rglob("*"), path]:
                os.chown(entry, self.uid, self.gid, follow_symlinks=False)
        path.chmod(0o700)

    def start(
        self, command: Sequence[str | Path], *, output: IO[bytes] | int, keep: Sequence[int] = ()
    ) -> subprocess.Popen[bytes]:
        """Start a program in a session of its own, out of reach of the terminal's Ctrl-C and of PG* variables."""
        return subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.STDOUT,
            cwd="/",
            env={"PATH": os.defpath, "LC_ALL": "C"},
            pass_fds=keep,
            start_new_session=True,
            user=self.uid if self.is_another else None,
            group=self.gid if self.is_another else None,
            extra_groups=[] if self.is_another else None,
        )
