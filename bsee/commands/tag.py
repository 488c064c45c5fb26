from pathlib import Path

import click

from bsee.commands import _applications as shared
from bsee.commands._output import json_bytes, json_option, require_new_output


@click.command()
@click.argument("triples", type=shared.FILE)
@click.argument("titles", type=shared.FILE)
@click.option("--out", required=True, type=shared.FILE, help=shared.OUT_HELP)
@shared.model_option
@shared.predicate_option
@json_option
def command(triples: Path, titles: Path, out: Path, model: Path | None, predicates: list[str], as_json: bool) -> None:
    """Tag the product TITLES with the concepts whose salient TRIPLES they match."""
    from modeling.applications.files import read_titles
    from modeling.applications.tagging import tag_titles

    require_new_output(out, triples, titles)
    with shared.knowledge_in(triples, model) as knowledge:
        rows, counts = tag_titles(read_titles(titles), knowledge, predicates)
    shared.write_rows(rows, out)
    summary = "Wrote {tags:,} tags, on {tagged:,} of {titles:,} titles, to {out}.".format(**counts, out=out)
    click.echo(json_bytes({"out": str(out), **counts}) if as_json else summary)
