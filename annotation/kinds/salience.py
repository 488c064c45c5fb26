from annotation.kinds.spec import Content, Kind, Option, Question, Reading
from annotation.phrasing import Phrasing
from projects.errors import gettext_noop

HOW_OFTEN = (
    Option("often", gettext_noop("Often"), 1),
    Option("occasionally", gettext_noop("Occasionally"), 0.5),
    Option("rarely", gettext_noop("Rarely"), 0),
)


def read(triple: Content, phrasing: Phrasing) -> Reading:
    roles = {phrasing.concept_side: "concept", phrasing.associate_side: "associate"}
    return {
        "parts": [(text, roles.get(field, "")) for text, field in phrasing.parts(triple)],
        "slots": {role: triple[field] for field, role in roles.items()},
    }


# The questions and the examples' answers follow sections 3 and 4.2.1 and Table 1 of Qu et al.,
# "Commonsense Knowledge Salience Evaluation with a Benchmark Dataset in E-commerce".
SALIENCE = Kind(
    key="salience",
    name=gettext_noop("Salience"),
    summary=gettext_noop("Is a triple typical of its concept? With sufficiency and necessity."),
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
    read=read,
    is_phrased=True,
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
