"""Qu et al., "Commonsense Knowledge Salience Evaluation with a Benchmark Dataset in E-commerce", appendix B."""

import re
from collections.abc import Mapping

from annotation.kinds.spec import Content, Kind, Option, Question, Reading
from annotation.phrasing import Phrasing
from projects.errors import Refusal, gettext_noop

NO_RELATION = Option("none", gettext_noop("None of these"), 0)
MARKERS = {"subject": "e1", "object": "e2"}
ROLES = {"subject": "concept", "object": "associate"}
Span = tuple[int, int]


def options_for(phrasings: Mapping[str, Phrasing]) -> tuple[Option, ...]:
    """Each predicate, by name, reads as its sentence about the two concepts."""
    sentences = {name: each.template.replace("{predicate}", name) for name, each in phrasings.items()}
    # Two predicates may read alike, so a sentence that does not say its predicate's name is followed by it.
    labels = {name: text if name in text else f"{text} ({name})" for name, text in sentences.items()}
    return (*(Option(name, label, 0) for name, label in labels.items() if name != NO_RELATION.key), NO_RELATION)


def _candidates(item: Content, field: str) -> list[Span]:
    """Where a concept may be: between its markers if it has them, else wherever it stands, whole words first."""
    word, marker = re.escape(item[field].strip()), MARKERS[field]
    for pattern in (f"<{marker}>.+?</{marker}>", rf"(?<![a-z0-9]){word}(?![a-z0-9])", word):
        if spans := [found.span() for found in re.finditer(pattern, item["text"], re.IGNORECASE | re.DOTALL)]:
            return spans
    raise Refusal("the text does not contain “{concept}”.", concept=item[field])


def mentions(item: Content) -> list[tuple[Span, str]]:
    for subject in _candidates(item, "subject"):
        for other in _candidates(item, "object"):
            if subject[1] <= other[0] or other[1] <= subject[0]:
                return sorted([(subject, "subject"), (other, "object")])
    raise Refusal("the two concepts overlap in the text.")


def check_item(item: Content) -> None:
    mentions(item)


def read(item: Content, _: Phrasing) -> Reading:
    text, parts, done = item["text"], [], 0
    for (start, end), field in mentions(item):
        parts += [(text[done:start], ""), (re.sub(f"(?i)</?{MARKERS[field]}>", "", text[start:end]), ROLES[field])]
        done = end
    parts.append((text[done:], ""))
    return {"parts": [part for part in parts if part[0]], "slots": {field: item[field] for field in ROLES}}


RELATION = Kind(
    key="relation",
    name=gettext_noop("Relation in text"),
    summary=gettext_noop("Which predicate does a sentence state between two concepts?"),
    fields=("text", "subject", "object"),
    questions=(
        Question(
            "relation",
            gettext_noop("Relation"),
            gettext_noop("What does the text say or imply about {subject} and {object}?"),
            (NO_RELATION,),
            scored=False,
        ),
    ),
    target="relation",
    read=read,
    check_item=check_item,
    instructions=gettext_noop(
        "You will read a short text in which two things are highlighted. Choose the statement that **the text** "
        "says or clearly implies about them.\n\n"
        "- Go by the text, not by what you know. If the two only happen to stand in one sentence, choose "
        "*None of these*.\n"
        "- Mind the direction: the statement must be right as it is written.\n\n"
        "| Text | Answer |\n"
        "|---|---|\n"
        "| Never go **camping** without a good **tent**. | camping requires tent |\n"
        "| We sold the **tent** and bought a **piano**. | None of these |"
    ),
)
