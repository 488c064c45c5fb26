import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from annotation.answer_files import AnswerFile

EXAMPLES = 3


@click.command("agreement")
@click.argument("answers", type=click.Path(path_type=Path))
@click.option(
    "--scale",
    type=click.Choice(["nominal", "ordinal", "interval"]),
    help="The scale for alpha. By default ordinal for often, occasionally and rarely or with --order, else nominal.",
)
@click.option("--order", metavar="LOW,...,HIGH", help="The labels from low to high, separated by commas.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(answers: Path, scale: str | None, order: str | None, as_json: bool) -> None:
    """Measure how well annotators agree.

    ANSWERS has the columns item, worker and label, and optionally question.
    """
    # Imported here so that `bsee --help` does not wait for pandas.
    from annotation.answer_files import read_answers
    from annotation.answer_scales import choose_scales
    from annotation.statistics.agreement import measure_agreement

    file = read_answers(answers)
    scales = choose_scales(file, scale, order.replace("，", ",").split(",") if order else ())
    questions = {
        question: measure_agreement(rows, scale=scales[str(question)].name, order=scales[str(question)].order)
        for question, rows in file.frame.groupby("question", sort=False)
    }
    for note in _notes(file):
        click.echo(f"{file.name}: {note}", err=True)
    if as_json:
        counts = {"repeated_answers": len(file.repeated_rows), "empty_labels": len(file.unanswered_rows)}
        click.echo(json.dumps({"questions": questions, **counts}, ensure_ascii=False).encode())
    else:
        click.echo("\n\n".join("\n".join(_report(str(name), figures)) for name, figures in questions.items()))


def _notes(file: "AnswerFile") -> Iterator[str]:
    if rows := file.repeated_rows:
        yield f"of a worker's repeated answers to an item the last counts; {len(rows):,} replaced ({_rows(rows)})."
    if rows := file.unanswered_rows:
        yield f"an empty label is a missing rating; {len(rows):,} found ({_rows(rows)})."
    for spelling, label in list(file.respelled.items())[:EXAMPLES]:
        yield f"the label “{spelling}” is counted as “{label}”."
    for label, row in list(file.doubtful_labels().items())[:EXAMPLES]:
        yield f"“{label}” (first in row {row}) counts as its own category. If it means no rating, empty the cells."


def _rows(rows: list[int]) -> str:
    listed = ", ".join(map(str, rows[:EXAMPLES])) + (", ..." if len(rows) > EXAMPLES else "")
    return f"row {listed}" if len(rows) == 1 else f"rows {listed}"


def _report(question: str, figures: dict[str, Any]) -> Iterator[str]:
    titles = {
        "fleiss_kappa": "Fleiss' kappa",
        "cohen_kappa": "Cohen's kappa",
        "alpha": f"Krippendorff's alpha ({figures['scale']})",
        "gwet_ac1": "Gwet's AC1",
        "percent_agreement": "Raw agreement",
    }
    yield question
    for key, title in titles.items():
        if key in figures:
            yield f"  {title:<33}{_figure(key, figures)}"
    yield f"  {'Items':<33}{figures['items']:,} used, {figures['items_left_out']:,} left out with one judgment"
    yield f"  {'Judgments':<33}{figures['judgments']:,}"
    yield f"  {'Workers':<33}{figures['workers']:,}"


def _figure(key: str, figures: dict[str, Any]) -> str:
    value = figures[key]
    if value is None:
        return f"undefined. {figures['reasons'][key]}"
    if key == "percent_agreement":
        return f"{value:.1%}"
    if key != "fleiss_kappa":
        return f"{value:.3f}"
    interval = figures["kappa_interval"]
    spread = f", 95% interval {interval[0]:.3f} to {interval[1]:.3f}" if interval else ""
    return f"{value:.3f} ({figures['kappa_band'].lower()}){spread}"
