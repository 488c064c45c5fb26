"""A file of known labels that goes with a file of answers. No Django here."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from annotation.answer_files import ITEM, LABEL, QUESTION, AnswerFile, label_identity
from annotation.answer_scales import Scale
from annotation.identity import bare_id
from projects.errors import Refusal
from projects.tables.cells import excerpt
from projects.tables.reading import read_table
from projects.text import fold


def read_gold(path: Path, answers: AnswerFile, scales: Mapping[str, Scale]) -> tuple[dict[str, pd.Series], list[int]]:
    """For each question, the known labels by item, spelled as in `answers`. Also the rows that match no answer."""
    table = read_table(path, (ITEM, LABEL, replace(QUESTION, required=len(scales) > 1)))
    table.check_filled("item")
    questions = {fold(question): question for question in scales}
    items = {bare_id(item): item for item in answers.frame["item"].unique()}
    labels = {
        question: {label_identity(label): label for label in scales[str(question)].order or given.unique()}
        for question, given in answers.frame.groupby("question")["label"]
    }
    asked = table.cells["question"] if answers.has_questions and "question" in table.matched else None
    known: dict[str, dict[str, str]] = defaultdict(dict)
    unmatched = []
    for place, (row, item, text) in enumerate(
        zip(table.row_numbers, table.cells["item"], table.cells["label"], strict=True)
    ):
        question = questions.get(fold(asked[place])) if asked else next(iter(scales))
        if not text.strip():
            continue
        if question is None or bare_id(item) not in items:
            unmatched.append(row)
            continue
        label = labels[question].get(label_identity(text))
        if label is None:
            raise Refusal(
                "{file}, row {row}: “{label}” is none of the labels in {answers}: {labels}.",
                file=table.name,
                row=row,
                label=excerpt(text),
                answers=answers.name,
                labels=excerpt(", ".join(labels[question].values())),
            )
        if known[question].setdefault(items[bare_id(item)], label) != label:
            raise Refusal(
                "{file}, row {row}: an earlier row gives the item “{item}” another label.",
                file=table.name,
                row=row,
                item=excerpt(item),
            )
    if not known:
        raise Refusal("{file} labels none of the items in {answers}.", file=table.name, answers=answers.name)
    return {question: pd.Series(found) for question, found in known.items()}, unmatched
