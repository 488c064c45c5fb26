"""Task kinds as data. Everything that differs between kinds is here or in the kind's template."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from projects.errors import gettext_noop


@dataclass(frozen=True)
class Option:
    key: str
    label: str
    score: float


@dataclass(frozen=True)
class Question:
    key: str
    title: str
    prompt: str
    options: tuple[Option, ...]
    ordinal: bool = False

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Question":
        """The inverse of `dataclasses.asdict`."""
        return cls(**data | {"options": tuple(Option(**option) for option in data["options"])})

    @property
    def option_keys(self) -> list[str]:
        return [option.key for option in self.options]

    @property
    def ascending_keys(self) -> list[str]:
        return [option.key for option in sorted(self.options, key=lambda option: option.score)]

    @property
    def scores(self) -> dict[str, float]:
        return {option.key: option.score for option in self.options}

    def label_of(self, key: str | None) -> str:
        return next((option.label for option in self.options if option.key == key), "")


@dataclass(frozen=True)
class Kind:
    key: str
    name: str
    id_field: str
    fields: tuple[str, ...]
    concept_fields: tuple[str, ...]
    questions: tuple[Question, ...]
    target: str
    """The question whose answer is the dataset's label."""
    instructions: str

    @property
    def template(self) -> str:
        return f"annotation/kinds/{self.key}.html"

    def question(self, key: str) -> Question:
        return next(question for question in self.questions if question.key == key)

    def asking(self, questions: Iterable[Question]) -> "Kind":
        return replace(self, questions=tuple(questions))


FIELD_NAMES = {
    "subject": gettext_noop("Subject"),
    "predicate": gettext_noop("Predicate"),
    "object": gettext_noop("Object"),
}

HOW_OFTEN = (
    Option("often", gettext_noop("Often"), 1),
    Option("occasionally", gettext_noop("Occasionally"), 0.5),
    Option("rarely", gettext_noop("Rarely"), 0),
)

# The questions and the examples' answers follow sections 3 and 4.2.1 and Table 1 of Qu et al.,
# "Commonsense Knowledge Salience Evaluation with a Benchmark Dataset in E-commerce".
SALIENCE = Kind(
    key="salience",
    name=gettext_noop("Salience"),
    id_field="triple_id",
    fields=("subject", "predicate", "object"),
    concept_fields=("subject", "object"),
    questions=(
        Question(
            "sufficiency",
            gettext_noop("Sufficiency"),
            gettext_noop("Given {concept}, how often does it involve {associate}?"),
            HOW_OFTEN,
            ordinal=True,
        ),
        Question(
            "necessity",
            gettext_noop("Necessity"),
            gettext_noop("Given {associate}, how often is it because of {concept}?"),
            HOW_OFTEN,
            ordinal=True,
        ),
        Question(
            "salience",
            gettext_noop("Salience"),
            gettext_noop("Would most people who think of {concept} think of {associate}?"),
            (Option("salient", gettext_noop("Salient"), 1), Option("not_salient", gettext_noop("Not salient"), 0)),
        ),
    ),
    target="salience",
    instructions=gettext_noop(
        "You will read short statements that link two things. Many are true. We want to know which are "
        "**salient**: so typical that most people who think of the one would think of the other.\n\n"
        "1. **Sufficiency.** Start from the first thing that the question names. How often does the other come "
        "with it?\n"
        "2. **Necessity.** Now turn it round. When you meet the other thing, how often is the first the reason?\n"
        "3. **Salience.** A statement is usually salient when both answers are *often*.\n\n"
        "| Statement | Sufficiency | Necessity | Salience |\n"
        "|---|---|---|---|\n"
        "| Running requires running shoes. | Often | Often | Salient |\n"
        "| A student is capable of drinking water. | Often | Rarely | Not salient |\n"
        "| Running requires a weighted running vest. | Occasionally | Often | Not salient |\n"
        "| Running requires a wireless mouse. | Rarely | Rarely | Not salient |\n\n"
        "Answer for most people, not for your own habits. If you do not know a word, skip the statement."
    ),
)

KINDS = {kind.key: kind for kind in (SALIENCE,)}
