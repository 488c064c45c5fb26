import json
from dataclasses import asdict
from pathlib import Path

import click
import pandas as pd

from bsee.commands._modeling import feature_cache, metric_lines, progress_bar
from modeling.salience.settings import MODELS, Settings
from modeling.split_files import read_dev, read_labelled, read_phrasings, read_triples, shared_concepts
from projects.errors import Refusal
from projects.tables.table import EmptyTable

EXAMPLES_SHOWN = 3


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--model", "model_name", metavar="NAME", default="default", help=f"One of: {', '.join(MODELS)}.")
@click.option("--encoder", metavar="NAME", default="", help="A hub name or a folder. By default it suits the language.")
@click.option("--seed", default=0, show_default=True, help="Recorded with the model.")
@click.option("--out", metavar="MODEL", required=True, type=click.Path(path_type=Path), help="The folder to write.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(folder: Path, model_name: str, encoder: str, seed: int, out: Path, as_json: bool) -> None:
    """Train a salience model on DIR/train.jsonl, and tune it on DIR/dev.jsonl."""
    from modeling.metrics import evaluate
    from modeling.salience.model import require_room_for_model
    from modeling.salience.training import train_model

    settings = Settings(model_name, encoder, seed)
    require_room_for_model(out)
    train, dev = read_labelled(folder / "train.jsonl"), read_dev(folder / "dev.jsonl")
    phrasings = read_phrasings(folder / "predicates.json")
    shared = report_shared_concepts({"train": train, "dev": dev}, folder / "test.jsonl")

    with progress_bar() as progress:
        model = train_model(
            train, dev, settings=settings, phrasings=phrasings, cache=feature_cache(), progress=progress
        )
    model.save(out)
    if not model.tuned:
        click.echo(
            f"dev.jsonl does not hold both labels, so nothing was tuned: the threshold is {model.threshold}.", err=True
        )

    scores = model.score(dev)
    figures = evaluate(dev["label"], scores, scores >= model.threshold)
    if as_json:
        summary = {"out": str(out), **asdict(model.settings), "threshold": model.threshold, "tuned": model.tuned}
        summary |= {"train_items": len(train), "dev": figures, "shared_concepts": shared}
        click.echo(json.dumps(summary, ensure_ascii=False))
    else:
        click.echo(f"Trained on {len(train):,} triples with {model.settings.encoder}, and saved in {out}.")
        click.echo(f"On dev, at the threshold {model.threshold:.3f}:\n{metric_lines(figures)}")


def report_shared_concepts(splits: dict[str, pd.DataFrame], test: Path) -> dict[str, int]:
    """Only the concepts of test are read, never its labels."""
    try:
        if test.exists():
            splits = {**splits, "test": read_triples(test)}
    except EmptyTable:
        pass
    except Refusal as refusal:
        click.echo(f"test.jsonl was not checked for shared concepts. {refusal}", err=True)
    counts = {}
    for (first, second), concepts in shared_concepts(splits).items():
        counts[f"{first}-{second}"] = len(concepts)
        if concepts:
            click.echo(
                f"Concepts shared by {first} and {second}: {len(concepts):,}, such as "
                f"{', '.join(concepts[:EXAMPLES_SHOWN])}. Figures on {second} may be higher than on new concepts.",
                err=True,
            )
    return counts
