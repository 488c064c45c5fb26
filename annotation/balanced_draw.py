"""Which gold items make a fair qualification test."""

import random
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Plan:
    quotas: dict[str, int]
    """How many items of each label a test has."""
    pass_mark: int

    @property
    def size(self) -> int:
        return sum(self.quotas.values())


def plan_test(bank: Mapping[int, str], size: int, pass_mark: int) -> Plan | None:
    """As even a test as the bank (item to label) allows, or None if always giving one answer would pass.

    A small or lopsided bank gives a shorter test, with the pass mark scaled and rounded up.
    """
    stock = Counter(bank.values())
    # One of each label, then a second of each, and so on; the most plentiful label fills an odd place.
    turns = sorted((turn, -count, label) for label, count in stock.items() for turn in range(min(count, size)))
    for length in range(min(size, len(turns)), 1, -1):
        quotas = Counter(label for _, _, label in turns[:length])
        mark = -(-length * pass_mark // size)
        if max(quotas.values()) < mark:
            return Plan(dict(quotas), mark)
    return None


def draw_test(plan: Plan, unseen: Mapping[int, str], chance: random.Random) -> list[int] | None:
    """The items of one test in random order, or None if too few of some label are unseen."""
    by_label = defaultdict(list)
    for item, label in unseen.items():
        by_label[label].append(item)
    if any(len(by_label[label]) < quota for label, quota in plan.quotas.items()):
        return None
    drawn = [item for label, quota in plan.quotas.items() for item in chance.sample(by_label[label], quota)]
    chance.shuffle(drawn)
    return drawn
