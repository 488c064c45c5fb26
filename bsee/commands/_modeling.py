"""What the model commands share."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tqdm import tqdm

from bsee import home
from projects.progress import Progress

METRIC_NAMES = {"f1": "F1", "accuracy": "Accuracy", "auc": "AUC"}


def feature_cache() -> Path:
    return home.folder("features")


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """On standard error. A log file gets a line now and then, and quick work shows no bar."""
    layout = "{desc}{percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    interval = 0.2 if sys.stderr.isatty() else 10
    with tqdm(total=1, bar_format=layout, mininterval=interval, miniters=0, delay=0.5, smoothing=0.05) as bar:

        def report(stage: str, share: float) -> None:
            bar.set_description(stage, refresh=False)
            bar.update(share - bar.n)

        yield report


def metric_lines(figures: Mapping[str, Any]) -> str:
    lines = [f"{'Items':<9} {figures['items']:,}"]
    for key, name in METRIC_NAMES.items():
        value = f"undefined. {figures['reasons'][key]}" if figures[key] is None else f"{figures[key]:.3f}"
        lines.append(f"{name:<9} {value}")
    return "\n".join(lines)
