"""Adversarial examples as in section 4.2.2 of Qu et al., "Commonsense Knowledge Salience Evaluation with a Benchmark
Dataset in E-commerce": a triple keeps its cue, and its other concept is replaced so that the label should turn.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from adversarial.choosing.guesser import Guesser
from adversarial.choosing.kinds import Kind, Kinds
from adversarial.choosing.meanings import Meanings, Points
from datasets.concepts import CONCEPT_SIDES, drawn_order, folded, loose_keys
from datasets.cues.applicability import top_cue_carriers
from projects.errors import gettext_noop
from projects.progress import Progress, silent
from projects.text import fold

CHOOSING = gettext_noop("Choosing replacements")

TRIPLE = ["subject", "predicate", "object"]
FACTS = [*TRIPLE, "intended", "cue", "original", "side", "replaced", "similarity"]
OTHER_SIDE = {"subject": "object", "object": "subject"}
NEIGHBOURS = 20
PRECEDENTS = 10
# A replacement that came with one label again and again would be the next cue.
MOST_USES = 2
# What an example loses of its chance for each better one that its cue has, so that many cues get theirs.
REPEATED_CUE_COST = 0.05
# Among replacements that are sure enough to turn the label, the nearest makes the hardest example.
SURE_ENOUGH = 0.9
NEARNESS_BONUS = 0.1
MOST_LESSONS = 10_000
TRIES_PER_EXAMPLE = 5

Row = dict[Any, Any]


def propose_examples(
    train: pd.DataFrame,
    kinds: Kinds,
    taken: set[str],
    encode: Callable[[Sequence[str]], np.ndarray],
    count: int,
    progress: Progress = silent,
) -> list[Row]:
    """Up to `count` examples, at most one from a triple, the likeliest to be confirmed first.

    `train` has `triple_id`, the triple and one of two labels. `taken` has the `loose_keys` of the triples that must
    not be proposed.
    """
    carriers = _in_turns(train).head(TRIES_PER_EXAMPLE * count)
    if carriers.empty:
        return []
    originals: list[Row] = carriers.to_dict("records")
    wanted = [kinds.kind_of(each[each["side"]], each["predicate"], each["side"]) for each in originals]
    lessons = train.iloc[np.argsort(drawn_order(train["triple_id"], 0))].groupby("label").head(MOST_LESSONS)
    concepts = {concept for rows in (lessons, carriers) for side in CONCEPT_SIDES for concept in rows[side].tolist()}
    names = sorted(concepts.union(*(kinds.members(kind) for kind in set(wanted))))
    search = Search(lessons, Meanings(names, encode(names)), kinds)

    options: list[Row] = []
    with threadpool_limits(1):
        for done, (original, kind) in enumerate(zip(originals, wanted, strict=True)):
            progress(CHOOSING, done / len(originals))
            options += search.options(original, kind)
    frame = pd.DataFrame(options, columns=[*FACTS, "chance"])
    keys = loose_keys(frame)
    return _best(frame.assign(key=keys)[~keys.isin(taken)], count)


class Search:
    """Finds the replacements that are worth a guess, and guesses."""

    def __init__(self, lessons: pd.DataFrame, meanings: Meanings, kinds: Kinds) -> None:
        self.lessons, self.meanings, self.kinds = lessons, meanings, kinds
        self.guesser = Guesser(lessons, meanings)
        self.members, self.precedents = cache(self._members), cache(self._precedents)

    def options(self, original: Row, kind: Kind) -> list[Row]:
        """The concepts nearest to the replaced one and to the kept one, and those that give its like the other label.

        The first suit a turn from "running" to "walking". The others find what goes with a cue that has only ever
        been seen in nonsense, where nothing near the replaced concept would help.
        """
        side, kept_side = original["side"], OTHER_SIDE[original["side"]]
        replaced, kept = original[side], original[kept_side]
        intended = next(label for label in self.guesser.labels if label != original["label"])
        (members, places, points), ends = self.members(kind), self.meanings.of([replaced, kept])
        to_replaced, to_kept = points.nearness(ends).T
        partners, alike = self.precedents(fold(original["predicate"]), side, intended)
        precedents = [fold(partners[place]) for place in _top(alike.nearness(ends)[:, 1], PRECEDENTS)]
        found = {*_top(to_replaced, NEIGHBOURS), *_top(to_kept, NEIGHBOURS)}
        found |= {places[concept] for concept in precedents if concept in places}
        found -= {places.get(fold(replaced)), places.get(fold(kept))}
        facts = {"intended": intended, "cue": original["cue"], "original": original["triple_id"], "replaced": replaced}
        rows = [
            {**original, **facts, side: members[place], "similarity": round(float(to_replaced[place]), 3)}
            for place in sorted(found)
        ]
        chances = self.guesser.chances(pd.DataFrame(rows, columns=TRIPLE), intended) if rows else np.empty(0)
        return [row | {"chance": float(chance)} for row, chance in zip(rows, chances, strict=True)]

    def _members(self, kind: Kind) -> tuple[list[str], dict[str, Any], Points]:
        members = self.kinds.members(kind)
        return members, {fold(each): place for place, each in enumerate(members)}, self.meanings.of(members)

    def _precedents(self, predicate: str, side: str, label: str) -> tuple[list[str], Points]:
        rows = self.lessons[(folded(self.lessons["predicate"]) == predicate) & (self.lessons["label"] == label)]
        return rows[side].tolist(), self.meanings.of(rows[OTHER_SIDE[side]])


def _top(values: np.ndarray, count: int) -> list[int]:
    return np.argsort(-values, kind="stable")[:count].tolist()


def _best(options: pd.DataFrame, count: int) -> list[Row]:
    options = options.assign(worth=options["chance"].clip(upper=SURE_ENOUGH) + NEARNESS_BONUS * options["similarity"])
    examples: list[Row] = []
    originals, keys, uses, per_cue = set(), set(), Counter[str](), Counter[str]()
    for option in options.sort_values("worth", ascending=False, kind="stable").to_dict("records"):
        replacement = fold(option[option["side"]])
        if option["original"] not in originals and option["key"] not in keys and uses[replacement] < MOST_USES:
            examples.append(option | {"worth": option["worth"] - REPEATED_CUE_COST * per_cue[option["cue"]]})
            originals.add(option["original"])
            keys.add(option["key"])
            uses[replacement] += 1
            per_cue[option["cue"]] += 1
    examples.sort(key=lambda example: -example["worth"])
    return [{fact: example[fact] for fact in FACTS} for example in examples[:count]]


def _in_turns(train: pd.DataFrame) -> pd.DataFrame:
    """The triples that carry a top cue, one of each cue in turn. `side` is that of the concept to replace."""
    carriers = top_cue_carriers(train).drop_duplicates("triple")
    turns = np.argsort(carriers.groupby("cue").cumcount().to_numpy(), kind="stable")
    carriers = carriers.iloc[turns]
    return train.loc[carriers["triple"]].assign(
        cue=carriers["cue"].to_numpy(), side=carriers["side"].map(OTHER_SIDE).to_numpy()
    )
