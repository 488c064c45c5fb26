from pathlib import Path
from typing import Any

import click

from bsee.commands._output import json_bytes, json_option
from projects.errors import Refusal


@click.command("split")
@click.argument("triples", type=click.Path(path_type=Path))
@click.option(
    "--by",
    type=click.Choice(["concept", "random"]),
    default="concept",
    show_default=True,
    help="By concept, no subject or object is in two splits, and triples that would join two are left out.",
)
@click.option("--ratios", type=float, nargs=3, default=(70, 15, 15), show_default=True, metavar="TRAIN DEV TEST")
@click.option("--seed", type=int, default=0, show_default=True)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), required=True, help="The folder to write to.")
@json_option
def command(triples: Path, by: str, ratios: tuple[float, float, float], seed: int, out: Path, as_json: bool) -> None:
    """Divide triples into train, dev and test.

    TRIPLES has the columns subject, predicate and object. Each of its rows goes, unchanged, to one of train.jsonl,
    dev.jsonl, test.jsonl and left_out.jsonl.
    """
    # Imported here so that `bsee --help` does not wait for pandas.
    from annotation.item_files import read_items
    from annotation.kinds import SALIENCE
    from datasets.splitting.at_random import split_at_random
    from datasets.splitting.by_concept import split_by_concept
    from datasets.splitting.split import LEFT_OUT, SPLITS
    from datasets.splitting.summary import summarise
    from projects.tables.writing import jsonl_bytes

    targets = {name: out / f"{name}.jsonl" for name in (*SPLITS, LEFT_OUT)}
    if triples.resolve() in [target.resolve() for target in targets.values()]:
        raise Refusal("{file} would be overwritten by its own split. Choose another folder for --out.", file=triples)
    items = read_items(triples, SALIENCE, any_labels=True)
    frame = items.frame.rename(columns={SALIENCE.target: "label"})
    split = (split_by_concept if by == "concept" else split_at_random)(frame, ratios=ratios, seed=seed)

    records: dict[str, list[dict[str, Any]]] = {name: [] for name in targets}
    for name, record in zip(split.rows.tolist(), items.records(), strict=True):
        records[name].append(record)
    out.mkdir(parents=True, exist_ok=True)
    for name, target in targets.items():
        target.write_bytes(jsonl_bytes(records[name]))

    summary = summarise(frame, split, ratios, by_concept=by == "concept")
    for name in summary["missed"]:
        click.echo(f"{name} is {'far from its ratio' if summary['sizes'][name] else 'empty'}.", err=True)
    if summary["reason"]:
        click.echo(summary["reason"], err=True)
    click.echo(json_bytes({"by": by, "seed": seed, **summary}) if as_json else _report(summary))


def _report(summary: dict[str, Any]) -> str:
    lines = [f"{name + '.jsonl':<15}{size:>10,}" for name, size in summary["sizes"].items()]
    lines.append(
        f"Kept {summary['kept']:.1%} of the triples. Sizes are within {100 * summary['size_gap']:.1f} points of the "
        f"ratios, and shares of predicates and labels within {100 * summary['mix_gap']:.1f} points of the whole."
    )
    return "\n".join(lines)
