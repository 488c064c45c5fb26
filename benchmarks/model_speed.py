"""The baselines beside a plain transformers loop: a sequence classifier, in batches padded to 128 tokens.

    python -m benchmarks.model_speed SPLITS

Rates are triples for each CPU second, on one thread. The plain loop is also timed with padding to each batch's longest.
"""

import argparse
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from benchmarks.harness import finish
from benchmarks.pmi_speed import PADDED_LENGTH, rate
from modeling.salience.baselines.classifier import texts_of
from modeling.salience.scorer import Lesson, Setup, module_of
from modeling.salience.sentences import FIELDS
from modeling.salience.settings import Settings
from modeling.salience.training import prepare
from modeling.split_files import read_labelled
from projects.progress import silent

BATCH_SIZE = 16
PADDINGS: dict[str, dict[str, Any]] = {
    "plain, padded to 128": {"padding": "max_length", "max_length": PADDED_LENGTH},
    "plain, padded to the longest": {"padding": "longest"},
}


def plain_rates(folder: Path, triples: pd.DataFrame, padding: Mapping[str, Any]) -> dict[str, float]:
    tokenizer, network = (
        AutoTokenizer.from_pretrained(folder),
        AutoModelForSequenceClassification.from_pretrained(folder),
    )
    optimizer = torch.optim.AdamW(network.parameters(), lr=1e-5)
    texts = [tokenizer.sep_token.join(row) for row in zip(*(texts_of(triples, field) for field in FIELDS), strict=True)]
    labels = torch.tensor(triples["label"].to_numpy())

    def run(training: bool) -> None:
        network.train(training)
        for start in range(0, len(texts), BATCH_SIZE):
            inputs = tokenizer(texts[start : start + BATCH_SIZE], return_tensors="pt", **padding)
            with torch.set_grad_enabled(training):
                loss = network(**inputs, labels=labels[start : start + BATCH_SIZE]).loss
            if training:
                loss.backward()
                optimizer.step()
                optimizer.zero_grad()

    # The optimiser's first step also allocates its state.
    network(**tokenizer(texts[:1], return_tensors="pt"), labels=labels[:1]).loss.backward()
    optimizer.step()
    return {"training": rate(len(texts), lambda: run(True)), "scoring": rate(len(texts), lambda: run(False))}


def our_rates(setup: Setup, train: pd.DataFrame, scored: int) -> dict[str, float]:
    ends: list[float] = []
    lesson = Lesson(train, None, silent, lambda *_: ends.append(time.process_time()), None)
    model = module_of(setup.settings).train(setup, lesson)
    return {
        "training": (len(ends) - 1) * BATCH_SIZE / (ends[-1] - ends[0]),
        "scoring": rate(scored, lambda: model.outputs(train[:scored], silent)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("splits", type=Path)
    parser.add_argument("--encoder", default="")
    parser.add_argument("--models", nargs="+", default=["bertsage", "kg-bert", "star", "pkgc"])
    parser.add_argument("--steps", type=int, default=5, help="Training steps of each model.")
    parser.add_argument("--score", type=int, default=160, help="Triples that each model scores.")
    options = parser.parse_args()
    torch.set_num_threads(1)
    train, rates = read_labelled(options.splits / "train.jsonl"), {}
    for name in options.models:
        settings = Settings(name, options.encoder, max_steps=options.steps + 1, batch_size=BATCH_SIZE)
        setup = prepare(train, settings, {}, Path(tempfile.gettempdir()))
        rates[name] = our_rates(setup, train, options.score)
    for (name, padding), batches in zip(PADDINGS.items(), (1, options.steps), strict=True):
        rates[name] = plain_rates(setup.encoder_files().folder, train[: batches * BATCH_SIZE], padding)
    finish({name: {kind: round(value, 1) for kind, value in both.items()} for name, both in rates.items()}, {})


if __name__ == "__main__":
    main()
