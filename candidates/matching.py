"""Finds concepts in text with an Aho-Corasick automaton (Aho and Corasick, 1975).

Text is compared as `fold` compares it, and positions refer to the text as given.
"""

import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import regex
from ahocorasick_rs import AhoCorasick

from projects.text import fold

GRAPHEME = regex.compile(r"\X")
# A letter or digit of a script that puts spaces between its words. Korean joins particles to its nouns, so it is out.
SPACED_LETTER = regex.compile(
    r"[[\p{L}\p{N}\p{M}]--[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]]",
    regex.VERSION1,
)


class Mention(NamedTuple):
    """`text[start:end]` names `concept`, which is spelt as in the list of concepts."""

    start: int
    end: int
    concept: str


class Matcher:
    def __init__(self, concepts: Iterable[str]) -> None:
        spellings: dict[str, str] = {}
        for concept in concepts:
            if folded := fold(concept):
                spellings.setdefault(folded, concept)
        self._concepts = list(spellings.values())
        self._automaton = AhoCorasick(list(spellings))

    def find(self, text: str) -> list[Mention]:
        """The mentions from left to right, without overlaps. Of those that start at one place, the longest wins.

        A mention never begins or ends inside a word of a script with spaces: "tea" is not in "steam", but "usb" is
        in "usb数据线".
        """
        folded = _fold_untrimmed(text)
        # Overlapping, because the longest match may end inside a word where a shorter one does not.
        matches = self._automaton.find_matches_as_indexes(folded, overlapping=True)
        if not matches:
            return []
        matches.sort(key=_leftmost_then_longest)
        origins = _origins(text, folded)
        mentions = []
        taken_until = 0
        for index, start, end in matches:
            if start < taken_until or _splits_a_word(folded, start) or _splits_a_word(folded, end):
                continue
            if origins is None:
                mentions.append(Mention(start, end, self._concepts[index]))
            elif start in origins and end in origins:
                mentions.append(Mention(origins[start], origins[end], self._concepts[index]))
            else:
                continue
            taken_until = end
        return mentions


def _fold_untrimmed(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _leftmost_then_longest(match: tuple[int, int, int]) -> tuple[int, int]:
    return match[1], -match[2]


def _splits_a_word(text: str, position: int) -> bool:
    return 0 < position < len(text) and _is_spaced_letter(text[position - 1]) and _is_spaced_letter(text[position])


@cache
def _is_spaced_letter(character: str) -> bool:
    return SPACED_LETTER.match(character) is not None


@cache
def _folds_to_one_character(character: str) -> bool:
    return len(_fold_untrimmed(character)) == 1


def _origins(text: str, folded: str) -> dict[int, int] | None:
    """For each position of `folded` that lies between two characters of `text`, where that is. None if none moved."""
    if len(text) == len(folded) and (text.casefold() == folded or all(map(_folds_to_one_character, text))):
        return None
    origins = {0: 0}
    position = 0
    for grapheme in GRAPHEME.finditer(text):
        position += len(_fold_untrimmed(grapheme[0]))
        origins[position] = grapheme.end()
    return origins
