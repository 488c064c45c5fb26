from importlib import import_module
from pathlib import Path

import click

from bsee.commands._modeling import feature_cache, progress_bar
from bsee.commands._output import json_bytes, json_option, require_new_output
from modeling.model_folders import read_manifest
from modeling.plausibility.settings import FORMAT as PLAUSIBILITY_FORMAT
from modeling.split_files import read_triples
from projects.tables.writing import jsonl_bytes


@click.command()
@click.argument("folder", metavar="MODEL", type=click.Path(path_type=Path))
@click.argument("path", metavar="TRIPLES", type=click.Path(path_type=Path))
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The JSON Lines to write.")
@json_option
def command(folder: Path, path: Path, out: Path, as_json: bool) -> None:
    """Write triple_id, salience and score for each row of TRIPLES. A pmi model adds its factors.

    A plausibility model writes plausible in place of salience.
    """
    if read_manifest(folder).get("format") == PLAUSIBILITY_FORMAT:
        package, verdict, column = "modeling.plausibility", "plausible", "plausible"
    else:
        package, verdict, column = "modeling.salience", "salient", "salience"
    model = import_module(f"{package}.model").load_model(folder, feature_cache())
    triples = read_triples(path)
    require_new_output(out, path)
    out.parent.mkdir(parents=True, exist_ok=True)

    with progress_bar() as progress:
        predictions = model.predict(triples, progress)
    verdicts = predictions.pop(verdict)
    records = (dict(zip(predictions.columns, row, strict=True)) for row in predictions.itertuples(index=False))
    rows = zip(triples["triple_id"], verdicts, records, strict=True)
    out.write_bytes(
        jsonl_bytes({"triple_id": name, column: str(int(holds)), **figures} for name, holds, figures in rows)
    )
    if as_json:
        summary = {"out": str(out), "rows": len(triples), verdict: int(verdicts.sum()), "threshold": model.threshold}
        click.echo(json_bytes(summary))
    else:
        click.echo(f"Wrote {len(triples):,} predictions to {out}: {verdicts.sum():,} {verdict}.")
