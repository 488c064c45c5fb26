from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import click

from bsee.commands._modeling import feature_cache, progress_bar
from bsee.commands._output import json_bytes, json_option
from modeling.plausibility.settings import INPUTS, MODELS, SCHEMES, Settings
from projects.errors import Refusal
from projects.progress import portion

FILE = click.Path(path_type=Path)


@click.command()
@click.argument("path", metavar="EVENTS", type=FILE)
@click.option("--bins", "bins_path", metavar="F", type=FILE, help="A noun to a row, and an attribute to a column.")
@click.option("--model", metavar="NAME", default="default", help=f"One of: {', '.join(MODELS)}.")
@click.option("--group-by", type=click.Choice(["predicate", "object", "subject"]), help="Test on unseen words.")
@click.option("--folds", type=click.IntRange(min=2), default=10, show_default=True)
@click.option("--runs", type=click.IntRange(1, 1000), default=1, show_default=True, help="Shuffles to average.")
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True)
@click.option("--encoder", metavar="NAME", default="", help="A hub name or a folder. By default it suits the language.")
@click.option("--vectors", metavar="F", default="", help="Word vectors in GloVe's format, in place of an encoder.")
@click.option("--scheme", type=click.Choice(SCHEMES), default=SCHEMES[0], help="For nn-wk: how two nouns compare.")
@click.option("--inputs", type=click.Choice(INPUTS), default=INPUTS[0], help="For nn-wk: embedded, or one-hot.")
@json_option
def command(
    path: Path, bins_path: Path | None, group_by: str | None, folds: int, runs: int, as_json: bool, **choices: Any
) -> None:
    """Cross-validate a plausibility model on EVENTS: subject, predicate, object and plausible."""
    from modeling.plausibility.bins import Bins
    from modeling.plausibility.files import read_bins, read_events

    settings, notify = Settings(**choices), partial(click.echo, err=True)
    table = read_events(path, notify)
    bins = read_bins(bins_path, notify) if bins_path else Bins()
    if table["label"].nunique() < 2:
        raise Refusal("{file} needs both plausible and implausible events.", file=path.name)

    from modeling.plausibility.crossval import accuracies, folds_of
    from modeling.plausibility.lexicon import nouns_of
    from modeling.plausibility.model import lexicon_for
    from modeling.plausibility.vectors import naming

    folds_of(table, folds, settings.seed, group_by)
    with progress_bar() as progress:
        lexicon = lexicon_for(table, bins, settings, feature_cache(), portion(progress, 0, 0.2))
        events, step = lexicon.encode(table, portion(progress, 0.2, 0.5)), portion(progress, 0.5, 1)
        found = accuracies(table, events, settings, folds=folds, runs=runs, group_by=group_by, progress=step)

    nouns = nouns_of(table).index
    binned = int(nouns.isin(lexicon.bins.places.index).sum())
    if settings.kind.uses_bins and not lexicon.bins.attributes:
        notify("There are no bins that tell nouns apart, so the model uses the word vectors alone.")
    elif settings.kind.uses_bins and binned < len(nouns):
        notify(f"Nouns whose bins were predicted: {len(nouns) - binned:,} of {len(nouns):,}.")
    if lacking := sorted(getattr(lexicon.vectors, "missing", ())):
        notify(f"Words without a vector: {len(lacking):,}, such as {', '.join(lacking[:3])}.")
    if as_json:
        summary = {"accuracy": fmean(found), "runs": found, "events": len(table), "folds": folds, "group_by": group_by}
        summary |= {"nouns": len(nouns), "binned_nouns": binned, **vars(naming(lexicon.vectors, settings))}
        click.echo(json_bytes(summary))
    else:
        kind = f"unseen {group_by}s" if group_by else "random events"
        click.echo(f"Accuracy {fmean(found):.3f} on {len(table):,} events, in {folds} folds of {kind}.")
