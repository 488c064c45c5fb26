"""Best-worst ranking: the annotation that Qu et al. call ideal in section 8 of the BSEE paper."""

from collections.abc import Mapping
from typing import Any

from annotation.kinds.elicitation import BLANK
from annotation.kinds.spec import Content, Kind, Option, Question, Reading
from annotation.phrasing import Phrasing
from projects.errors import Refusal, gettext_noop

OBJECT_FIELDS = ("object_1", "object_2", "object_3", "object_4")
PLACES = tuple(Option(field, f"{{{field}}}", place) for place, field in enumerate(OBJECT_FIELDS, 1))


def read(item: Content, phrasing: Phrasing) -> Reading:
    roles = {"subject": "concept", "object": "associate"}
    return {
        "parts": [(text, roles.get(field, "")) for text, field in phrasing.parts({**item, "object": BLANK})],
        "slots": {field: item[field] for field in ("subject", *OBJECT_FIELDS)},
    }


def check_answers(item: Content, answers: Mapping[str, Any]) -> None:
    if len(set(answers.values())) < len(answers):
        raise Refusal("The most and the least salient must differ.")
    if not all(item[field] for field in answers.values()):
        raise Refusal("This set has no fourth object.")


RANKING = Kind(
    key="ranking",
    name=gettext_noop("Ranking"),
    summary=gettext_noop("Pick the most and the least salient of four objects."),
    fields=("subject", "predicate", *OBJECT_FIELDS),
    optional_fields=("object_4",),
    questions=(
        Question(
            "most", gettext_noop("Most salient"), gettext_noop("Which comes to mind first with {subject}?"), PLACES
        ),
        Question("least", gettext_noop("Least salient"), gettext_noop("And which last?"), PLACES),
    ),
    target="most",
    needs_every_answer=True,
    read=read,
    check_answers=check_answers,
    is_phrased=True,
    instructions=gettext_noop(
        "You will see a statement with a gap, and a few things that could fill it. Choose the one that is **most "
        "typical** there, which most people would think of first, and then the **least typical**.\n\n"
        "| Statement | Choices | Most | Least |\n"
        "|---|---|---|---|\n"
        "| Running requires ＿＿＿. | water, running shoes, shoes, cucumber | running shoes | cucumber |\n\n"
        "Compare only the choices that you are given. If all of them are poor, or all good, still pick the best and "
        "the worst."
    ),
)
