"""What the commands that read ANSWERS share. pandas is imported late, so that `bsee --help` does not wait for it."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

from projects.errors import Refusal

if TYPE_CHECKING:
    import pandas as pd

    from annotation.aggregation.adaptive import Poll
    from annotation.answer_files import AnswerFile

EXAMPLES = 3
OUTPUT = click.Path(dir_okay=False, path_type=Path)

answers_argument = click.argument("answers", type=click.Path(path_type=Path))
out_option = click.option("--out", type=OUTPUT, required=True, help="The CSV file of labels to write.")
gold_option = click.option(
    "--gold",
    type=click.Path(path_type=Path),
    help="A file of known labels (item, label, and question if there are several), from which workers are judged too.",
)


def scale_options(command: Callable[..., None]) -> Callable[..., None]:
    command = click.option(
        "--order",
        metavar="LOW,...,HIGH",
        callback=lambda _, __, text: text.replace("，", ",").split(",") if text else (),
        help="The labels from low to high, separated by commas.",
    )(command)
    return click.option(
        "--scale",
        type=click.Choice(["nominal", "ordinal", "interval"]),
        help="By default ordinal for often, occasionally and rarely or with --order, else nominal.",
    )(command)


def read_polls(
    answers: Path, scale: str | None, order: list[str], gold: Path | None
) -> "tuple[AnswerFile, dict[str, Poll]]":
    from annotation.answer_files import read_answers
    from annotation.answer_polls import polls_in
    from annotation.answer_scales import choose_scales
    from annotation.gold_files import read_gold

    file = read_answers(answers)
    scales = choose_scales(file, scale, order)
    say_notes(file)
    truth, rows = read_gold(gold, file, scales) if gold else ({}, [])
    if gold and rows:
        note = f"an item or a question that nobody answered is skipped; {len(rows):,} found ({_rows(rows)})."
        click.echo(f"{gold.name}: {note}", err=True)
    return file, polls_in(file, scales, truth)


def say_notes(file: "AnswerFile") -> None:
    for note in _notes(file):
        click.echo(f"{file.name}: {note}", err=True)


def left_out(file: "AnswerFile") -> dict[str, int]:
    return {"repeated_answers": len(file.repeated_rows), "empty_labels": len(file.unanswered_rows)}


def check_outputs(outputs: list[Path | None], inputs: list[Path | None]) -> None:
    seen = [path for path in inputs if path]
    for path in filter(None, outputs):
        for other in seen:
            if path.resolve() == other.resolve() or (path.exists() and other.exists() and path.samefile(other)):
                raise Refusal(
                    "{file} is named twice, and would be overwritten. Give the output another name.", file=path
                )
        seen.append(path)


def label_table(file: "AnswerFile", labels: "Mapping[str, pd.DataFrame]") -> "pd.DataFrame":
    """Each question's labels by item, as one table in the order of the file."""
    import pandas as pd

    found = pd.concat(labels, names=["question", "item"]).reset_index()
    return file.frame[["item", "question"]].drop_duplicates().merge(found, how="left")


def write_csv(path: Path, file: "AnswerFile", table: "pd.DataFrame", columns: list[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    columns = [*columns, "question"] if file.has_questions else columns
    with path.open("w", encoding="utf-8", newline="") as output:
        table[columns].to_csv(output, index=False, float_format="%.4f", lineterminator="\r\n")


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
