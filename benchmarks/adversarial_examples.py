"""How often a chosen replacement turns the label, on the real triples, and what the proposals look like.

BSEE_SHARED_DATA=DIR python -m benchmarks.adversarial_examples

Nobody has labelled the proposals. So half of train is hidden, and a replacement is chosen among the hidden triples
that differ from a cue's triple in the other concept alone. Their labels are the annotators'.
"""

import argparse
import os
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from adversarial.choosing.guesser import Guesser
from adversarial.choosing.kinds import Kinds
from adversarial.choosing.meanings import Meanings
from adversarial.choosing.replacements import OTHER_SIDE, propose_examples
from bsee.commands._modeling import feature_cache
from datasets.concepts import loose_keys
from datasets.cues.applicability import top_cue_carriers
from modeling.encoders.files import find_encoder
from modeling.encoders.language import MULTILINGUAL, SENTENCE_ENCODERS
from modeling.plausibility.vectors import EncodedWords


def turned(train: pd.DataFrame, meanings: Meanings, seed: int) -> list[dict[str, str | float]]:
    """For each concept with a top cue and at least two hidden triples, whether each way of choosing turns its label."""
    hidden = train.sample(frac=0.5, random_state=seed)
    seen = train.drop(hidden.index)
    guesser, outcomes, done = Guesser(seen, meanings), [], set()
    for triple, kept in top_cue_carriers(seen)[["triple", "side"]].to_numpy().tolist():
        original, side = seen.loc[triple], OTHER_SIDE[kept]
        options = hidden[(hidden[kept] == original[kept]) & (hidden["predicate"] == original["predicate"])]
        if len(options) < 2 or (kept, original[kept]) in done:
            continue
        done.add((kept, original[kept]))
        intended = "1" if original["label"] == "0" else "0"
        turns = (options["label"] == intended).to_numpy()
        nearest = meanings.of(options[side]).nearness(meanings.of([original[side]])).argmax()
        guessed = guesser.chances(options, intended).argmax()
        ways = {"at random": turns.mean(), "nearest": turns[nearest], "guessed": turns[guessed], "best": turns.max()}
        outcomes.append({"intended": intended} | {way: float(value) for way, value in ways.items()})
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", default=SENTENCE_ENCODERS[MULTILINGUAL])
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--count", type=int, default=100)
    options = parser.parse_args()
    path = Path(os.environ["BSEE_SHARED_DATA"]) / "bsee" / "concept" / "train.jsonl"
    train = pd.read_json(path, lines=True, dtype=False).rename(columns={"salience": "label"})
    files = find_encoder(options.encoder)

    def encode(concepts: Sequence[str]) -> np.ndarray:
        return EncodedWords(files.name, files.revision, MULTILINGUAL, feature_cache()).nouns(concepts)

    concepts = sorted({*train["subject"], *train["object"]})
    meanings = Meanings(concepts, encode(concepts))
    outcomes = pd.DataFrame([row for seed in range(options.seeds) for row in turned(train, meanings, seed)])
    by_intention = outcomes.groupby("intended")
    print(by_intention.mean().round(3).assign(cases=by_intention.size()).to_string())

    started = time.process_time()
    examples = propose_examples(train, Kinds(train, [], []), set(loose_keys(train)), encode, options.count)
    print(f"{len(examples)} proposals in {time.process_time() - started:.1f} CPU s, with the concepts already encoded")
    print(pd.DataFrame(examples).drop(columns="original").to_csv(sep="\t", index=False))


if __name__ == "__main__":
    main()
