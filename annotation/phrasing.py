"""How a triple reads as a sentence, and which of its sides is the concept that one thinks of."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from projects.text import fold

SLOT = re.compile(r"\{(subject|predicate|object)\}")


@dataclass(frozen=True)
class Phrasing:
    template: str
    concept_side: str = "subject"

    @property
    def associate_side(self) -> str:
        return "object" if self.concept_side == "subject" else "subject"

    def parts(self, triple: Mapping[str, str]) -> list[tuple[str, str]]:
        """The sentence as (text, field) pieces; the template's own words have the field ''."""
        return [
            (triple[piece], piece) if place % 2 else (piece, "") for place, piece in enumerate(self._pieces) if piece
        ]

    @cached_property
    def _pieces(self) -> list[str]:
        return SLOT.split(self.template)

    def sentence(self, triple: Mapping[str, str]) -> str:
        return "".join(text for text, _ in self.parts(triple))


PLAIN = Phrasing("{subject} {predicate} {object}")

# The paper's three predicates, then the four of the OpenBG-CSK data, which mostly puts the product first.
SHIPPED = {
    "requires": Phrasing("{subject} requires {object}."),
    "capable of": Phrasing("{subject} is capable of {object}."),
    "complementary": Phrasing("{subject} goes with {object}."),
    "品类 适用 场景": Phrasing("{subject}适用于{object}。", "object"),
    "品类 适用 人物": Phrasing("{subject}适合{object}。", "object"),
    "品类 搭配 品类": Phrasing("{subject}可以搭配{object}。"),
    "人物 蕴含 场景": Phrasing("{subject}会参与{object}。"),
}


def phrasing_for(predicate: str, edited: Mapping[str, Phrasing]) -> Phrasing:
    """`edited` holds a project's own phrasings, by folded predicate."""
    key = fold(predicate)
    return edited.get(key) or SHIPPED.get(key.replace("_", " "), PLAIN)
