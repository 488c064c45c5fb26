"""A user's file of items, checked as a whole before anything is done with it. No Django here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from annotation.identity import bare_id, item_key
from annotation.kinds import Kind, Question
from annotation.kinds.spec import accept
from annotation.option_names import allowed_values, option_named
from projects.errors import Refusal
from projects.tables.cells import excerpt
from projects.tables.headings import Column
from projects.tables.reading import read_table
from projects.tables.table import Table

MAX_ID_LENGTH = 200
MAX_FIELD_LENGTH = 1_000
MAX_TEXT_LENGTH = 20_000

ID_ALIASES = ("id", "编号", "三元组id", "三元组编号")
TARGET_ALIASES = ("label", "标签")
ALIASES = {
    "subject": ("head", "head entity", "subj", "主语", "主体", "头实体", "主語"),
    "predicate": ("relation", "rel", "verb", "动词", "谓语", "谓词", "关系", "謂語"),
    "object": ("tail", "tail entity", "obj", "宾语", "客体", "尾实体", "賓語"),
    "noun": ("word", "名词", "词"),
    "verb": ("predicate", "动词"),
    "slot": ("role", "位置", "空位"),
    "text": ("sentence", "content", "文本", "句子", "内容"),
    "plausible": ("plausibility", "合理", "是否合理"),
    "relation": ("predicate", "关系", "谓语"),
    "sufficiency": ("充分性",),
    "necessity": ("必要性",),
    "salience": ("salient", "saliency", "显著性", "是否显著"),
    "explanation": ("rationale", "reason", "解释", "说明", "理由"),
}


@dataclass(frozen=True)
class ItemFile:
    frame: pd.DataFrame
    """By row number: the id, `key`, the kind's fields, an option key or "" for each question, and `explanation`."""
    table: Table

    @property
    def understood(self) -> dict[str, Any]:
        return self.table.understood

    def records(self) -> Iterator[dict[str, Any]]:
        """The rows as the user gave them, in the order of `frame`."""
        return self.table.records()


def read_items(
    path: Path, kind: Kind, *, name: str | None = None, required: Sequence[str] = (), any_labels: bool = False
) -> ItemFile:
    """`required` names the questions, or "explanation", that every row must fill.

    With `any_labels`, a label that names no option is kept as text: for callers that only pass rows on.
    """
    table = read_table(path, _columns(kind, required), name=name)
    for column in (*_filled_fields(kind), *required):
        table.check_filled(column)
    for field in kind.fields:
        table.check_length(field, max_length(kind))
    table.check_length(kind.id_field, MAX_ID_LENGTH)

    fields = {field: _text_or_id(table, kind) if kind.is_known_by_id else table.text(field) for field in kind.fields}
    if kind.check_item is not accept:
        _check_items(table, kind, fields)
    keys = [item_key(values) for values in zip(*fields.values(), strict=True)]
    ids = [given if given.strip() else key for given, key in zip(table.text(kind.id_field), keys, strict=True)]
    if kind.is_known_by_id:
        ids = [bare_id(each) for each in ids]
    _check_ids(table, ids, keys)
    if kind.is_known_by_id:
        keys = [id_key(each) for each in ids]
    answers = {
        question.key: option_keys(table, question.key, question, any_labels=any_labels) for question in kind.questions
    }
    columns = {kind.id_field: ids, "key": keys, **fields, **answers, "explanation": table.text("explanation")}
    return ItemFile(pd.DataFrame(columns, index=pd.Index(table.row_numbers, name="row"), dtype=str), table)


def max_length(kind: Kind) -> int:
    return MAX_TEXT_LENGTH if kind.is_known_by_id else MAX_FIELD_LENGTH


def id_key(external_id: str) -> str:
    """Ids are not folded: `aB` and `Ab` may well be two."""
    return item_key([external_id.encode().hex()])


def made_identity(kind: Kind, fields: Iterable[str]) -> tuple[str, str]:
    """The id and the key of an item that comes without an id."""
    made = item_key(fields)
    return made, id_key(made) if kind.is_known_by_id else made


def _filled_fields(kind: Kind) -> list[str]:
    return [] if kind.is_known_by_id else [field for field in kind.fields if field not in kind.optional_fields]


def _text_or_id(table: Table, kind: Kind) -> list[str]:
    (field,) = kind.fields
    cells = zip(table.text(field), table.text(kind.id_field), strict=True)
    texts = [text if text.strip() else bare_id(given) for text, given in cells]
    if "" in texts:
        raise Refusal(
            "{file}, row {row}: an item needs a text or an id.",
            file=table.name,
            row=table.row_numbers[texts.index("")],
        )
    return texts


def _columns(kind: Kind, required: Sequence[str]) -> list[Column]:
    optional = [*(question.key for question in kind.questions), "explanation"]
    return [
        Column(kind.id_field, ID_ALIASES + (("item",) if kind.is_known_by_id else ()), required=False),
        *(Column(field, ALIASES.get(field, ()), field not in kind.optional_fields) for field in kind.fields),
        *(
            Column(name, ALIASES.get(name, ()) + (TARGET_ALIASES if name == kind.target else ()), name in required)
            for name in optional
        ),
    ]


def _check_items(table: Table, kind: Kind, fields: dict[str, list[str]]) -> None:
    for row, *values in zip(table.row_numbers, *fields.values(), strict=True):
        try:
            kind.check_item(dict(zip(fields, values, strict=True)))
        except Refusal as cause:
            raise Refusal("{file}, row {row}: {cause}", file=table.name, row=row, cause=cause) from None


def _check_ids(table: Table, ids: list[str], keys: list[str]) -> None:
    first_use: dict[str, int] = {}
    for position, item_id in enumerate(ids):
        first = first_use.setdefault(item_id, position)
        if keys[first] != keys[position]:
            raise Refusal(
                "{file}, row {row}: the id “{id}” already belongs to a different item, in row {first_row}.",
                file=table.name,
                row=table.row_numbers[position],
                id=excerpt(item_id),
                first_row=table.row_numbers[first],
            )


def option_keys(table: Table, column: str, question: Question, *, any_labels: bool = False) -> list[str]:
    """The key of the option that each of a column's cells names, or "" for an empty cell."""
    cells = table.text(column)
    keys = {}
    for text in dict.fromkeys(cells):
        option = option_named(question, text)
        if option is None and text.strip() and not any_labels:
            raise Refusal(
                "{file}, row {row}: “{value}” is not a value of {column}. Use one of: {allowed}.",
                file=table.name,
                row=table.row_numbers[cells.index(text)],
                value=excerpt(text),
                column=table.matched[column],
                allowed=allowed_values(question),
            )
        keys[text] = option.key if option else text.strip()
    return [keys[text] for text in cells]
