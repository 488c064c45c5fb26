"""The real triples of OpenBG-CSK, from the folder that BSEE_SHARED_DATA names."""

import json
import os
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

from projects.text import fold

FIELDS = ("subject", "predicate", "object")


def real_lines(name: str, count: int | None = None) -> bytes:
    path = Path(os.environ.get("BSEE_SHARED_DATA", ""), "bsee", name)
    if not path.is_file():
        raise SystemExit(f"Set BSEE_SHARED_DATA to the folder that holds bsee/{name}.")
    return b"".join(path.read_bytes().splitlines(keepends=True)[:count])


def distinct_triples(jsonl: bytes, count: int) -> bytes:
    """`count` triples with no label, going round the file. An import merges repeats, so their subjects get a number."""
    seen: Counter[tuple[str, ...]] = Counter()
    lines = []
    for number, row in enumerate(islice(cycle(map(json.loads, jsonl.splitlines())), count)):
        triple = {field: row[field] for field in FIELDS}
        key = tuple(map(fold, triple.values()))
        seen[key] += 1
        if seen[key] > 1:
            triple["subject"] += f" #{seen[key]}"
        lines.append(json.dumps({"triple_id": f"item-{number}", **triple}, ensure_ascii=False))
    return "\n".join(lines).encode()
