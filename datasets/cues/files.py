"""A user's file of labelled triples."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from annotation.item_files import read_items
from annotation.kinds import PLAUSIBILITY, SALIENCE
from projects.errors import Refusal
from projects.text import fold

LABEL_QUESTIONS = (SALIENCE.question(SALIENCE.target), PLAUSIBILITY.question(PLAUSIBILITY.target))
TRIPLES = replace(SALIENCE, questions=LABEL_QUESTIONS)
MOST_LABELS = 20


def read_labelled_triples(path: Path) -> tuple[pd.DataFrame, int]:
    """The rows that have a `label`, in the file's first spelling of it, and the number of those that have none."""
    items = read_items(path, TRIPLES, any_labels=True)
    for question in LABEL_QUESTIONS:
        keys = [fold(key) for key in items.frame[question.key].tolist()]
        spellings = dict(zip(keys[::-1], items.table.text(question.key)[::-1], strict=True))
        if len(spellings.keys() - {""}) > MOST_LABELS:
            raise Refusal(
                "{file}: {column} has more than {limit} different values. Cues need labels, not scores.",
                file=path.name,
                column=items.table.matched[question.key],
                limit=MOST_LABELS,
            )
        if any(keys):
            triples = items.frame.assign(label=[spellings[key].strip() for key in keys])
            return triples[triples["label"] != ""], keys.count("")
    raise Refusal("{file} has no labels. Give them in a column called salience, plausible or label.", file=path.name)
