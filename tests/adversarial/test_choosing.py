from collections import Counter

import numpy as np
import pandas as pd

from adversarial.choosing.kinds import Kinds
from adversarial.choosing.replacements import MOST_USES, propose_examples
from datasets.concepts import loose_keys

SPORTS, CHORES = [f"sport{n}" for n in range(40)], [f"chore{n}" for n in range(40)]


def encode(concepts):
    """Sports are like each other, and so are chores. Each is most like those with the next numbers."""

    def vector(concept):
        number = int("".join(filter(str.isdigit, concept)) or 0)
        return [
            concept.startswith("sport"),
            concept.startswith("chore"),
            3 * np.cos(number / 14),
            3 * np.sin(number / 14),
        ]

    return np.array([vector(concept) for concept in concepts], dtype=float)


def world(cue, subjects):
    """Sports need things, and chores do not. The cue comes with some subjects only."""
    pairs = [(subject, cue) for subject in subjects] + [
        (each, f"thing{n % 40}") for n, each in enumerate(SPORTS + CHORES)
    ]
    rows = pd.DataFrame(pairs, columns=["subject", "object"]).assign(predicate="requires")
    labels = np.where(rows["subject"].isin(SPORTS), "salient", "not_salient")
    return rows.assign(label=labels, triple_id=rows.index.astype(str))


def propose(train, count=6, types=(), barred=(), taken=()):
    kinds = Kinds(train, types, barred)
    examples = propose_examples(train, kinds, {*loose_keys(train), *taken}, encode, count)
    return pd.DataFrame([each for each in examples if each["cue"] == "shoes"])


def test_the_cue_stays_and_the_replacement_is_one_that_should_turn_the_label():
    for subjects, intended, others in ((SPORTS, "not_salient", CHORES), (CHORES, "salient", SPORTS)):
        examples = propose(world("shoes", subjects[:6]))
        assert set(zip(examples["object"], examples["intended"], strict=True)) == {("shoes", intended)}
        assert set(examples["subject"]) < set(others[:20])
        assert examples["subject"].is_unique
        assert set(examples["replaced"]) <= set(subjects[:6])


def test_a_replacement_has_the_listed_type_and_is_neither_barred_nor_taken():
    train = world("shoes", SPORTS[:6])
    types = [*((each, "event") for each in [*SPORTS[:6], "Chore1", "chore2", "chore77"]), ("chore3", "audience")]
    taken = loose_keys(pd.DataFrame([{"subject": "chore-2", "predicate": "Requires", "object": "shoes"}]))
    assert list(propose(train, types=types, barred={"chore1"}, taken=taken)["subject"]) == ["chore77"]


def test_no_replacement_is_used_so_often_that_it_becomes_a_cue():
    train = world("shoes", SPORTS[:9])
    train.loc[:8, "object"] = [f"shoes {letter}" for letter in "abcdefghi"]
    types = [(each, "event") for each in [*SPORTS[:9], "chore1"]]
    assert max(Counter(propose(train, 30, types)["subject"]).values()) == MOST_USES


def test_without_a_cue_nothing_is_encoded():
    train = pd.DataFrame([["1", "a", "p", "b", "yes"], ["2", "c", "p", "d", "no"]])
    train.columns = ["triple_id", "subject", "predicate", "object", "label"]
    assert propose_examples(train, Kinds(train, [], []), set(), None, 5) == []
