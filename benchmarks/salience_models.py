"""Trains one salience model on a folder of splits, and measures it on test: quality, budget and CPU time.

    python -m benchmarks.salience_models SPLITS --model kg-bert --max-steps 30 --dev-size 150 --test-size 500

SPLITS may instead be the events.csv of the physical plausibility data, which is split 70/15/15 at random.
"""

import argparse
import tempfile
import time
from dataclasses import asdict
from pathlib import Path

import pandas as pd

from benchmarks.harness import finish
from modeling.metrics import evaluate
from modeling.salience.settings import LOSSES, MASKINGS, MODELS, Settings
from modeling.salience.training import train_model
from modeling.split_files import read_labelled


def splits_of(path: Path) -> list[pd.DataFrame]:
    if path.is_dir():
        return [read_labelled(path / f"{name}.jsonl") for name in ("train", "dev", "test")]
    events = pd.read_csv(path, dtype=str, keep_default_na=False).sample(frac=1, random_state=0)
    events["label"] = events["plausible"].isin(["1", "yes"]).astype(int)
    first, second = round(0.7 * len(events)), round(0.85 * len(events))
    return [events[:first], events[first:second], events[second:]]


def sample_of(triples: pd.DataFrame, size: int | None) -> pd.DataFrame:
    return triples.sample(min(size, len(triples)), random_state=0) if size else triples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("splits", type=Path)
    parser.add_argument("--model", choices=MODELS, default="default")
    parser.add_argument("--encoder", default="")
    parser.add_argument("--epochs", type=float)
    parser.add_argument("--max-steps", type=int)
    parser.add_argument("--masking", choices=MASKINGS)
    parser.add_argument("--loss", choices=LOSSES)
    parser.add_argument("--dev-size", type=int, help="Choose the threshold on this many of dev's triples.")
    parser.add_argument("--test-size", type=int, help="Measure on this many of test's triples.")
    parser.add_argument("--cache", type=Path, help="A folder of features to keep. By default they start empty.")
    choices = vars(parser.parse_args())
    train, dev, test = splits_of(choices.pop("splits"))
    dev, test = sample_of(dev, choices.pop("dev_size")), sample_of(test, choices.pop("test_size"))
    kept_cache = choices.pop("cache")

    losses: list[float] = []
    with tempfile.TemporaryDirectory() as cache:
        start = time.process_time()
        model = train_model(
            train,
            dev,
            settings=Settings(**choices),
            phrasings={},
            cache=kept_cache or Path(cache),
            on_step=lambda step, steps, loss: losses.append(loss),
        )
        trained = time.process_time()
        scores = model.score(test)
        scored = time.process_time()

    assert model.dev_scores is not None
    bands = test.assign(score=scores, band=pd.cut(scores, [0, 0.2, 0.4, 0.6, 0.8, 1])).groupby("band", observed=True)
    figures = {
        "settings": asdict(model.settings),
        "steps": len(losses),
        "dev": evaluate(dev["label"], model.dev_scores, model.dev_scores >= model.threshold),
        "test": evaluate(test["label"], scores, scores >= model.threshold),
        "test_calibration": {
            str(band): [len(rows), round(rows["score"].mean(), 2), round(rows["label"].mean(), 2)]
            for band, rows in bands
        },
        "training_cpu_seconds": round(trained - start),
        "scored_per_cpu_second": round(len(test) / (scored - trained), 1),
    }
    finish(figures, {"better than chance on test": evaluate(test["label"], scores, scores > 0.5)["auc"] > 0.5})


if __name__ == "__main__":
    main()
