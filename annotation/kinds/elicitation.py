"""Wang, Durrett and Erk, "Modeling Semantic Plausibility by Injecting World Knowledge", section 3, step (a)."""

from annotation.kinds.spec import Content, Kind, Question, Reading
from annotation.phrasing import Phrasing
from projects.errors import Refusal, gettext_noop
from projects.text import fold

SLOTS = {"subject": "subject", "s": "subject", "主语": "subject", "object": "object", "o": "object", "宾语": "object"}
BLANK = "＿＿＿"


def check_item(item: Content) -> None:
    if fold(item["slot"]) not in SLOTS:
        raise Refusal("the slot must be “subject” or “object”.")


def read(item: Content, _: Phrasing) -> Reading:
    parts = [(BLANK, "associate"), (" ", ""), (item["verb"], "concept")]
    return {"parts": parts if SLOTS[fold(item["slot"])] == "subject" else parts[::-1], "slots": {"verb": item["verb"]}}


ELICITATION = Kind(
    key="elicitation",
    name=gettext_noop("Elicitation"),
    summary=gettext_noop("Write subjects or objects for a verb."),
    fields=("verb", "slot"),
    questions=(
        Question("typical", gettext_noop("Typical"), gettext_noop("What usually fills the gap?"), ()),
        Question(
            "atypical", gettext_noop("Unusual"), gettext_noop("What is unusual there, but physically possible?"), ()
        ),
        Question("implausible", gettext_noop("Impossible"), gettext_noop("What is physically impossible there?"), ()),
    ),
    target="typical",
    read=read,
    check_item=check_item,
    instructions=gettext_noop(
        "You will see a verb with a gap. A gap before it is who or what does it; a gap after it is what it is done "
        "to. Write **concrete nouns** for the gap, separated by commas.\n\n"
        "| Gap | Typical | Unusual, but possible | Impossible |\n"
        "|---|---|---|---|\n"
        "| swallow ＿＿＿ | candy, pill | paintball, coin | desk |\n"
        "| ＿＿＿ climb | child, cat | cow | puddle |\n\n"
        "**Leave out metaphor.** Take the verb literally: not *swallow pride*, *feel blue* or *prices climb*."
    ),
)
