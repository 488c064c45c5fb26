"""Encoded text on disk. SQLite's transactions make it safe to share between processes, and to kill."""

import hashlib
import sqlite3
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from projects.errors import Refusal

LOCK_TIMEOUT_SECONDS = 120


class FeatureCache:
    def __init__(self, folder: Path, identity: str) -> None:
        """`identity` names everything but the text that the stored values depend on."""
        self.path = folder / f"features-{hashlib.sha256(identity.encode()).hexdigest()[:24]}.sqlite3"

    def fill(
        self,
        texts: Iterable[str],
        encode: Callable[[list[str]], Generator[dict[str, bytes]]],
        report: Callable[[float], None],
    ) -> dict[str, bytes]:
        """The value of every text. `encode` gives the missing ones in batches, and each batch is saved as it comes."""
        distinct = dict.fromkeys(texts)
        values = self.read(distinct)
        if missing := [text for text in distinct if text not in values]:
            with closing(encode(missing)) as batches:
                for batch in batches:
                    self.write(batch)
                    values |= batch
                    report(1 - (len(distinct) - len(values)) / len(missing))
        report(1)
        return values

    def read(self, texts: Iterable[str]) -> dict[str, bytes]:
        """The values of those texts that have one."""
        with self.transaction() as database:
            query = "SELECT value FROM features WHERE text = ?"
            return {text: row[0] for text in texts if (row := database.execute(query, [text]).fetchone())}

    def write(self, values: Mapping[str, bytes]) -> None:
        with self.transaction() as database:
            database.executemany("INSERT OR IGNORE INTO features VALUES (?, ?)", values.items())

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=LOCK_TIMEOUT_SECONDS)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS features (text TEXT PRIMARY KEY, value BLOB NOT NULL)")
                yield database
        except (OSError, sqlite3.Error) as error:
            raise Refusal(
                "The feature cache {path} cannot be used: {cause}. Check that its disk has room and can be written to. "
                "If the file is damaged, delete it: it is rebuilt.",
                path=self.path,
                cause=str(error),
            ) from error
