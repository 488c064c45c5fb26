"""Public crowd sets with known truth: folders that hold `answers.csv` and `truth.csv`."""

import os
from argparse import ArgumentParser
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from annotation.answer_files import read_answers
from benchmarks.simulated_votes import Crowd


@dataclass(frozen=True)
class RatedEvents(Crowd):
    """Ratings from 1 to 7 of sentences that are plausible or not by design. A 4 is half right."""

    def accuracy(self, labels: pd.Series) -> float:
        rating = labels.reindex(self.truth.index).astype(float)
        is_right = (rating > 4).where(self.truth == "plausible", rating < 4)
        return 100 * float(is_right.mean() + (rating == 4).mean() / 2)


def add_data_option(parser: ArgumentParser) -> None:
    folder = os.environ.get("BSEE_SHARED_DATA")
    parser.add_argument("--data", type=Path, default=folder, required=not folder, help="default: BSEE_SHARED_DATA")


def crowd_sets(data: Path) -> dict[str, Crowd]:
    return {folder.name.removeprefix("crowd-"): Crowd(*_read(folder)) for folder in sorted(data.glob("crowd-*"))}


def rated_events(data: Path) -> Crowd:
    return RatedEvents(*_read(data / "events-adapt"), ordinal=True)


def _read(folder: Path) -> tuple[pd.DataFrame, pd.Series, list[str]]:
    answers = read_answers(folder / "answers.csv").frame
    truth = pd.read_csv(folder / "truth.csv", dtype=str, index_col="item")["label"]
    return answers, truth, sorted(answers["label"].unique())
