"""One log file for each service, in the home's `logs` folder."""

import os
import shutil
from pathlib import Path

from bsee.home import folder

LARGEST = 10_000_000  # bytes


class Log:
    def __init__(self, name: str) -> None:
        self.path: Path = folder("logs") / f"{name}.log"
        self.path.touch()
        self._start = 0

    def begin(self) -> None:
        """What is written from now on belongs to a new start."""
        self.rotate()
        self._start = self.path.stat().st_size

    def rotate(self) -> None:
        # Copied and truncated, not renamed: the writer keeps the file open.
        if self.path.exists() and self.path.stat().st_size > LARGEST:
            shutil.copyfile(self.path, self.path.with_suffix(".log.1"))
            os.truncate(self.path, 0)
            self._start = 0

    def last_words(self, lines: int = 12) -> str:
        text = self.path.read_bytes()[self._start :].decode(errors="replace")
        return "\n".join([*text.strip().splitlines()[-lines:], f"(from {self.path})"])
