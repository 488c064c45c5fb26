"""The sets of best-worst scaling for one subject and predicate.

The criteria are those of Kiritchenko and Mohammad, "Capturing Reliable Fine-Grained Sentiment Associations by
Crowdsourcing and Best-Worst Scaling", 2016: no set twice, and objects and pairs of objects about equally often.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from math import ceil, comb
from random import Random

from scipy.cluster.hierarchy import DisjointSet

SET_SIZE = 4
SMALLEST_SET = 3
APPEARANCES = 3
FEWEST_LINKS = 3
CARDS_IN_VIEW = 12


def design_sets(new: Sequence[str], placed: Sequence[str] = (), *, seed: int) -> list[tuple[str, ...]]:
    """Sets that cover `new` evenly and link it to `placed`, the objects that earlier sets cover."""
    anchors = sorted(set(placed))
    objects = sorted(set(new) - set(placed))
    everything = objects + anchors
    if not objects or len(everything) < SMALLEST_SET:
        return []
    random = Random(seed)
    if len(everything) <= SET_SIZE:
        return [tuple(random.sample(everything, len(everything)))]

    places = _new_objects_by_set(len(objects), len(anchors))
    # The plan never asks for more sets than exist, so a deal soon succeeds: nearly always the first.
    while True:
        sets = _deal(objects, anchors, places, random)
        if len(set(map(frozenset, sets))) == len(sets) and _connected(sets, objects, anchors):
            return random.sample(sets, len(sets))


def _new_objects_by_set(new: int, placed: int) -> list[int]:
    """How many new objects each set takes. Placed objects fill the rest."""
    wanted = APPEARANCES * new
    if not placed:
        return [SET_SIZE] * ceil(wanted / SET_SIZE)
    in_link = min(new, SET_SIZE - min(placed, 2))
    if new <= SET_SIZE:
        possible = comb(new, in_link) * comb(placed, SET_SIZE - in_link)
        return [in_link] * min(ceil(wanted / in_link), possible)
    links = max(FEWEST_LINKS, min(placed // 2, new // SET_SIZE))
    return [in_link] * links + [SET_SIZE] * ceil((wanted - links * in_link) / SET_SIZE)


class _Deck:
    """Deals every object once before it deals any again, which keeps their counts within one of each other."""

    def __init__(self, objects: list[str], random: Random) -> None:
        self.objects, self.random = objects, random
        self.cards: list[str] = []

    def draw(self, hand: list[str], meetings: Counter[frozenset[str]]) -> str:
        """Of the cards on top, the one that has met those in the hand least often."""
        self.cards = self.cards or self.random.sample(self.objects, len(self.objects))
        top = [place for place in range(len(self.cards))[-CARDS_IN_VIEW:] if self.cards[place] not in hand]
        best = min(top, key=lambda place: sum(meetings[frozenset((self.cards[place], held))] for held in hand))
        return self.cards.pop(best)


def _deal(objects: list[str], anchors: list[str], places: list[int], random: Random) -> list[tuple[str, ...]]:
    new, placed = _Deck(objects, random), _Deck(anchors, random)
    meetings: Counter[frozenset[str]] = Counter()
    sets = []
    for count in places:
        hand: list[str] = []
        for deck in [new] * count + [placed] * (SET_SIZE - count):
            hand.append(deck.draw(hand, meetings))
        meetings.update(map(frozenset, combinations(hand, 2)))
        sets.append(tuple(random.sample(hand, SET_SIZE)))
    return sets


def _connected(sets: list[tuple[str, ...]], objects: list[str], anchors: list[str]) -> bool:
    """The earlier sets already connect the placed objects to each other."""
    components = DisjointSet(objects + anchors)
    for group in [anchors, *sets]:
        for other in group[1:]:
            components.merge(group[0], other)
    return components.n_subsets == 1
