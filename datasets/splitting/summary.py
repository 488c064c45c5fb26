"""How near a split came to what was asked."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from datasets.splitting.split import LEFT_OUT, SPLITS, Split, target_shares
from projects.errors import gettext_noop
from projects.text import fold

NOTABLE_SIZE_GAP = 0.05

TOO_FEW = gettext_noop("There are too few different triples to meet the ratios.")
TOO_CONNECTED = gettext_noop(
    "The triples have too many concepts in common to meet the ratios with no concept in two splits. "
    "Add triples about other concepts, or split at random."
)


def summarise(triples: pd.DataFrame, split: Split, ratios: Sequence[float], *, by_concept: bool) -> dict[str, Any]:
    """Sizes, the share kept, and the largest gaps in size and in mix (from 0 to 1), for a split made afresh.

    `missed` lists the splits that are empty or far from their ratio, and `reason` says why.
    """
    sizes = split.sizes
    kept = len(triples) - sizes[LEFT_OUT]
    shares = dict(zip(SPLITS, target_shares(ratios).tolist(), strict=True))
    gaps = {name: abs(sizes[name] / max(kept, 1) - share) for name, share in shares.items()}
    missed = [name for name in SPLITS if shares[name] and (not sizes[name] or gaps[name] > NOTABLE_SIZE_GAP)]
    too_few = triples["key"].nunique() * min(filter(None, shares.values())) < 2
    return {
        "sizes": sizes,
        "kept": kept / max(len(triples), 1),
        "size_gap": max(gaps.values()),
        "mix_gap": max(_mix_gap(triples[name], split) for name in ("predicate", "label") if name in triples),
        "missed": missed,
        "reason": (TOO_FEW if too_few or not by_concept else TOO_CONNECTED) if missed else None,
    }


def _mix_gap(values: "pd.Series[str]", split: Split) -> float:
    folded = values.map({value: fold(value) for value in values.unique()})
    overall = folded.value_counts(normalize=True)
    parts = (folded[split.rows == name].value_counts(normalize=True) for name in SPLITS)
    return max((float(part.sub(overall, fill_value=0).abs().max()) for part in parts if len(part)), default=0.0)
