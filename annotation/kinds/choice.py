"""Any text, with the lead's own questions. It also holds judgments that were made in other tools."""

from annotation.kinds.spec import Content, Kind, Option, Question, Reading
from annotation.phrasing import Phrasing
from projects.errors import gettext_noop

PROMPT = gettext_noop("Which answer fits?")


def read(item: Content, _: Phrasing) -> Reading:
    return {"parts": [(item["text"], "")], "slots": {}}


CHOICE = Kind(
    key="choice",
    name=gettext_noop("Your own questions"),
    summary=gettext_noop("Any text, with your options. Also for judgments made in other tools."),
    fields=("text",),
    is_known_by_id=True,
    questions=(
        Question(
            "label",
            gettext_noop("Label"),
            PROMPT,
            (Option("yes", gettext_noop("Yes"), 1), Option("no", gettext_noop("No"), 0)),
            scored=False,
        ),
    ),
    target="label",
    needs_every_answer=True,
    read=read,
    instructions=gettext_noop("Read each text, and choose the answer that fits best. If you cannot tell, skip it."),
)
