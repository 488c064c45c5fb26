import random

import pandas as pd

CHARACTERS = [chr(code) for code in range(0x4E00, 0x5600)]


def made_up_triples(count, seed, noise=0.0):
    """Nonsense concepts, new with each seed. A third are salient: those whose object repeats part of the subject."""
    chance = random.Random(seed)
    rows = []
    for place in range(count):
        related = place % 3 == 0
        subject = "".join(chance.sample(CHARACTERS, chance.randint(3, 4)))
        object_ = subject[:2] if related else "".join(chance.sample(CHARACTERS, 2))
        rows.append((subject, "品类_适用_场景", object_, int(related != (chance.random() < noise))))
    return pd.DataFrame(rows, columns=["subject", "predicate", "object", "label"])


FEW_CHARACTERS = "".join(CHARACTERS[:12]) + "品类适用于场景"


def triples_told_by_object(count, seed):
    """Few characters, which a network learns in a few steps. The object alone says whether a triple is salient."""
    chance = random.Random(seed)
    rows = []
    for place in range(count):
        subject = "".join(chance.choices(FEW_CHARACTERS[:8], k=chance.randint(2, 3)))
        rows.append((subject, "品类_适用_场景", FEW_CHARACTERS[8 + place % 4], place % 2))
    return pd.DataFrame(rows, columns=["subject", "predicate", "object", "label"])
