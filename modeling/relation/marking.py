"""A sentence as the classifier reads it: tokens, with a marker on each side of its two mentions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

Tokens = tuple[int, ...]
Span = tuple[int, int]

# Tokens of the classifier's own are negative, so that no text and no vocabulary can hold one.
SUBJECT_START, SUBJECT_END, OBJECT_START, OBJECT_END, BLANK = OWN_TOKENS = (-1, -2, -3, -4, -5)
MARKERS = 4


class Sentence(NamedTuple):
    """The text cut at the edges of its two mentions."""

    before: str
    first: str
    between: str
    second: str
    after: str
    subject_is_first: bool

    @classmethod
    def around(cls, text: str, subject: Span, other: Span) -> "Sentence":
        (a, b), (c, d) = sorted([subject, other])
        return cls(text[:a], text[a:b], text[b:c], text[c:d], text[d:], subject < other)

    @property
    def pieces(self) -> list[str]:
        return [piece.strip() for piece in self[:5]]


class Marked(NamedTuple):
    before: Tokens
    first: Tokens
    between: Tokens
    second: Tokens
    after: Tokens
    subject_is_first: bool

    def tokens(self, blank_first: bool = False, blank_second: bool = False) -> Tokens:
        subject, other = (SUBJECT_START, SUBJECT_END), (OBJECT_START, OBJECT_END)
        (a, b), (c, d) = (subject, other) if self.subject_is_first else (other, subject)
        first, second = (BLANK,) if blank_first else self.first, (BLANK,) if blank_second else self.second
        return (*self.before, a, *first, b, *self.between, c, *second, d, *self.after)


def mark(
    sentences: Sequence[Sentence], tokens_of: Callable[[Iterable[str]], Mapping[str, Tokens]], room: int
) -> list[Marked]:
    """Each in at most `room` tokens, markers included."""
    tokens = tokens_of(piece for sentence in sentences for piece in sentence.pieces)
    return [
        shortened(Marked._make([*(tokens[piece] for piece in each.pieces), each.subject_is_first]), room)
        for each in sentences
    ]


def shortened(whole: Marked, room: int) -> Marked:
    """Drops the words that are farthest from a mention. Mentions lose their ends only if they alone are too long."""
    first, second = fair_shares([len(whole.first), len(whole.second)], room - MARKERS)
    middle = len(whole.between)
    before, left, right, after = fair_shares(
        [len(whole.before), middle - middle // 2, middle // 2, len(whole.after)], room - MARKERS - first - second
    )
    return whole._replace(
        before=whole.before[len(whole.before) - before :],
        first=whole.first[:first],
        between=whole.between[:left] + whole.between[middle - right :],
        second=whole.second[:second],
        after=whole.after[:after],
    )


def fair_shares(wants: Sequence[int], total: int) -> list[int]:
    """Equal shares, except that what one does not want goes to the others."""
    shares = [0] * len(wants)
    for served, place in enumerate(sorted(range(len(wants)), key=wants.__getitem__)):
        shares[place] = min(wants[place], (total - sum(shares)) // (len(wants) - served))
    return shares
