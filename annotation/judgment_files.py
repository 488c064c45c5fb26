"""A file of judgments from another tool, whether a table or a Label Studio export. No Django here."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from annotation import label_studio
from annotation.answer_files import AnswerFile, label_identity, read_answers
from projects.errors import Refusal
from projects.tables.reading import read_table
from projects.tables.table import Table
from projects.text import fold


@dataclass(frozen=True)
class JudgmentFile:
    answers: AnswerFile
    """Its frame also has `seconds` and `time`. In an export, one row number stands for all of a task's answers."""
    items: pd.DataFrame
    """By row number: `item`, `text`, and `data`, which holds the fields that came with it."""
    skips: list[tuple[int, str, str]] = field(default_factory=list)
    """Row, item and worker."""
    notes: dict[str, Any] = field(default_factory=dict)


def read_judgments(path: Path, name: str) -> JudgmentFile:
    try:
        answers = read_answers(path, name=name)
    except Refusal:
        if table := _label_studio_table(path, name):
            return _from_export(table)
        raise
    answers.frame[["seconds", "time"]] = None
    items = answers.frame["item"].drop_duplicates().to_frame()
    notes = {"unanswered": len(answers.unanswered_rows)}
    return JudgmentFile(
        answers, items.assign(text=items["item"], data=pd.Series([{}] * len(items), items.index)), notes=notes
    )


def _label_studio_table(path: Path, name: str) -> Table | None:
    try:
        table = read_table(path, (), name=name)
    except Refusal:
        return None
    if {"annotation_id", "annotator", "lead_time"} <= set(table.headings) and "item" not in table.headings:
        raise Refusal(
            "{file} is one of Label Studio's flat exports, which do not say which columns are answers. "
            "Export the project as JSON.",
            file=name,
        )
    return table if label_studio.is_export(table) else None


def _from_export(table: Table) -> JudgmentFile:
    export = label_studio.read_export(table)
    if not export.answers:
        raise Refusal(
            "{file} has no annotation with a single choice or a rating. Other results: {others}.",
            file=table.name,
            others=", ".join(list(export.left_out)[:10]) or "0",
        )
    columns = ["row", "item", "worker", "question", "label", "seconds", "time"]
    frame = pd.DataFrame(export.answers, columns=columns, dtype=object)
    frame["question"] = frame.groupby(frame["question"].map(fold))["question"].transform("first")
    category = frame["label"].map(lambda label: repr(label_identity(label)))
    frame["label"] = frame.groupby([frame["question"], category])["label"].transform("first")
    repeated = frame.duplicated(["item", "worker", "question"], keep="last")
    answers = AnswerFile(
        name=table.name,
        frame=frame[~repeated].set_index("row"),
        has_questions=True,
        repeated_rows=frame.loc[repeated, "row"].tolist(),
        unanswered_rows=[],
        respelled={},
    )
    items, used, unused = export.items()
    notes = {
        "unanswered": export.unanswered,
        "left_out": dict(export.left_out.most_common(20)),
        "text_field": ", ".join(used[:20]),
        "unused_fields": unused[:20],
    }
    return JudgmentFile(answers, items, export.skips, notes)
