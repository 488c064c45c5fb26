"""`bsee train` on a folder of events."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import click

from bsee.commands._modeling import feature_cache, metric_lines, progress_bar
from bsee.commands._output import json_bytes
from bsee.commands._splits import report_shared_concepts
from projects.errors import Refusal
from projects.tables.table import EmptyTable


def train_on_events(folder: Path, out: Path, as_json: bool, choices: dict[str, Any]) -> None:
    from modeling.metrics import evaluate
    from modeling.plausibility.bins import Bins
    from modeling.plausibility.files import read_bins, read_events
    from modeling.plausibility.model import train_model
    from modeling.plausibility.settings import Settings

    settings = Settings(**{name: choices.pop(name) for name in ("model", "encoder", "seed")})
    if choices.pop("train_share") != 1 or any(value is not None for value in choices.values()):
        raise Refusal("A plausibility model takes only --model, --encoder and --seed.")
    notify, bins_path = partial(click.echo, err=True), folder / "noun_bins.jsonl"
    train = read_events(folder / "train.jsonl", notify)
    try:
        dev = read_events(folder / "dev.jsonl", notify)
    except EmptyTable:
        dev = train[:0]
    bins = read_bins(bins_path, notify) if bins_path.exists() else Bins()

    shared = report_shared_concepts({"train": train, "dev": dev}, folder / "test.jsonl")
    with progress_bar() as progress:
        model = train_model(train, dev, bins, settings, feature_cache(), progress)
    model.save(out)
    predicted = model.predict(dev)
    figures = evaluate(dev["label"], predicted["score"], predicted["plausible"])
    if as_json:
        summary = {"out": str(out), **asdict(model.settings), "train_items": model.trained_on, "dev": figures}
        click.echo(json_bytes(summary | {"shared_concepts": shared}))
    else:
        click.echo(f"Trained {settings.model} on {model.trained_on:,} events, and saved it in {out}.")
        click.echo(f"On dev:\n{metric_lines(figures)}")
