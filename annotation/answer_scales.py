"""On which scale, and in which order, the labels of a question in an answers file lie."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from annotation.answer_files import AnswerFile, label_identity
from annotation.kinds import KINDS
from projects.errors import Refusal
from projects.tables.cells import excerpt, parse_number

QUESTIONS = [question for kind in KINDS.values() for question in kind.questions]


@dataclass(frozen=True)
class Scale:
    name: str
    order: list[str] | None = None
    """The labels from low to high, as the file spells them. None if they are numbers or have no order."""


def choose_scales(answers: AnswerFile, name: str | None = None, order: Sequence[str] = ()) -> dict[str, Scale]:
    """A scale for each question. `order` applies to the questions that use any of its labels."""
    steps = [label_identity(label) for label in order]
    if len(set(steps)) < len(steps):
        raise Refusal("--order names a label twice.")
    if steps and set(steps).isdisjoint(map(label_identity, answers.frame["label"].unique())):
        raise _not_in_order(answers.name, answers.frame["label"])
    return {
        str(question): _scale_of(answers.name, labels, name, order)
        for question, labels in answers.frame.groupby("question", sort=False)["label"]
    }


def _scale_of(file: str, labels: "pd.Series[str]", name: str | None, order: Sequence[str]) -> Scale:
    if name == "nominal":
        return Scale(name)
    spelling = {label_identity(label): label for label in labels.unique()}

    def spelled(steps: Sequence[str]) -> list[str]:
        return [spelling.get(label_identity(step), step) for step in steps]

    if any(label_identity(step) in spelling for step in order):
        if not (listed := labels.isin(spelled(order))).all():
            raise _not_in_order(file, labels[~listed])
        if name == "interval" and None not in map(parse_number, order):
            return Scale(name)
        return Scale(name or "ordinal", spelled(order))
    for question in QUESTIONS:
        if (name or question.ordinal) and set(spelling) <= set(question.option_keys):
            return Scale(name or "ordinal", spelled(question.ascending_keys))
    if name is None:
        return Scale("nominal")
    for label in spelling.values():
        if parse_number(label) is None:
            raise Refusal(
                "{file}, row {row}: the label “{label}” is not a number, so its place on the {scale} scale is unknown. "
                "Empty the cell if the rating is missing, or list the labels from low to high with --order.",
                file=file,
                row=labels.index[labels == label][0],
                label=excerpt(label),
                scale=name,
            )
    return Scale(name)


def _not_in_order(file: str, labels: "pd.Series[str]") -> Refusal:
    return Refusal(
        "{file}, row {row}: the label “{label}” is not in --order, which takes all the labels, separated by commas.",
        file=file,
        row=labels.index[0],
        label=excerpt(labels.iloc[0]),
    )
