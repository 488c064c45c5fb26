from pathlib import Path

import click

from bsee.commands import _applications as shared
from bsee.commands._output import json_bytes, json_option, require_new_output


@click.command()
@click.argument("triples", type=shared.FILE)
@click.argument("clicks", type=shared.FILE)
@click.option("--out", type=shared.FILE, help=shared.OUT_HELP)
@shared.model_option
@shared.predicate_option
@json_option
def command(
    triples: Path, clicks: Path, out: Path | None, model: Path | None, predicates: list[str], as_json: bool
) -> None:
    """Correlate the salience of TRIPLES with the click-through rates in CLICKS.

    CLICKS has the columns query, title, clicks and impressions. With a position column, rates are corrected for it.
    """
    from modeling.applications.clicks import correlate_clicks
    from modeling.applications.files import read_clicks

    require_new_output(out, triples, clicks)
    with shared.knowledge_in(triples, model) as knowledge:
        rows, figures = correlate_clicks(read_clicks(clicks), knowledge, predicates)
    shared.write_rows(rows, out)
    if as_json:
        click.echo(json_bytes(figures))
    elif figures["reason"]:
        click.echo(f"Spearman's correlation is undefined. {figures['reason']}")
    else:
        correction = "corrected for position" if figures["corrected"] else "with no positions to correct for"
        line = "Spearman's correlation is {spearman:.3f} (p = {p:.2g}) over {triples:,} triples, {correction}."
        click.echo(line.format(**figures, correction=correction))
