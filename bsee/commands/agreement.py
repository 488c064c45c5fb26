from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from bsee.commands._answers import answers_argument, left_out, say_notes, scale_options
from bsee.commands._output import json_bytes, json_option


@click.command("agreement")
@answers_argument
@scale_options
@json_option
def command(answers: Path, scale: str | None, order: list[str], as_json: bool) -> None:
    """Measure how well annotators agree.

    ANSWERS has the columns item, worker and label, and optionally question. The scale matters only to alpha.
    """
    # Imported here so that `bsee --help` does not wait for pandas.
    from annotation.answer_files import read_answers
    from annotation.answer_scales import choose_scales
    from annotation.statistics.agreement import measure_agreement

    file = read_answers(answers)
    scales = choose_scales(file, scale, order)
    questions = {
        question: measure_agreement(rows, scale=scales[str(question)].name, order=scales[str(question)].order)
        for question, rows in file.frame.groupby("question", sort=False)
    }
    say_notes(file)
    if as_json:
        click.echo(json_bytes({"questions": questions, **left_out(file)}))
    else:
        click.echo("\n\n".join("\n".join(_report(str(name), figures)) for name, figures in questions.items()))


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
