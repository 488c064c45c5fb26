"""Label Studio's JSON export: tasks, each with its data and its annotations. No Django here."""

import json
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import pandas as pd

from annotation.identity import bare_id, item_key
from projects.errors import Refusal
from projects.tables.cells import cell_text, excerpt, parse_number
from projects.tables.table import Table

TEXT_FIELDS = ("text", "content", "sentence")
SHAPES: dict[type, str] = {list: "[…]", dict: "{…}"}
MAX_SECONDS = 10**9


@dataclass
class Export:
    """Rows are the tasks' places in the file."""

    answers: list[tuple[int, str, str, str, str, float | None, datetime | None]] = field(default_factory=list)
    """Row, item, worker, question, label, seconds and time, a task's oldest first."""
    skips: list[tuple[int, str, str]] = field(default_factory=list)
    data: dict[int, tuple[str, dict[str, str]]] = field(default_factory=dict)
    """Each row's item and its fields."""
    unanswered: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    """The results that are no single choice, by their control's name and type."""
    shown: set[str] = field(default_factory=set)
    """The names of what the controls were attached to."""

    def items(self) -> tuple[pd.DataFrame, list[str], list[str]]:
        """`item`, `text` and `data` by row, then the fields that the text is made of, and the other fields."""
        names = list(dict.fromkeys(name for _, data in self.data.values() for name in data))
        used = [name for name in names if name in self.shown]
        used = used or [name for name in TEXT_FIELDS if name in names][:1] or names
        rows = {row: (item, _text(data, used) or item, data) for row, (item, data) in self.data.items()}
        frame = pd.DataFrame(list(rows.values()), index=list(rows), columns=["item", "text", "data"])
        return frame, used, [name for name in names if name not in used]


def is_export(table: Table) -> bool:
    return table.layout.format.startswith("json") and {"annotations", "data"} <= set(table.headings)


def read_export(table: Table) -> Export:
    export, tasks = Export(), dict(zip(table.row_numbers, table.records(), strict=True))
    emails: dict[str, str] = {}
    annotations = {}
    for row, task in tasks.items():
        try:
            annotations[row] = [_shaped(each, dict, "annotations") for each in _part(task, "annotations", list)]
            for author in (each.get("completed_by") for each in annotations[row]):
                if isinstance(author, dict) and author.get("email") and author.get("id") is not None:
                    emails[cell_text(author["id"])] = cell_text(author["email"])
        except Refusal as cause:
            raise Refusal("{file}, row {row}: {cause}", file=table.name, row=row, cause=cause) from None
    for row, task in tasks.items():
        try:
            _read_task(export, row, task, annotations[row], emails)
        except Refusal as cause:
            raise Refusal("{file}, row {row}: {cause}", file=table.name, row=row, cause=cause) from None
    return export


def _read_task(
    export: Export, row: int, task: dict[str, Any], annotations: list[dict[str, Any]], emails: dict[str, str]
) -> None:
    data = {name: _field_text(value) for name, value in _part(task, "data", dict).items()}
    item = bare_id(cell_text(task.get("id"))) or item_key(data.values())
    export.data[row] = item, data
    # Nothing says that two annotations without an author are by one person, so neither replaces the other.
    unknown = (f"unknown {number}" for number in range(1, len(annotations) + 1))
    dated = [(_time(each), _author(each.get("completed_by"), emails) or next(unknown), each) for each in annotations]
    if all(time for time, *_ in dated):
        dated.sort(key=lambda entry: entry[0] or 0)
    for time, worker, annotation in dated:
        if annotation.get("was_cancelled") is True:
            export.skips.append((row, item, worker))
            continue
        results = [_shaped(each, dict, "result") for each in _part(annotation, "result", list)]
        export.unanswered += not results
        uses = Counter(cell_text(result.get("from_name")) for result in results)
        for result in results:
            question = cell_text(result.get("from_name"))
            export.shown.add(cell_text(result.get("to_name")).removeprefix("$"))
            label = _label(result) if uses[question] == 1 and question.strip() else ""
            if label.strip():
                export.answers.append((row, item, worker, question.strip(), label.strip(), _seconds(annotation), time))
            else:
                export.left_out[f"{excerpt(question)} ({excerpt(cell_text(result.get('type')))})".strip()] += 1


def _part(record: dict[str, Any], name: str, shape: type) -> Any:
    return shape() if record.get(name) is None else _shaped(record[name], shape, name)


def _shaped(value: object, shape: type, name: str) -> Any:
    if not isinstance(value, shape):
        raise Refusal(
            "“{name}” holds {found}, where a Label Studio export has {shape}.",
            name=name,
            found=excerpt(_field_text(value)) or "null",
            shape=SHAPES[shape],
        )
    return value


def _label(result: dict[str, Any]) -> str:
    value = _part(result, "value", dict)
    # A choice about one region of the text comes with that region's place.
    if value.keys() == {"choices"} and len(choices := _part(value, "choices", list)) == 1:
        return _field_text(choices[0])
    return cell_text(value["rating"]) if value.keys() == {"rating"} else ""


def _author(author: object, emails: dict[str, str]) -> str:
    if isinstance(author, dict):
        author = author.get("email") or author.get("id")
    name = bare_id(cell_text(author))
    return bare_id(emails.get(name, f"user {name}")) if name.isdecimal() else name


def _time(annotation: dict[str, Any]) -> datetime | None:
    if not (text := cell_text(annotation.get("created_at")).strip()):
        return None
    try:
        time = datetime.fromisoformat(text)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise Refusal("created_at is “{text}”, which is not an ISO time.", text=excerpt(text)) from None


def _seconds(annotation: dict[str, Any]) -> float | None:
    seconds = parse_number(cell_text(annotation.get("lead_time")))
    return seconds if seconds and 0 < seconds <= MAX_SECONDS else None


def _field_text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else cell_text(value)


def _text(data: dict[str, str], names: list[str]) -> str:
    filled = {name: data[name] for name in names if data.get(name, "").strip()}
    return "\n".join(text if len(names) == 1 else f"{name}: {text}" for name, text in filled.items())
