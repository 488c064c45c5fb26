from pathlib import Path

import click

from bsee.commands._modeling import metric_lines
from bsee.commands._output import json_bytes, json_option


@click.command()
@click.argument("predictions", type=click.Path(path_type=Path))
@click.argument("gold", type=click.Path(path_type=Path))
@json_option
def command(predictions: Path, gold: Path, as_json: bool) -> None:
    """Measure F1, accuracy and AUC of PREDICTIONS against the labels in GOLD, joined by triple_id."""
    from modeling.prediction_files import evaluate_files

    figures = evaluate_files(predictions, gold)
    if unused := figures["unused_predictions"]:
        click.echo(f"Predictions left out because {gold.name} lacks their triple_id: {unused:,}.", err=True)
    click.echo(json_bytes(figures) if as_json else metric_lines(figures))
