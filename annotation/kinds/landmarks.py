"""Binning by landmark: Wang, Durrett and Erk, "Modeling Semantic Plausibility by Injecting World Knowledge", 4 and 7.

Keys are those of the authors' published table, which in three places names a landmark otherwise than the paper does.
"""

from collections.abc import Mapping

from annotation.kinds.spec import Content, Kind, Option, Question, Reading, intervals
from annotation.phrasing import Phrasing
from projects.errors import gettext_noop


def attribute(key: str, title: str, prompt: str, landmarks: Mapping[str, str], *, between: bool = False) -> Question:
    """`landmarks` has the label of each key, in ascending order."""
    marks = tuple(Option(name, label, place) for place, (name, label) in enumerate(landmarks.items()))
    options, bounds = (intervals(marks), marks) if between else (marks, ())
    return Question(key, title, prompt, options, ordinal=True, scored=False, bounds=bounds)


def _marks(*labels: str) -> dict[str, str]:
    published = {"pebbles": "LEGOS", "leather": "LEATHER/PLASTIC"}
    return {published.get(label, label.upper()): label for label in labels}


def read(item: Content, _: Phrasing) -> Reading:
    return {"parts": [(item["noun"], "concept")], "slots": {"noun": item["noun"]}}


_ = gettext_noop

LANDMARKS = Kind(
    key="landmarks",
    name=_("Landmarks"),
    summary=_("Place nouns on scales of size, weight and more, beside familiar things."),
    fields=("noun",),
    questions=(
        attribute(
            "sentience",
            _("Sentience"),
            _("In having a mind, which is {noun} most like?"),
            _marks(_("rock"), _("tree"), _("ant"), _("cat"), _("chimp"), _("man")),
        ),
        attribute(
            "mass-count",
            _("Mass or count"),
            _("Poured or counted: which is {noun} most like?"),
            _marks(_("milk"), _("sand"), _("pebbles"), _("car")),
        ),
        attribute(
            "phase",
            _("Phase"),
            _("As a gas, a liquid or a solid, which is {noun} most like?"),
            _marks(_("smoke"), _("milk"), _("wood")),
        ),
        attribute(
            "size",
            _("Size"),
            _("How big is {noun}?"),
            _marks(_("watch"), _("book"), _("cat"), _("person"), _("jeep"), _("stadium")),
            between=True,
        ),
        attribute(
            "weight",
            _("Weight"),
            _("How heavy is {noun}?"),
            _marks(_("watch"), _("book"), _("dumbbell"), _("person"), _("jeep"), _("stadium")),
            between=True,
        ),
        attribute(
            "rigidity",
            _("Rigidity"),
            _("In how stiff it is, which is {noun} most like?"),
            _marks(_("water"), _("skin"), _("leather"), _("wood"), _("metal")),
        ),
    ),
    target="size",
    needs_every_answer=True,
    read=read,
    overlap=5,
    instructions=_(
        "You will see one noun at a time, and several scales. Each scale is a row of familiar **landmarks** in order. "
        "Place the noun on each.\n\n"
        "- Where the landmarks are on the buttons, choose the **nearest** one. In having a mind, a dog is most like "
        "a cat.\n"
        "- Where they stand between the buttons, choose the **gap** that the noun falls in. In size, a bicycle is "
        "between a cat and a person.\n"
        "- Think of an ordinary example, and of the word's most concrete meaning.\n"
        "- For stuff such as water, think of the amount that you usually meet."
    ),
)

# What the paper's remaining errors call for.
SUGGESTED_ATTRIBUTES = (
    attribute(
        "edibility",
        _("Edibility"),
        _("As something to eat, which is {noun} most like?"),
        _marks(_("rock"), _("grass"), _("cow"), _("bread")),
    ),
    attribute(
        "origin",
        _("Natural or artificial"),
        _("From natural to made by people, which is {noun} most like?"),
        _marks(_("mountain"), _("garden"), _("bread"), _("car")),
    ),
    attribute(
        "hollowness",
        _("Hollowness"),
        _("In having room inside, which is {noun} most like?"),
        _marks(_("rock"), _("sponge"), _("bowl"), _("box")),
    ),
    attribute(
        "dexterity",
        _("Dexterity"),
        _("In handling things, which is {noun} most like?"),
        _marks(_("rock"), _("horse"), _("cat"), _("bear"), _("person")),
    ),
)
