"""A made-up world: a thing can lift what is smaller, and can enter what is bigger."""

from itertools import product

import numpy as np
import pandas as pd

from annotation.kinds import LANDMARKS

SIZES = LANDMARKS.question("size").ascending_keys
NOUNS = [f"noun{number}" for number in range(42)]
VERBS = {"lift": 1, "carry": 1, "enter": -1, "inhabit": -1}


def size_of(noun):
    return int(noun[4:]) % len(SIZES)


def is_plausible(subject, predicate, thing):
    return VERBS[predicate] * (size_of(subject) - size_of(thing)) > 0


def events(count=300):
    every = [each for each in product(NOUNS, VERBS, NOUNS) if size_of(each[0]) != size_of(each[2])]
    rows = [every[place] for place in np.random.default_rng(0).permutation(len(every))[:count]]
    table = pd.DataFrame(rows, columns=["subject", "predicate", "object"])
    return table.assign(plausible=[int(is_plausible(*row)) for row in rows])


def bins(nouns=NOUNS):
    return pd.DataFrame({"noun": nouns, "size": [SIZES[size_of(noun)] for noun in nouns]})


def write_vectors(path, *, showing_size):
    """Random vectors in GloVe's format, whose first number may tell a noun's size."""
    vectors = np.random.default_rng(0).normal(size=(len(NOUNS) + len(VERBS), 12))
    vectors[: len(NOUNS), 0] += [2 * showing_size * (size_of(noun) - 3) for noun in NOUNS]
    lines = [" ".join([word, *map("{:.4f}".format, row)]) for word, row in zip([*NOUNS, *VERBS], vectors, strict=True)]
    path.write_text("\n".join(lines) + "\n")
    return path
