import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, TypedDict

from annotation.phrasing import Phrasing
from projects.errors import gettext_noop

Content = Mapping[str, str]

FIELD_NAMES = {
    "subject": gettext_noop("Subject"),
    "predicate": gettext_noop("Predicate"),
    "object": gettext_noop("Object"),
    "noun": gettext_noop("Noun"),
    "verb": gettext_noop("Verb"),
    "slot": gettext_noop("Slot"),
    "text": gettext_noop("Text"),
    "object_1": gettext_noop("First object"),
    "object_2": gettext_noop("Second object"),
    "object_3": gettext_noop("Third object"),
    "object_4": gettext_noop("Fourth object"),
}


class Reading(TypedDict):
    parts: list[tuple[str, str]]
    """The item as people read it, in (text, role) pieces. A piece with a role is highlighted."""
    slots: dict[str, str]
    """The words for each `{slot}` in the prompts and the options."""


def filled(wording: str, slots: Mapping[str, str]) -> str:
    return re.sub(r"\{(\w+)\}", lambda slot: slots.get(slot[1], slot[0]), wording)


@dataclass(frozen=True)
class Option:
    key: str
    label: str
    score: float


def intervals(bounds: Sequence[Option]) -> tuple[Option, ...]:
    """The bins below, between and above landmarks, with keys as in the published data: -WATCH, WATCH-BOOK, ..."""
    bins = [
        (f"-{bounds[0].key}", f"< {bounds[0].label}"),
        *((f"{low.key}-{high.key}", f"{low.label} – {high.label}") for low, high in pairwise(bounds)),
        (f"{bounds[-1].key}-", f"> {bounds[-1].label}"),
    ]
    return tuple(Option(key, label, place) for place, (key, label) in enumerate(bins))


@dataclass(frozen=True)
class Question:
    key: str
    title: str
    prompt: str
    options: tuple[Option, ...]
    """None at all means that the answer is a list of typed words."""
    ordinal: bool = False
    scored: bool = True
    """Whether the scores mean something outside, so that a file may name an option by its score."""
    bounds: tuple[Option, ...] = ()
    """The landmarks, where the options are the intervals between them."""

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Question":
        """The inverse of `dataclasses.asdict`."""
        nested: dict[str, Any] = {name: tuple(Option(**each) for each in data[name]) for name in ("options", "bounds")}
        return cls(**data | nested)

    @property
    def option_keys(self) -> list[str]:
        return [option.key for option in self.options]

    @property
    def ascending_keys(self) -> list[str]:
        return [option.key for option in sorted(self.options, key=lambda option: option.score)]

    @property
    def scores(self) -> dict[str, float]:
        return {option.key: option.score for option in self.options}

    @property
    def named(self) -> tuple[Option, ...]:
        """What has a label of its own: the landmarks, or else the options."""
        return self.bounds or self.options

    @property
    def is_numbered(self) -> bool:
        """Whether each option reads as a digit, which must then be its key on the desk."""
        return all(re.fullmatch("[0-9]", option.label) for option in self.options)

    def label_of(self, key: str | None) -> str:
        return next((option.label for option in self.options if option.key == key), "")

    def relabelled(self, labels: Iterable[str]) -> "Question":
        named = tuple(replace(option, label=label) for option, label in zip(self.named, labels, strict=True))
        return replace(self, bounds=named, options=intervals(named)) if self.bounds else replace(self, options=named)

    def translated(self, translate: Callable[[str], str]) -> "Question":
        question = self.relabelled(translate(option.label) for option in self.named)
        return replace(question, title=translate(self.title), prompt=translate(self.prompt))


def accept(*_: Any) -> None:
    """The check of a kind that has no rule of its own."""


@dataclass(frozen=True, kw_only=True)
class Kind:
    key: str
    name: str
    summary: str
    instructions: str
    id_field: str = "item_id"
    fields: tuple[str, ...]
    optional_fields: tuple[str, ...] = ()
    is_known_by_id: bool = False
    """Whether its id, not its one field, makes an item what it is. Until that field is given, the id stands in it."""
    concept_fields: tuple[str, ...] = ()
    questions: tuple[Question, ...]
    target: str
    """The main question: graded by default, and the label of a release."""
    needs_every_answer: bool = False
    """Whether an imported label replaces annotation only when it answers every question, not just the target."""
    read: Callable[[Content, Phrasing], Reading]
    check_item: Callable[[Content], None] = accept
    check_answers: Callable[[Content, Mapping[str, Any]], None] = accept
    overlap: int = 3
    is_phrased: bool = False
    """Whether its predicates are the project's, each with a sentence."""

    @property
    def template(self) -> str:
        return f"annotation/kinds/{self.key}.html"

    @property
    def has_options(self) -> bool:
        """Without options there is no gold, agreement or label."""
        return all(question.options for question in self.questions)

    @property
    def label_keys(self) -> list[str]:
        return [question.key for question in self.questions] if self.needs_every_answer else [self.target]

    def question(self, key: str) -> Question:
        return next(question for question in self.questions if question.key == key)

    def asking(self, questions: Iterable[Question]) -> "Kind":
        asked = tuple(questions)
        keys = [question.key for question in asked]
        return replace(self, questions=asked, target=self.target if self.target in keys else keys[0])
