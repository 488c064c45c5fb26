"""Joining subject-verb and verb-object pairs at random. No Django here."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple, TypeVar

from projects.text import fold

T = TypeVar("T")


class Filler(NamedTuple):
    """A word for a verb's gap, and what most of those who wrote it took it for."""

    word: str
    written_as: str

    @property
    def is_possible(self) -> bool:
        return self.written_as != "implausible"


class Event(NamedTuple):
    subject: Filler
    verb: str
    object: Filler


def join_at_random(
    subjects: Mapping[str, Sequence[Filler]], objects: Mapping[str, Sequence[Filler]], seed: int
) -> tuple[Iterator[Event], Iterator[Event]]:
    """Every event of two possible words, and every other event, each in a random order in which verbs take turns."""
    random = Random(seed)
    verbs = sorted(subjects.keys() & objects.keys())
    random.shuffle(verbs)
    likely, unlikely = [], []
    for verb in verbs:
        able, unable = _by_possibility(subjects[verb])
        fitting, unfitting = _by_possibility(objects[verb])
        likely.append(_shuffled(verb, [(able, fitting)], Random(random.random())))
        unlikely.append(_shuffled(verb, [(able, unfitting), (unable, fitting + unfitting)], Random(random.random())))
    return in_turns(likely), in_turns(unlikely)


def in_turns(sources: Iterable[Iterator[T]]) -> Iterator[T]:
    waiting = deque(sources)
    while waiting:
        source = waiting.popleft()
        if (value := next(source, None)) is not None:
            yield value
            waiting.append(source)


def _by_possibility(fillers: Iterable[Filler]) -> tuple[list[Filler], list[Filler]]:
    ordered = sorted(fillers)
    return [each for each in ordered if each.is_possible], [each for each in ordered if not each.is_possible]


def _shuffled(verb: str, products: list[tuple[list[Filler], list[Filler]]], random: Random) -> Iterator[Event]:
    """A Fisher-Yates shuffle of the products that remembers only its swaps, so that they are never written out."""
    swapped: dict[int, int] = {}
    for left in range(sum(len(subjects) * len(objects) for subjects, objects in products), 0, -1):
        drawn = random.randrange(left)
        position, swapped[drawn] = swapped.get(drawn, drawn), swapped.get(left - 1, left - 1)
        for subjects, objects in products:
            if position < len(subjects) * len(objects):
                row, column = divmod(position, len(objects))
                if fold(subjects[row].word) != fold(objects[column].word):
                    yield Event(subjects[row], verb, objects[column])
                break
            position -= len(subjects) * len(objects)
