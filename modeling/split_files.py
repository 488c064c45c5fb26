"""A folder of splits, as a release or `bsee split` writes it, read for training."""

import json
from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pandas as pd

from annotation.item_files import ALIASES, TARGET_ALIASES, read_items
from annotation.kinds import PLAUSIBILITY, SALIENCE, Kind
from annotation.phrasing import Phrasing
from projects.errors import Refusal
from projects.tables.headings import Column
from projects.tables.reading import read_table
from projects.tables.table import EmptyTable
from projects.text import fold

TARGET = next(question for question in SALIENCE.questions if question.key == SALIENCE.target)
FACTORS = ["sufficiency", "necessity"]


def kind_of(path: Path) -> Kind:
    """Salience, unless the file has a column for plausibility and none for salience."""
    columns = [Column(kind.target, ALIASES[kind.target], required=False) for kind in (SALIENCE, PLAUSIBILITY)]
    table = read_table(path, [*columns, Column("label", TARGET_ALIASES, required=False)])
    found = table.understood["columns"].keys() & {SALIENCE.target, PLAUSIBILITY.target}
    return PLAUSIBILITY if found == {PLAUSIBILITY.target} else SALIENCE


def read_triples(path: Path) -> pd.DataFrame:
    """Label columns are not read, so nothing in them can be a reason to refuse."""
    return read_items(path, replace(SALIENCE, questions=())).frame


def read_labelled(path: Path, kind: Kind = SALIENCE) -> pd.DataFrame:
    """Triples with a `label` of 0 or 1."""
    target = kind.question(kind.target)
    triples = read_items(path, replace(kind, questions=(target,)), required=[target.key]).frame
    return triples.assign(label=triples[target.key].map(target.scores).astype(int))


def read_original(folder: Path) -> pd.DataFrame:
    """The paper's original training set: as `read_labelled`, with `FACTORS` as numbers, NaN where a row has none.

    A release has it in a file of its own.
    """
    original = folder / "train_original.jsonl"
    triples = read_items(
        original if original.exists() else folder / "train.jsonl", SALIENCE, required=[TARGET.key]
    ).frame
    scores = {question.key: triples[question.key].map(question.scores).astype(float) for question in SALIENCE.questions}
    return triples.assign(label=scores[TARGET.key].astype(int), **{factor: scores[factor] for factor in FACTORS})


def read_dev(path: Path) -> pd.DataFrame:
    """As `read_labelled`, but a small dataset's dev may be empty."""
    try:
        return read_labelled(path)
    except EmptyTable:
        return pd.DataFrame(columns=[*SALIENCE.fields, "label"])


def read_phrasings(path: Path) -> dict[str, Phrasing]:
    """By folded predicate, and empty if there is no such file."""
    try:
        entries = json.loads(path.read_bytes())
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise Refusal("{file} is not valid JSON: {cause}.", file=path.name, cause=str(error)) from error
    if not isinstance(entries, dict):
        raise Refusal("{file} must hold one JSON object, with the predicates as its keys.", file=path.name)
    phrasings = {}
    for predicate, entry in entries.items():
        fields = entry if isinstance(entry, dict) else {}
        template, side = fields.get("template"), fields.get("concept_side", "subject")
        names_both = isinstance(template, str) and "{subject}" in template and "{object}" in template
        if not names_both or side not in SALIENCE.concept_fields:
            raise Refusal(
                "{file}: “{predicate}” needs a template that holds {slots}, and a concept_side of subject or object.",
                file=path.name,
                predicate=predicate,
                slots="{subject}, {object}",
            )
        phrasings[fold(predicate)] = Phrasing(str(template), side)
    return phrasings


def shared_concepts(splits: Mapping[str, pd.DataFrame]) -> dict[tuple[str, str], list[str]]:
    """For each pair of splits, the folded concepts that both hold."""
    concepts = {
        name: {fold(text) for field in SALIENCE.concept_fields for text in triples[field]}
        for name, triples in splits.items()
    }
    return {(first, second): sorted(concepts[first] & concepts[second]) for first, second in combinations(splits, 2)}
