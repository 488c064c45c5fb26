"""Wang, Durrett and Erk, "Modeling Semantic Plausibility by Injecting World Knowledge", section 3."""

from annotation.kinds.spec import Content, Kind, Option, Question, Reading
from annotation.phrasing import Phrasing
from projects.errors import gettext_noop


def read(event: Content, _: Phrasing) -> Reading:
    subject, verb, thing = event["subject"], event["predicate"], event["object"]
    return {
        "parts": [(subject, "concept"), (f" {verb} ", ""), (thing, "associate")],
        "slots": {"subject": subject, "verb": verb, "object": thing},
    }


PLAUSIBILITY = Kind(
    key="plausibility",
    name=gettext_noop("Plausibility"),
    summary=gettext_noop("Could a subject-verb-object event physically happen?"),
    id_field="triple_id",
    fields=("subject", "predicate", "object"),
    concept_fields=("subject", "object"),
    questions=(
        Question(
            "plausible",
            gettext_noop("Plausibility"),
            gettext_noop("Could {subject} physically {verb} {object}, however unusual that is?"),
            (Option("yes", gettext_noop("Plausible"), 1), Option("no", gettext_noop("Implausible"), 0)),
        ),
    ),
    target="plausible",
    read=read,
    overlap=5,
    instructions=gettext_noop(
        "You will see events in three words: who or what acts, the action, and what it is done to. Say whether the "
        "event is **physically possible** in the real world.\n\n"
        "- Unusual, silly or unwise events are still plausible, if they could happen.\n"
        "- Take every word literally. No metaphors, cartoons or magic.\n"
        "- Think of an ordinary example of each thing, at its usual size.\n\n"
        "| Event | Answer | Why |\n"
        "|---|---|---|\n"
        "| man swallow candy | Plausible | It happens every day. |\n"
        "| man swallow paintball | Plausible | Odd, but it would fit. |\n"
        "| man swallow desk | Implausible | A desk is far too big. |\n"
        "| desk swallow candy | Implausible | A desk cannot act. |"
    ),
)
