"""Adversarial examples count only once confirmed, go to train only, and bring no dev or test concept with them."""

from collections.abc import Mapping

import pandas as pd

from annotation.models import Task
from datasets.concepts import concepts_of, holds_any

ADVERSARIAL = "adversarial"
HELD_OUT = ("dev", "test")


def mark_adversarial(task: Task, items: pd.DataFrame) -> pd.DataFrame:
    """Adds `adversarial`, and the label that such an item was `intended` to have, to a frame by item id."""
    proposed = task.items.filter(provenance__source=ADVERSARIAL).values_list("pk", "provenance")
    intended = pd.Series({pk: provenance.get("intended") for pk, provenance in proposed}, dtype=object)
    return items.assign(adversarial=items.index.isin(intended.index), intended=intended.reindex(items.index))


def is_unconfirmed(items: pd.DataFrame) -> "pd.Series[bool]":
    return items["adversarial"] & (items["label"] != items["intended"])


def brings_held_out_concept(examples: pd.DataFrame, others: pd.DataFrame, placed: Mapping[str, str]) -> pd.Series:
    """`others` are the ordinary items with their `split`, and `placed` the splits that concepts have been given."""
    held_out = {concept for concept, split in placed.items() if split in HELD_OUT}
    return holds_any(examples, held_out | concepts_of(others[others["split"].isin(HELD_OUT)]))
