"""Checks on what a server gives out, made from the exported files alone."""

import hashlib
import io
import json
import zipfile
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import combinations

from benchmarks.crowd import Answer
from projects.text import fold

SPLITS = ("train", "dev", "test")
Rows = list[dict[str, str]]


def judgments_by_item(exported: Rows) -> Counter[str]:
    return Counter(row["item"] for row in exported if row["question"] == "salience")


def lost(acknowledged: Iterable[Answer], exported: Rows) -> int:
    """The acknowledged judgments of which an answer is missing or different."""
    stored = {(row["item"], row["worker"], row["question"], row["label"]) for row in exported}
    return sum(
        any((each.item, each.worker, *answer) not in stored for answer in each.answers.items()) for each in acknowledged
    )


def judgment_checks(acknowledged: list[Answer], exported: Rows, overlap: int) -> dict[str, bool]:
    # The export leaves out surplus answers, so an item that was handed out too often shows only in the replies.
    counts = judgments_by_item(exported) | Counter(each.item for each in acknowledged)
    return {
        "every_acknowledged_judgment_is_stored": bool(acknowledged) and not lost(acknowledged, exported),
        "no_item_exceeds_its_overlap": all(count <= overlap for count in counts.values()),
    }


def unzipped(archive: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def checksums_hold(files: Mapping[str, bytes]) -> bool:
    listed = {name: digest for digest, name in map(str.split, files["SHA256SUMS"].decode().splitlines())}
    return listed == {name: hashlib.sha256(files[name]).hexdigest() for name in files.keys() - {"SHA256SUMS"}}


def splits_of(files: Mapping[str, bytes]) -> dict[str, Rows]:
    return {name: [json.loads(line) for line in files[f"{name}.jsonl"].splitlines()] for name in SPLITS}


def concepts_of(rows: Rows) -> set[str]:
    return {fold(row[side]) for row in rows for side in ("subject", "object")}


def concept_disjoint(*releases: Mapping[str, Rows]) -> bool:
    """No concept is in two splits, within one release or from one to another. An empty split fails."""
    concepts = [concepts_of([row for release in releases for row in release[name]]) for name in SPLITS]
    return all(concepts) and all(first.isdisjoint(second) for first, second in combinations(concepts, 2))
