"""Tables 2 and 3 of Wang, Durrett and Erk, "Modeling Semantic Plausibility by Injecting World Knowledge".

BSEE_SHARED_DATA=DIR python -m benchmarks.plausibility_tables
"""

import argparse
import os
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from benchmarks.harness import finish
from bsee.commands._modeling import feature_cache
from modeling.plausibility.crossval import accuracies
from modeling.plausibility.files import read_bins, read_events
from modeling.plausibility.lexicon import Events, Lexicon
from modeling.plausibility.model import lexicon_for
from modeling.plausibility.propagation import factor_graph, multi_lda, regression, spreading
from modeling.plausibility.propagation.pairs import Pairs, best_setting
from modeling.plausibility.settings import INPUTS, SCHEMES, Settings

METHODS = {
    "label spreading": (spreading.spreading, spreading.NEIGHBOURS),
    "factor graph": (factor_graph.factor_graph, factor_graph.COUPLINGS),
    "multi-LDA": (multi_lda.multi_lda, multi_lda.TOPICS),
    "logistic regression": (regression.logistic, regression.STRENGTHS),
    "factor graph from LR": (factor_graph.factor_graph_from_logistic, factor_graph.COUPLINGS),
    "ordinal LR": (regression.ordinal, regression.STRENGTHS),
}
PERCENTS = (5, 20)
VERBPHYSICS_ATTRIBUTES = ("size", "weight", "strength", "rigidness", "speed")
NO_ANSWER = -42
RANDOM_PAIRS = 10_000
DIMENSIONS = 128

Figures = dict[str, float]


def shared(name: str) -> Path:
    path = Path(os.environ.get("BSEE_SHARED_DATA", ""), name)
    if not path.exists():
        raise SystemExit(f"Set BSEE_SHARED_DATA to the folder that holds {name}.")
    return path


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def record(figures: Figures, name: str, values: list[float]) -> None:
    figures[name] = round(float(np.mean(values)), 3)
    note(f"{name}: {figures[name]:.3f} (CPU {time.process_time():.0f} s)")


def pep3k(settings: Settings) -> tuple[pd.DataFrame, Lexicon]:
    table, bins = read_events(shared("pep3k/events.csv"), note), read_bins(shared("pep3k/noun_bins.csv"), note)
    return table, lexicon_for(table, bins, settings, feature_cache())


def pair_vectors(lexicon: Lexicon, nouns: pd.Index) -> np.ndarray:
    vectors = lexicon.noun_vectors(nouns)
    return normalize(vectors @ randomized_svd(vectors, DIMENSIONS, random_state=0)[2].T)


def on_verbphysics(lexicon: Lexicon) -> Figures:
    """Forbes and Choi's splits, with the pairs on which two of three people agree. Settings are chosen on dev."""
    files = {
        percent: [pd.read_csv(shared(f"verbphysics/train-{percent}/{name}.csv")) for name in ("train", "dev", "test")]
        for percent in PERCENTS
    }
    nouns = pd.Index(np.unique(pd.concat(files[5])[["obj1", "obj2"]]))
    vectors, figures = pair_vectors(lexicon, nouns), Figures()

    def pairs(table: pd.DataFrame, attribute: str) -> Pairs:
        table = table[(table[f"{attribute}-agree"] >= 2) & (table[f"{attribute}-maj"] != NO_ANSWER)]
        places = np.column_stack([nouns.get_indexer(pd.Index(table[column])) for column in ("obj1", "obj2")])
        return Pairs(vectors, places, table[f"{attribute}-maj"].to_numpy())

    for name, (predict, settings) in METHODS.items():
        for percent, tables in files.items():
            found = []
            for attribute in VERBPHYSICS_ATTRIBUTES:
                train, dev, test = (pairs(table, attribute) for table in tables)
                predicted = predict(train, test.nouns, best_setting(predict, settings, train, dev))
                found.append(np.mean(predicted == test.labels))
            record(figures, f"{name}, {percent}%", found)
    return figures


def on_random_pairs(lexicon: Lexicon, events: Events) -> tuple[Figures, dict[tuple[int, str], np.ndarray]]:
    """Also gives the ordinal regression's differences for the events. A fifth of train chooses the settings."""
    places = lexicon.bins.places.dropna().astype(int)
    nouns = places.index.append(events.nouns.names.difference(places.index))
    vectors, figures, differences = pair_vectors(lexicon, nouns), Figures(), {}
    every_pair = np.column_stack(np.triu_indices(len(places), 1))
    random = np.random.default_rng(0)
    drawn = random.permuted(random.permutation(every_pair)[:RANDOM_PAIRS], axis=1)
    of_events = nouns.get_indexer(events.nouns.names)[events.rows[:, [0, 2]]]

    for name in ("logistic regression", "ordinal LR"):
        predict, settings = METHODS[name]
        for percent in PERCENTS:
            count = len(drawn) * percent // 100
            for scheme in reversed(SCHEMES):
                found, columns = [], []
                for attribute in places.to_numpy().T:
                    labels = attribute[drawn[:, 0]] - attribute[drawn[:, 1]]
                    pairs = Pairs(vectors, drawn, np.sign(labels) if scheme == "3-level" else labels)
                    train, test = pairs[:count], pairs[count:]
                    setting = best_setting(predict, settings, train[count // 5 :], train[: count // 5])
                    predicted = predict(train, np.r_[test.nouns, of_events], setting)
                    found.append(np.mean(predicted[: len(test)] == test.labels))
                    columns.append(predicted[len(test) :])
                record(figures, f"{name}, {percent}%, {scheme}", found)
                if name == "ordinal LR":
                    differences[percent, scheme] = np.column_stack(columns)
    return figures, differences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--encoder", default="")
    parser.add_argument("--vectors", default="", help="A file in GloVe's format, in place of an encoder.")
    options, started = parser.parse_args(), time.monotonic()
    with_bins = Settings("nn-wk", options.encoder, options.vectors)
    table, lexicon = pep3k(with_bins)
    events = lexicon.encode(table)
    top = on_verbphysics(lexicon)
    bottom, differences = on_random_pairs(lexicon, events)

    conditions = {"LR": (events, replace(with_bins, model="lr")), "NN": (events, replace(with_bins, model="nn"))}
    conditions["NN+WK-gold"] = events, with_bins
    for (percent, scheme), given in differences.items():
        propagated = replace(events, given_differences=given)
        conditions[f"NN+WK-prop, {percent}%, {scheme}"] = propagated, replace(with_bins, scheme=scheme)
    table_3, variants = Figures(), Figures()
    for name, (encoded, settings) in conditions.items():
        record(table_3, name, accuracies(table, encoded, settings, runs=options.runs))
    # The paper gives no figures for these, so one run each.
    for scheme in SCHEMES:
        for inputs in INPUTS:
            settings = replace(with_bins, scheme=scheme, inputs=inputs)
            record(variants, f"{scheme}, {inputs}", accuracies(table, events, settings))

    seconds = {"seconds": round(time.monotonic() - started), "cpu_seconds": round(time.process_time())}
    finish(
        {"table_2_top": top, "table_2_bottom": bottom, "table_3": table_3, "nn_wk_variants": variants, **seconds},
        {"NN+WK reaches the paper's 0.76": table_3["NN+WK-gold"] >= 0.76},
    )


if __name__ == "__main__":
    main()
