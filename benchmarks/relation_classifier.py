"""The relation classifier's macro-F1 on SemEval-2010 Task 8, and the CPU time that it takes.

BSEE_SHARED_DATA=DIR python -m benchmarks.relation_classifier [--labels 50] [--test]
"""

import argparse
import json
import os
import sys
import time
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd

from modeling.measures.bootstrap import interval
from modeling.relation.classifier import RelationClassifier, train_classifier
from modeling.relation.macro_f1 import macro_f1
from modeling.relation.marking import Sentence
from modeling.relation.settings import Settings

DEV_SIZE = 800


def sentences_of(rows: pd.DataFrame) -> list[Sentence]:
    spans = zip(rows["text"], rows["head_span"], rows["tail_span"], strict=True)
    return [Sentence.around(text, tuple(head), tuple(tail)) for text, head, tail in spans]


def measure(classifier: RelationClassifier, rows: pd.DataFrame) -> dict[str, object]:
    started = time.process_time()
    predicted = [classifier.relations[best] for best in classifier.probabilities(sentences_of(rows)).argmax(axis=1)]
    speed = len(rows) / (time.process_time() - started)
    score = macro_f1(rows["relation"].tolist(), predicted, "Other", lambda label: label.partition("(")[0])
    return {
        "macro_f1": score(np.ones(len(rows))),
        "interval": interval(score, len(rows)),
        "sentences_per_cpu_second": round(speed),
    }


def report_step(step: int, steps: int, loss: float) -> None:
    if step % 25 == 0:
        print(f"step {step} of {steps}: loss {loss:.3f}, {time.process_time():.0f} CPU s", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", default="")
    parser.add_argument("--epochs", type=float)
    parser.add_argument("--blank-share", type=float, default=Settings.blank_share)
    parser.add_argument("--labels", type=int, nargs="+", default=[None], help="train on only so many sentences")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--test", action="store_true", help="also score the test set, once the settings are final")
    options = parser.parse_args()
    folder = Path(os.environ["BSEE_SHARED_DATA"]) / "semeval2010-task8"
    shuffled = pd.read_json(folder / "train.jsonl", lines=True).sample(frac=1, random_state=0)
    held_out = {"dev": shuffled.iloc[:DEV_SIZE]}
    if options.test:
        held_out["test"] = pd.read_json(folder / "test.jsonl", lines=True)

    settings = Settings(options.encoder, options.epochs, blank_share=options.blank_share, seed=options.seed)
    for labels in options.labels:
        train, started = shuffled.iloc[DEV_SIZE:].iloc[:labels], time.process_time()
        classifier = train_classifier(sentences_of(train), train["relation"].tolist(), settings, on_step=report_step)
        run = {"labels": len(train), "cpu_seconds": round(time.process_time() - started), **asdict(classifier.settings)}
        print(json.dumps(run | {name: measure(classifier, rows) for name, rows in held_out.items()}), flush=True)


if __name__ == "__main__":
    main()
