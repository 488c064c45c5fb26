from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from annotation.kinds import PLAUSIBILITY
from bsee import home
from bsee.commands._modeling import feature_cache, metric_lines, progress_bar
from bsee.commands._output import json_bytes, json_option
from bsee.commands._plausibility import train_on_events
from bsee.commands._splits import report_shared_concepts
from modeling.salience.settings import LOSSES, MASKINGS, MODELS, Settings
from modeling.split_files import (
    FACTORS,
    kind_of,
    read_dev,
    read_labelled,
    read_original,
    read_phrasings,
)


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--model", metavar="NAME", default="default", help=f"One of: {', '.join(MODELS)}.")
@click.option("--encoder", metavar="NAME", default="", help="A hub name or a folder. By default it suits the language.")
@click.option("--seed", default=0, show_default=True, help="The same seed gives the same model.")
@click.option("--train-share", default=1.0, show_default=True, help="Train on this share of the training set.")
@click.option("--epochs", type=float, help="Passes over the training set. 0 leaves pmi untrained, without prompts.")
@click.option("--max-steps", type=int, help="Stop after this many steps, if the epochs have more.")
@click.option("--batch-size", type=int, help="Triples in each step.")
@click.option("--learning-rate", type=float, help="The highest learning rate.")
@click.option("--masking", type=click.Choice(MASKINGS), help="For pmi: a concept whole (default) or token by token.")
@click.option("--loss", type=click.Choice(LOSSES), help="For pmi: mse (default), or the original set's pairwise loss.")
@click.option("--lambda", "fixed_lambda", type=float, help="For pmi: the weight of sufficiency. By default learnt.")
@click.option("--out", metavar="MODEL", required=True, type=click.Path(path_type=Path), help="The folder to write.")
@json_option
def command(folder: Path, out: Path, as_json: bool, **choices: Any) -> None:
    """Train a model on DIR/train.jsonl, and tune it on DIR/dev.jsonl.

    With a `plausible` column it is a plausibility model (default, lr, nn or nn-wk), and otherwise a salience model.
    If a run is stopped, the same command resumes it.
    """
    from modeling.metrics import evaluate
    from modeling.model_folders import require_room_for_model
    from modeling.salience.training import train_model

    require_room_for_model(out)
    if kind_of(folder / "train.jsonl") == PLAUSIBILITY:
        return train_on_events(folder, out, as_json, choices)
    settings = Settings(**choices)
    train = read_original(folder) if settings.loss == "pairwise" else read_labelled(folder / "train.jsonl")
    dev, phrasings = read_dev(folder / "dev.jsonl"), read_phrasings(folder / "predicates.json")
    shared = report_shared_concepts({"train": train, "dev": dev}, folder / "test.jsonl")
    if settings.loss == "pairwise" and train[FACTORS].isna().all(axis=None):
        click.echo("No triple has a sufficiency or a necessity, so the pairwise loss uses salience alone.", err=True)

    with progress_bar() as progress:
        model = train_model(
            train,
            dev,
            settings=settings,
            phrasings=phrasings,
            cache=feature_cache(),
            progress=progress,
            checkpoints=home.folder("checkpoints"),
        )
    model.save(out)
    if not model.tuned:
        click.echo(
            f"dev.jsonl does not hold both labels, so nothing was tuned: the threshold is {model.threshold}.", err=True
        )

    assert model.dev_scores is not None
    figures = evaluate(dev["label"], model.dev_scores, model.dev_scores >= model.threshold)
    if as_json:
        summary = {"out": str(out), **asdict(model.settings), "threshold": model.threshold, "tuned": model.tuned}
        summary |= {"train_items": model.trained_on, "dev": figures, "shared_concepts": shared}
        click.echo(json_bytes(summary))
    else:
        trained = f"Trained {settings.model} on {model.trained_on:,} triples with {model.settings.encoder}"
        click.echo(f"{trained}, and saved it in {out}.")
        click.echo(f"On dev, at the threshold {model.threshold:.3f}:\n{metric_lines(figures)}")
    return None
