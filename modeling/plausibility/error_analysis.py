"""Section 7 of Wang, Durrett and Erk: what the default model gets wrong over many shuffles, and what bins change.

An event counts as wrong when it is misclassified in more than half of the shuffles. The attribute that fixes an event
is the one without which its log odds move furthest the wrong way.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from modeling.measures.bootstrap import interval
from modeling.plausibility.bins import Bins
from modeling.plausibility.coverage import first_binned, randomly_binned
from modeling.plausibility.crossval import VALIDATING, folds_of
from modeling.plausibility.gaussian_process import held_out_log_odds
from modeling.plausibility.lexicon import FIELDS, Lexicon, folded, nouns_of
from projects.progress import Progress, portion, silent

FOLDS = 10
SHUFFLES = 30
GROUPED_SHUFFLES = 3
SHARES = (0.05, 0.1, 0.2, 0.5)
MOST_EVENTS = 4_000
MOST_MISTAKES = 200
MOST_GROUPS = 30
EXAMPLES = 12

Margins = np.ndarray
"""Log odds towards the true label, with a row for each shuffle and a column for each event."""


def analyse(events: pd.DataFrame, lexicon: Lexicon, seed: int, progress: Progress = silent) -> dict[str, Any]:
    """`events` have a `label`, and at least `FOLDS` rows. The result is JSON."""
    events = events.sample(min(len(events), MOST_EVENTS), random_state=seed).sort_index()
    labels, bins, words, uses = events["label"].to_numpy(int), lexicon.bins, folded(events), nouns_of(events)
    protocols = {"random": [folds_of(events, FOLDS, seed + turn) for turn in range(SHUFFLES)]} | {
        field: [folds_of(events, FOLDS, seed + turn, field) for turn in range(GROUPED_SHUFFLES)]
        for field in ("object", "predicate")
        if words[field].nunique() >= FOLDS
    }
    binned = int(uses.index.isin(bins.places.index).sum()) if bins.attributes else 0
    counts = [count for share in SHARES if 1 < (count := round(share * len(uses))) < 0.9 * binned]
    lexicon.encode(events, portion(progress, 0, 0.3))
    fits = 2 + len(bins.attributes) + 2 * len(counts)
    shares_done = iter(np.linspace(0.3, 1, fits, endpoint=False))

    def margins(known: Bins, shuffles: list[list[np.ndarray]] = protocols["random"]) -> Margins:
        progress(VALIDATING, float(next(shares_done)))
        return held_out_log_odds(lexicon.knowing(known).encode(events), labels, shuffles, seed) * (2 * labels - 1)

    def by_protocol(known: Bins) -> dict[str, Margins]:
        found = margins(known, [shuffle for shuffles in protocols.values() for shuffle in shuffles])
        return dict(zip(protocols, np.split(found, np.cumsum([*map(len, protocols.values())])[:-1]), strict=True))

    plain = by_protocol(Bins())
    knowing = by_protocol(bins) if bins.attributes else plain
    before, after = plain["random"], knowing["random"]
    lacking = {name: margins(bins.without(name)) for name in bins.attributes}

    def curve(choose: Callable[[int], Bins]) -> list[dict[str, Any]]:
        found = {0: before, **{count: margins(choose(count)) for count in counts}, binned: after}
        return [{"share": count / len(uses), **_mean(_right(each))} for count, each in found.items()]

    rows = events[[*FIELDS, "label"]].assign(wrong=1 - _right(after), wrong_without_bins=1 - _right(before))
    rows = rows.assign(verb=words["predicate"], fixer=_fixers(after, lacking), margin=after.mean(axis=0))
    rows = rows.sort_values(["wrong", "margin"], ascending=[False, True])
    is_wrong, was_wrong = rows["wrong"] > 0.5, rows["wrong_without_bins"] > 0.5
    fixed, unfixed = rows[was_wrong & ~is_wrong], rows[was_wrong & is_wrong]
    return {
        "events": len(events),
        "shuffles": SHUFFLES,
        "nouns": len(uses),
        "binned": binned,
        "accuracy": {
            name: {"with_bins": _right(knowing[name]).mean(), "without_bins": _right(plain[name]).mean()}
            for name in protocols
        },
        "counts": {"fixed": len(fixed), "unfixed": len(unfixed), "broken": int((is_wrong & ~was_wrong).sum())},
        "attributes": [
            {
                "name": name,
                "binned": int(bins.places[name].reindex(uses.index).notna().sum()),
                "gain": _mean(_right(after) - _right(without)),
                **_group(fixed[fixed["fixer"] == name].sort_values("margin", ascending=False)),
            }
            for name, without in lacking.items()
        ],
        "verbs": [
            {"name": verb, "of": int((rows["verb"] == verb).sum()), **_group(unfixed[unfixed["verb"] == verb])}
            for verb in unfixed["verb"].value_counts().index[:MOST_GROUPS]
        ],
        "mistakes": _records(rows[rows["wrong"] > 0].head(MOST_MISTAKES)),
        "curves": {
            "least_certain": curve(lambda count: first_binned(lexicon, uses, count)),
            "random": curve(lambda count: randomly_binned(bins.of_nouns(uses.index), count, seed)),
        },
    }


def _right(margins: Margins) -> np.ndarray:
    return (margins > 0).mean(axis=0)


def _mean(by_event: np.ndarray) -> dict[str, Any]:
    bounds = interval(lambda weights: float(weights @ by_event / weights.sum()), len(by_event))
    return {"mean": by_event.mean(), "interval": bounds}


def _fixers(knowing: Margins, lacking: dict[str, Margins]) -> np.ndarray | None:
    losses = pd.DataFrame({name: (knowing - without).mean(axis=0) for name, without in lacking.items()})
    return losses.idxmax(axis=1).to_numpy() if lacking else None


def _group(rows: pd.DataFrame) -> dict[str, Any]:
    return {"count": len(rows), "examples": _records(rows.head(EXAMPLES))}


def _records(rows: pd.DataFrame) -> list[dict[Any, Any]]:
    return rows[[*FIELDS, "label", "wrong", "wrong_without_bins"]].to_dict("records")
