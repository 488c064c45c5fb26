"""The masked sentences that the pseudo-likelihoods of some triples need (equations 7 to 10), each sentence once.

With whole concepts masked, the two marginals come from one sentence, which all triples of the same shape share.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from modeling.encoders.loading import Tokens

LIKELIHOODS = 4


class Question(NamedTuple):
    tokens: Tokens
    concept: tuple[int, ...]
    """Positions in `tokens`."""
    associate: tuple[int, ...]


class Reading(NamedTuple):
    position: int
    token: int
    total: int
    """The sum that this token's log probability goes into: a flat index into (triples, `LIKELIHOODS`)."""


Pass = tuple[Tokens, list[Reading]]


def passes_for(questions: Sequence[Question], mask: int, masking: str) -> list[Pass]:
    passes: dict[Tokens, list[Reading]] = defaultdict(list)
    for row, (tokens, concept, associate) in enumerate(questions):
        wanted = [(associate, ()), (concept, ()), (associate, concept), (concept, associate)]
        for column, (span, unknown) in enumerate(wanted):
            for asked in [span] if masking == "span" else [(position,) for position in span]:
                masked = list(tokens)
                for position in asked + unknown:
                    masked[position] = mask
                total = row * LIKELIHOODS + column
                passes[tuple(masked)] += [Reading(position, tokens[position], total) for position in asked]
    return list(passes.items())
