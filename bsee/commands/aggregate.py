from pathlib import Path

import click

from bsee.commands import _answers
from bsee.commands._output import json_bytes, json_option


@click.command("aggregate")
@_answers.answers_argument
@_answers.out_option
@click.option(
    "--rule",
    type=click.Choice(["model", "majority", "unanimity", "at_least"]),
    help="By default model, which weighs each vote by its worker's record. The others count, and may give no label.",
)
@click.option("--at-least", type=click.IntRange(min=1), metavar="K", help="A label needs K votes: the rule at_least.")
@_answers.gold_option
@_answers.scale_options
@json_option
def command(
    answers: Path,
    out: Path,
    rule: str | None,
    at_least: int | None,
    gold: Path | None,
    scale: str | None,
    order: list[str],
    as_json: bool,
) -> None:
    """Turn votes into one label for each item, with a confidence.

    ANSWERS has the columns item, worker and label, and optionally question.
    """
    from annotation.aggregation.aggregate import aggregate

    rule = rule or ("at_least" if at_least else "model")
    if (rule == "at_least") != bool(at_least):
        raise click.UsageError("--at-least K goes with --rule at_least, which needs it, and with no other rule.")
    _answers.check_outputs([out], [answers, gold])
    file, polls = _answers.read_polls(answers, scale, order, gold)
    labels = {
        question: aggregate(given, options, ordinal=ordinal, rule=rule, at_least=at_least, truth=truth).labels
        for question, (given, options, ordinal, truth) in polls.items()
    }
    table = _answers.label_table(file, labels)
    _answers.write_csv(out, file, table, ["item", "label", "confidence"])

    if as_json:
        questions = {
            question: {
                "items": len(found),
                "undecided": int(found["label"].isna().sum()),
                "labels": found["label"].value_counts().to_dict(),
            }
            for question, found in labels.items()
        }
        summary = {"out": str(out), "rule": rule, "questions": questions, **_answers.left_out(file)}
        click.echo(json_bytes(summary))
    else:
        undecided = table["label"].isna().sum()
        rest = f", and {undecided:,} rows that the rule leaves without one" if undecided else ""
        click.echo(f"Wrote {len(table) - undecided:,} labels to {out}{rest}.")
