from pathlib import Path

import click

from bsee.commands import _applications as shared
from bsee.commands._modeling import feature_cache, progress_bar
from bsee.commands._output import json_bytes, json_option, require_new_output


@click.command()
@click.argument("folder", metavar="MODEL", type=click.Path(path_type=Path))
@click.argument("ranked", type=shared.FILE)
@click.option("--out", type=shared.FILE, help=shared.OUT_HELP)
@json_option
def command(folder: Path, ranked: Path, out: Path | None, as_json: bool) -> None:
    """Measure how often MODEL orders two objects of one subject and predicate as the scores in RANKED do."""
    from modeling.applications.files import read_ranked
    from modeling.applications.rankings import compare_with_rankings
    from modeling.salience.model import load_model

    require_new_output(out, ranked)
    triples, model = read_ranked(ranked), load_model(folder, feature_cache())
    with progress_bar() as progress:
        rows, figures = compare_with_rankings(triples, lambda paired: model.predict(paired, progress))
    shared.write_rows(rows, out)
    if as_json:
        click.echo(json_bytes(figures))
    elif figures["reason"]:
        click.echo(f"Pairwise-preference precision is undefined. {figures['reason']}")
    else:
        click.echo("Pairwise-preference precision is {precision:.3f} over {pairs:,} pairs.".format(**figures))
