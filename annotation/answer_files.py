"""A file of answers: who gave which label to which item. No Django here."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from annotation.identity import bare_id
from projects.errors import Refusal
from projects.tables.cells import parse_number
from projects.tables.headings import Column
from projects.tables.reading import read_table
from projects.tables.table import Table
from projects.text import fold

DEFAULT_QUESTION = "label"
PLACEHOLDERS = {"na", "n/a", "#n/a", "nan", "null", "-", "?", "inf", "infinity", "#div/0!", "#value!", "#ref!"}
RARE_SHARE = 0.1
TOTALS = {"total", "totals", "grand total", "sum", "合计", "总计"}
ITEM = Column("item", ("item id", "triple id", "task", "task id", "unit", "条目", "题目", "样本"))
WORKER = Column("worker", ("worker id", "annotator", "annotator id", "rater", "coder", "标注员", "标注者", "标注人"))
LABEL = Column("label", ("answer", "rating", "judgment", "标签", "答案", "标注"))
QUESTION = Column("question", ("问题",), required=False)
COLUMNS = (ITEM, WORKER, LABEL, QUESTION)


@dataclass(frozen=True)
class AnswerFile:
    name: str
    frame: pd.DataFrame
    """`item`, `worker`, `question` and `label` of the answers that count, by row number."""
    has_questions: bool
    repeated_rows: list[int]
    """Rows whose answer a later one by the same worker replaced."""
    unanswered_rows: list[int]
    """Rows with no label: missing ratings."""
    respelled: dict[str, str]
    """Labels that differ from an earlier one only in case, spacing or the way a number is written, and that one."""

    def doubtful_labels(self) -> dict[str, int]:
        """Categories that may be gaps or slips (`NA`, or a rare word among numbers), each with its first row."""
        doubtful: dict[str, int] = {}
        for _, labels in self.frame.groupby("question", sort=False)["label"]:
            firsts = labels.drop_duplicates()
            words = {text: row for row, text in zip(firsts.index, firsts, strict=True) if parse_number(text) is None}
            rare = labels.isin(list(words)).mean() < RARE_SHARE
            doubtful |= {text: row for text, row in words.items() if rare or fold(text) in PLACEHOLDERS}
        return doubtful


def read_answers(path: Path, *, name: str | None = None) -> AnswerFile:
    table = read_table(path, COLUMNS, name=name)
    has_questions = "question" in table.matched
    for column in ("item", "worker", "question") if has_questions else ("item", "worker"):
        table.check_filled(column)
    _check_no_totals(table)
    frame = pd.DataFrame(dict(table.cells), index=pd.Index(table.row_numbers, name="row"), dtype=str)
    frame["question"] = _unify(frame["question"], fold) if has_questions else DEFAULT_QUESTION
    for column in ("item", "worker"):
        frame[column] = _unify(frame[column], bare_id)

    unanswered = frame["label"].str.strip() == ""
    unanswered_rows = frame.index[unanswered].tolist()
    frame = frame[~unanswered]
    if frame.empty:
        raise Refusal("{file} has no answers: every label is empty.", file=table.name)
    labels = frame.groupby("question", sort=False)["label"].transform(_unify, label_identity)
    changed = labels != frame["label"]
    respelled = dict(zip(frame["label"][changed], labels[changed], strict=True))
    repeated = frame.duplicated(["item", "worker", "question"], keep="last")
    return AnswerFile(
        name=table.name,
        frame=frame.assign(label=labels).loc[~repeated, ["item", "worker", "question", "label"]],
        has_questions=has_questions,
        repeated_rows=frame.index[repeated].tolist(),
        unanswered_rows=unanswered_rows,
        respelled=respelled,
    )


def label_identity(label: str) -> str | float:
    """What makes two labels one category: the number that they spell, or else their folded words."""
    number = parse_number(label)
    # Past 2**53, different whole numbers share a float.
    return number if number is not None and abs(number) < 2**53 else " ".join(fold(label).split())


def _check_no_totals(table: Table) -> None:
    for cells in (table.cells["item"], table.cells["worker"]):
        if fold(cells[-1]) in TOTALS and cells.count(cells[-1]) == 1:
            raise Refusal(
                "{file}, row {row}: this looks like a row of totals, not an answer. Remove it.",
                file=table.name,
                row=table.row_numbers[-1],
            )


def _unify(cells: "pd.Series[str]", identity: Callable[[str], Hashable]) -> "pd.Series[str]":
    """Give all the cells of one identity the spelling of the first, trimmed."""
    codes, spellings = pd.factorize(cells)
    first: dict[Hashable, str] = {}
    unified = pd.Index([first.setdefault(identity(text), text.strip()) for text in spellings.tolist()], dtype=str)
    return pd.Series(unified.take(codes), index=cells.index)
