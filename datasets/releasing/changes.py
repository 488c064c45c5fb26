"""What changed between two releases, and the version number that follows from it. No Django here.

Versions are semantic, as the Croissant specification recommends: MAJOR where a record is edited, removed, moved or
added to a split; MINOR for additions that leave the old data as it was; PATCH for the same data packed differently.
"""

import json
from collections.abc import Mapping
from typing import Any

from datasets.splitting.split import SPLITS

PATCH, MINOR, MAJOR = "patch", "minor", "major"
FIRST_VERSION = "1.0.0"
EXAMPLES = 25
TRIPLE = ("triple_id", "subject", "predicate", "object")

Files = Mapping[str, bytes]


def compare_files(old: Files, new: Files, *, split_afresh: bool = False) -> dict[str, Any]:
    """`level` is None only if every file is the same."""
    before, after = _records(old, new), _records(new, old)
    both = sorted(before.keys() & after.keys())
    triples = {
        "added": sorted(after.keys() - before.keys()),
        "removed": sorted(before.keys() - after.keys()),
        "moved": [key for key in both if before[key]["split"] != after[key]["split"]],
        "relabelled": [key for key in both if any(_differences(before[key], after[key]))],
    }
    files = {
        "added": sorted(new.keys() - old.keys()),
        "removed": sorted(old.keys() - new.keys()),
        "changed": sorted(name for name in old.keys() & new.keys() if old[name] != new[name]),
    }
    return {
        "level": MAJOR if split_afresh or any(triples.values()) else _level(old, new, files),
        "split_afresh": split_afresh,
        "counts": {change: len(keys) for change, keys in triples.items()},
        "examples": {
            change: [_example(before.get(key), after.get(key)) for key in keys[:EXAMPLES]]
            for change, keys in triples.items()
        },
        "files": files,
    }


def next_version(version: str, level: str) -> str:
    major, minor, patch = version_numbers(version)
    return {MAJOR: f"{major + 1}.0.0", MINOR: f"{major}.{minor + 1}.0", PATCH: f"{major}.{minor}.{patch + 1}"}[level]


def version_numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))


def _records(files: Files, other: Files) -> dict[str, dict[str, Any]]:
    """By id, the triples whose line the other release's file lacks. The rest have not changed, and are not parsed."""
    records = {}
    for split in SPLITS:
        name = "train_original.jsonl" if split == "train" and "train_original.jsonl" in files else f"{split}.jsonl"
        for line in _lines(files, name) - _lines(other, name):
            record = json.loads(line)
            records[record["triple_id"]] = record | {"split": split}
    return records


def _lines(files: Files, name: str) -> set[bytes]:
    return set(files.get(name, b"").splitlines())


def _differences(before: dict[str, Any], after: dict[str, Any]) -> list[str]:
    return [key for key in before if key in after and key != "split" and before[key] != after[key]]


def _example(before: dict[str, Any] | None, after: dict[str, Any] | None) -> dict[str, Any]:
    shown = after or before or {}
    return {key: shown[key] for key in TRIPLE} | {"before": _state(before), "after": _state(after)}


def _state(record: dict[str, Any] | None) -> dict[str, Any] | None:
    return record and {key: value for key, value in record.items() if key not in TRIPLE and value is not None}


def _level(old: Files, new: Files, files: dict[str, list[str]]) -> str | None:
    """For releases whose splits are the same."""
    touched = [name for names in files.values() for name in names]
    data = [name for name in touched if name.endswith(".jsonl") or name == "predicates.json"]
    if any(_lines(old, name) - _lines(new, name) for name in data):
        return MAJOR
    return MINOR if data else PATCH if touched else None
