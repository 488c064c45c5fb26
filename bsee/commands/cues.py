from pathlib import Path
from typing import Any

import click

from bsee.commands._output import json_bytes, json_option

SHOWN = 15


@click.command("cues")
@click.argument("triples", type=click.Path(path_type=Path))
@click.option("--top", type=click.IntRange(min=1), help=f"How many cues to list. By default {SHOWN}, or all in JSON.")
@click.option("--seed", type=int, default=0, show_default=True, help="Deals the folds of the cross-validation.")
@json_option
def command(triples: Path, top: int | None, seed: int, as_json: bool) -> None:
    """Find the characters, words and bigrams that give a label away.

    TRIPLES has the columns subject, predicate and object, and salience, plausible or label.
    """
    from datasets.cues.files import read_labelled_triples

    labelled, unlabelled = read_labelled_triples(triples)
    from datasets.cues.audit import audit_cues

    if unlabelled:
        click.echo(f"Rows without a label, not counted: {unlabelled:,}.", err=True)
    audit = audit_cues(labelled, top=top or (None if as_json else SHOWN), seed=seed) | {"unlabelled": unlabelled}
    click.echo(json_bytes(audit) if as_json else audit["reason"] or _report(audit))


def _report(audit: dict[str, Any]) -> str:
    verdict = "none" if audit["within_bound"] else f"{audit['over_bound']:,}"
    lines = [f"{audit['triples']:,} triples. Cues at or above a coverage of {audit['bound']}: {verdict}.", ""]
    lines += ["Cues with one label only", f"{'applicability':>13}{'coverage':>10}  {'kind':<11}{'label':<13}cue"]
    lines += [f"{each['applicability']:>13,}{each['coverage']:>10.4f}  {_named(each)}" for each in audit["cues"]]
    if audit["skewed"]:
        lines += ["", "Cues that favour a label", f"{'triples':>13}{'share':>10}  {'kind':<11}{'label':<13}cue"]
        lines += [f"{each['triples']:>13,}{each['productivity']:>10.0%}  {_named(each)}" for each in audit["skewed"]]
    lines += ["", f"{'A model that sees only':<32}{'accuracy':>9}{'AUC':>7}"]
    lines.append(f"{'nothing (the commonest label)':<32}{audit['majority_accuracy']:>9.3f}{0.5:>7.3f}")
    for side, by_concepts in audit["partial_input"].items():
        for concepts, score in by_concepts.items():
            figures = score["reason"] or f"{score['accuracy']:>7.3f}{score['auc']:>7.3f}"
            lines.append(f"{f'the {side}, {concepts} concepts':<32}  {figures}")
    return "\n".join(lines)


def _named(cue: dict[str, Any]) -> str:
    return f"{cue['kind']:<11}{cue['label']:<12} {cue['cue']}"
