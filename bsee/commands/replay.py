from pathlib import Path

import click

from bsee.commands import _answers
from bsee.commands._output import json_bytes, json_option


@click.command("replay")
@_answers.answers_argument
@click.option("--budget", type=float, default=4.5, show_default=True, help="The mean judgments an item, all included.")
@click.option(
    "--max", "maximum", type=click.IntRange(min=1), default=9, show_default=True, help="The most for any one item."
)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True, help="For the order of the answers.")
@_answers.out_option
@click.option("--used", type=_answers.OUTPUT, help="Also write the answers that were drawn to this CSV file.")
@click.option("--kappa-sample", is_flag=True, help="Give a random sample the maximum, and measure kappa on it.")
@_answers.gold_option
@_answers.scale_options
@json_option
def command(
    answers: Path,
    budget: float,
    maximum: int,
    seed: int,
    out: Path,
    used: Path | None,
    kappa_sample: bool,
    gold: Path | None,
    scale: str | None,
    order: list[str],
    as_json: bool,
) -> None:
    """Label recorded answers as adaptive overlap would have, drawing only the judgments that it asks for.

    ANSWERS has the columns item, worker and label, and optionally question.
    """
    import pandas as pd

    from annotation.aggregation.aggregate import aggregate
    from annotation.aggregation.replay import replay

    _answers.check_outputs([out, used], [answers, gold])
    file, polls = _answers.read_polls(answers, scale, order, gold)
    run = replay(polls, budget=budget, maximum=maximum, seed=seed, sample=kappa_sample)
    labels = {
        question: aggregate(drawn, options, ordinal=ordinal, truth=truth).labels.rename(columns={"votes": "judgments"})
        for question, (drawn, options, ordinal, truth) in run.polls.items()
    }
    table = _answers.label_table(file, labels).fillna({"judgments": 0}).astype({"judgments": int})
    _answers.write_csv(out, file, table, ["item", "label", "judgments"])
    if used:
        drawn = pd.concat([poll.answers for poll in run.polls.values()]).sort_index()
        _answers.write_csv(used, file, drawn, ["item", "worker", "label"])

    summary = {"out": str(out), "items": run.items, "judgments": run.spent, "at_maximum": run.at_maximum}
    lines = [
        f"Wrote {len(table):,} labels to {out}, from {run.spent:,} judgments of {run.items:,} items. "
        f"Up to {maximum} for every item would have taken {run.at_maximum:,}."
    ]
    if kappa_sample:
        from annotation.statistics.agreement import measure_agreement

        kappas = {
            question: measure_agreement(poll.answers[poll.answers["item"].isin(run.sample)])["fleiss_kappa"]
            for question, poll in run.polls.items()
        }
        summary["sample"] = {"items": len(run.sample), "fleiss_kappa": kappas}
        for question, kappa in kappas.items():
            figure = "undefined" if kappa is None else f"{kappa:.3f}"
            lines.append(f"Fleiss' kappa of {question} on the sample of {len(run.sample):,} items: {figure}")
    click.echo(json_bytes(summary | _answers.left_out(file)) if as_json else "\n".join(lines))
