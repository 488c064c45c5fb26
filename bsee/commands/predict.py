import json
from pathlib import Path

import click

from bsee.commands._modeling import feature_cache, progress_bar
from modeling.split_files import read_triples
from projects.errors import Refusal
from projects.tables.writing import jsonl_bytes


@click.command()
@click.argument("folder", metavar="MODEL", type=click.Path(path_type=Path))
@click.argument("path", metavar="TRIPLES", type=click.Path(path_type=Path))
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The JSON Lines to write.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(folder: Path, path: Path, out: Path, as_json: bool) -> None:
    """Write triple_id, salience and score for each row of TRIPLES. A pmi model adds its factors."""
    from modeling.salience.model import load_model

    model = load_model(folder, feature_cache())
    triples = read_triples(path)
    if out.exists() and out.samefile(path):
        raise Refusal("{file} is the input, and would be overwritten. Give --out another name.", file=out)
    out.parent.mkdir(parents=True, exist_ok=True)

    with progress_bar() as progress:
        predictions = model.predict(triples, progress)
    salient = predictions.pop("salient")
    rows = zip(triples["triple_id"], salient, predictions.to_dict("records"), strict=True)
    out.write_bytes(
        jsonl_bytes({"triple_id": name, "salience": str(int(verdict)), **figures} for name, verdict, figures in rows)
    )
    if as_json:
        summary = {"out": str(out), "rows": len(triples), "salient": int(salient.sum()), "threshold": model.threshold}
        click.echo(json.dumps(summary, ensure_ascii=False))
    else:
        click.echo(f"Wrote {len(triples):,} predictions to {out}: {salient.sum():,} salient.")
