"""The default plausibility model on PEP-3k: three ways to make folds, and what binning fewer nouns costs.

BSEE_SHARED_DATA=DIR python -m benchmarks.plausibility
"""

import argparse
import re

import pandas as pd

from benchmarks.harness import finish
from benchmarks.plausibility_tables import Figures, note, pep3k, record, shared
from bsee.commands._modeling import feature_cache
from modeling.plausibility.bins import Bins
from modeling.plausibility.coverage import first_binned, randomly_binned
from modeling.plausibility.crossval import accuracies
from modeling.plausibility.lexicon import FIELDS, Lexicon, nouns_of
from modeling.plausibility.model import lexicon_for
from modeling.plausibility.settings import Settings

FOLDS = {"random folds": None, "unseen objects": "object", "unseen verbs": "predicate"}
GOALS = {"random folds": 0.93, "unseen objects": 0.88, "unseen verbs": 0.82}
CONDITIONS = ("all-bins", "least-certain", "at-random", "no-bins", "events-adapt")
SHARE = 0.2
SIMPLE_SENTENCE = re.compile(r"^The (.+) (\w+) the (.+)\.$")


def events_adapt() -> pd.DataFrame:
    """Kauf, Ivanova and others' sentences of the form "The X verbed the Y.", plausible or not by design."""
    items = pd.read_csv(shared("events-adapt/items.csv")).query("voice == 'active' and type in ['AI', 'AAN']")
    events = items["sentence"].str.extract(SIMPLE_SENTENCE).set_axis(FIELDS, axis=1)
    return events.assign(label=(items["design"] == "plausible").astype(int)).dropna().drop_duplicates(FIELDS)


def condition(name: str, settings: Settings) -> tuple[pd.DataFrame, Lexicon]:
    if name == "events-adapt":
        table = events_adapt()
        return table, lexicon_for(table, Bins(), settings, feature_cache())
    table, lexicon = pep3k(settings)
    uses = nouns_of(table)
    count = round(SHARE * len(uses))
    known = {
        "all-bins": lexicon.bins,
        "least-certain": first_binned(lexicon, uses, count),
        "at-random": randomly_binned(lexicon.bins, count, settings.seed),
        "no-bins": Bins(),
    }
    return table, lexicon.knowing(known[name])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=CONDITIONS, default=CONDITIONS)
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    options, figures, checks = parser.parse_args(), Figures(), dict[str, bool]()
    settings = Settings(seed=options.seed)
    for name in options.only:
        table, lexicon = condition(name, settings)
        events = lexicon.encode(table)
        note(f"{name}: {len(table):,} events")
        for kind, field in FOLDS.items():
            record(figures, f"{name}, {kind}", accuracies(table, events, settings, runs=options.runs, group_by=field))

    if "all-bins" in options.only:
        checks |= {f"{kind} reach {goal}": figures[f"all-bins, {kind}"] >= goal for kind, goal in GOALS.items()}
        if "least-certain" in options.only:
            loss = figures["all-bins, random folds"] - figures["least-certain, random folds"]
            checks["binning 20% costs at most a point"] = round(loss, 3) <= 0.01
    finish(figures, checks)


if __name__ == "__main__":
    main()
