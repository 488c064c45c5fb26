from pathlib import Path

import click

from bsee.commands._modeling import feature_cache, progress_bar
from bsee.commands._output import json_bytes, json_option
from modeling.strategies import DEFAULT_STRATEGY, STRATEGIES


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--strategy", type=click.Choice(list(STRATEGIES)), default=DEFAULT_STRATEGY, show_default=True)
@click.option("--batch", type=click.IntRange(1), default=250, show_default=True, help="Labels in each round.")
@click.option("--labels", type=click.IntRange(1), default=4000, show_default=True, help="Labels in all.")
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=0, show_default=True)
@click.option("--encoder", metavar="NAME", default="", help="A hub name or a folder. By default it suits the language.")
@json_option
def command(folder: Path, strategy: str, batch: int, labels: int, seed: int, encoder: str, as_json: bool) -> None:
    """Replay rounds with DIR/train.jsonl as the pool, tuning on dev and scoring on test."""
    from modeling.selection.simulation import simulate
    from modeling.split_files import read_dev, read_labelled, read_phrasings

    train, test = read_labelled(folder / "train.jsonl"), read_labelled(folder / "test.jsonl")
    dev, phrasings = read_dev(folder / "dev.jsonl"), read_phrasings(folder / "predicates.json")
    if labels > len(train):
        click.echo(f"train.jsonl has only {len(train):,} triples, so the curve ends there.", err=True)
    with progress_bar() as progress:
        curve = simulate(
            train,
            dev,
            test,
            strategy=strategy,
            batch=batch,
            labels=labels,
            seed=seed,
            encoder=encoder,
            phrasings=phrasings,
            cache=feature_cache(),
            progress=progress,
        )
    if as_json:
        click.echo(json_bytes({"strategy": strategy, "seed": seed, "curve": curve}))
        return
    click.echo(f"{'Labels':>8} {'Salient':>8} {'AUC':>6} {'F1':>6}")
    for point in curve:
        auc, f1 = ("–" if point[name] is None else f"{point[name]:.3f}" for name in ("auc", "f1"))
        click.echo(f"{point['labels']:>8,} {point['positives']:>8,} {auc:>6} {f1:>6}")
