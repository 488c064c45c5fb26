from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from datasets.splitting.split import DEFAULT_RATIOS, SPLITS, Split, generator, target_shares


def split_at_random(
    triples: pd.DataFrame,
    *,
    ratios: Sequence[float] = DEFAULT_RATIOS,
    seed: int = 0,
    fixed: Mapping[str, str] | None = None,
) -> Split:
    """Deal the triples out in random order. Rows with one `key` stay together, and none is left out."""
    shares = target_shares(ratios)
    codes, index = pd.factorize(triples["key"], sort=True)
    keys, copies = index.tolist(), np.bincount(codes).tolist()
    placements = {key: fixed[key] for key in keys if key in fixed} if fixed else {}

    room = dict(zip(SPLITS, (shares * len(triples)).tolist(), strict=True))
    for key, count in zip(keys, copies, strict=True):
        if key in placements:
            room[placements[key]] -= count
    open_splits = [name for name, share in zip(SPLITS, shares, strict=True) if share]
    for unit in generator(seed).permutation(len(keys)).tolist():
        if keys[unit] not in placements:
            placements[keys[unit]] = roomiest = max(open_splits, key=room.__getitem__)
            room[roomiest] -= copies[unit]
    return Split(pd.Series([placements[key] for key in triples["key"].tolist()], triples.index, dtype=str), placements)


def split_groups_at_random(
    triples: pd.DataFrame, groups: "pd.Series[str]", *, ratios: Sequence[float], seed: int, fixed: Mapping[str, str]
) -> Split:
    """As `split_at_random`, but a new triple goes wherever the rest of its group does."""
    keys = triples["key"]
    is_placed = keys.isin(fixed.keys())
    in_order = pd.DataFrame({"key": keys, "is_new": ~is_placed}).sort_values(["is_new", "key"])
    leaders = in_order["key"].groupby(groups).transform("first")
    rows = split_at_random(
        triples.assign(key=keys.where(is_placed, leaders)), ratios=ratios, seed=seed, fixed=fixed
    ).rows
    return Split(rows, dict(zip(keys.tolist(), rows.tolist(), strict=True)))
