"""Finds concepts in text with an Aho-Corasick automaton (Aho and Corasick, 1975).

Text is compared as `fold` compares it, and positions refer to the text as given.
"""

import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import regex
from ahocorasick_rs import AhoCorasick, MatchKind

from projects.text import fold

GRAPHEME = regex.compile(r"\X")
# A letter or digit of a script that puts spaces between its words. Korean joins particles to its nouns, so it is out.
SPACED_LETTER = regex.compile(
    r"[[\p{L}\p{N}\p{M}]--[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]]",
    regex.VERSION1,
)

Match = tuple[int, int, int]
"""A concept's index, its start and its end."""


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
        self._longest = AhoCorasick(list(spellings), matchkind=MatchKind.LeftmostLongest)
        self._overlapping = AhoCorasick(list(spellings))
        self._needs_boundaries = [_is_spaced_letter(each[0]) or _is_spaced_letter(each[-1]) for each in spellings]

    def find(self, text: str) -> list[Mention]:
        """The mentions from left to right, without overlaps. Of those that start at one place, the longest wins.

        A mention never begins or ends inside a word of a script with spaces: "tea" is not in "steam", but "usb" is
        in "usb数据线".
        """
        return [Mention(start, end, self._concepts[index]) for index, start, end in self._matches(text)]

    def concepts_in(self, text: str) -> list[str]:
        """The distinct concepts of `find`, without the cost of making mentions."""
        return list({self._concepts[match[0]]: None for match in self._matches(text)})

    def _matches(self, text: str) -> list[Match]:
        folded = _fold_untrimmed(text)
        matches = self._longest.find_matches_as_indexes(folded)
        origins = _origins(text, folded) if matches else None
        if origins is None:
            for index, start, end in matches:
                if self._needs_boundaries[index] and not _is_whole(folded, start, end):
                    break
            else:
                return matches
        # The longest match may end inside a word where a shorter one does not, so all of them are looked at.
        longest_from: dict[int, Match] = {}
        for index, start, end in self._overlapping.find_matches_as_indexes(folded, overlapping=True):
            if self._needs_boundaries[index] and not _is_whole(folded, start, end):
                continue
            # They come in the order of their ends, so a later one from the same start is longer.
            if origins is None:
                longest_from[start] = index, start, end
            elif start in origins and end in origins:
                longest_from[start] = index, origins[start], origins[end]
        matches, taken_until = [], 0
        for start in sorted(longest_from):
            if (match := longest_from[start])[1] >= taken_until:
                matches.append(match)
                taken_until = match[2]
        return matches


def _fold_untrimmed(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _is_whole(text: str, start: int, end: int) -> bool:
    return not (_joins_a_word(text[start - 1 : start + 1] if start else "") or _joins_a_word(text[end - 1 : end + 1]))


@lru_cache(2**16)
def _joins_a_word(neighbours: str) -> bool:
    return len(neighbours) == 2 and all(map(_is_spaced_letter, neighbours))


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
