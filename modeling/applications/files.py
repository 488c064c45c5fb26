"""The applications' input tables."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from annotation.item_files import ALIASES, MAX_FIELD_LENGTH, TARGET_ALIASES, option_keys
from modeling.applications.knowledge import FIELDS
from modeling.split_files import TARGET
from projects.errors import Refusal
from projects.tables.cells import excerpt, parse_number
from projects.tables.headings import Column
from projects.tables.reading import read_table
from projects.tables.table import Table
from projects.text import fold

TRIPLE = [Column(field, ALIASES[field] + (("dependent",) if field == "object" else ())) for field in FIELDS]
TITLE = Column("title", ("product title", "product name", "product", "text", "name", "标题", "商品标题", "商品名称"))
CATEGORY = Column("category", ("product category", "类目", "品类", "分类", "类别"), required=False)
THOUSANDS = re.compile(r"[1-9]\d{0,2}([,.' ])\d{3}(\1\d{3})*")
LARGEST_COUNT = 10**15
MOST_POSITIONS = 10_000


def read_knowledge(path: Path) -> pd.DataFrame:
    """For `Knowledge.triples`."""
    label = Column(TARGET.key, ALIASES[TARGET.key] + TARGET_ALIASES, required=False)
    table = read_table(path, [*TRIPLE, label, Column("score", ("probability", "得分"), required=False), CATEGORY])
    labels = [TARGET.scores.get(key, np.nan) for key in option_keys(table, TARGET.key, TARGET)]
    triples = _triples(table).assign(category=table.text("category"))
    return triples.assign(label=np.array(labels, float), score=_numbers(table, "score"))


def read_ranked(path: Path) -> pd.DataFrame:
    """Triples with people's `preference`: the higher, the more salient."""
    table = read_table(path, [*TRIPLE, Column("score", ("preference", "rating", "得分", "分数"))])
    table.check_filled("score")
    return _triples(table).assign(preference=_numbers(table, "score"))


def read_titles(path: Path, name: str | None = None) -> pd.DataFrame:
    """`id`, `title` and `category`, by `row`."""
    identifier = Column("id", ("product id", "item id", "sku", "编号", "商品id", "商品编号"), required=False)
    table = read_table(path, [identifier, TITLE, CATEGORY], name=name)
    columns = {column: table.text(column) for column in ("id", "title", "category")}
    return pd.DataFrame(columns, index=pd.Index(table.row_numbers, name="row"))


def read_clicks(path: Path, name: str | None = None) -> pd.DataFrame:
    """`query`, `title`, `clicks`, `impressions`, and `position` if the file has any."""
    wanted = [
        Column("query", ("search", "search term", "keyword", "查询", "查询词", "搜索词", "关键词")),
        TITLE,
        Column("clicks", ("click", "点击", "点击数", "点击量", "点击次数")),
        Column("impressions", ("impression", "views", "曝光", "曝光数", "曝光量", "展现量", "展示次数")),
        Column("position", ("rank", "pos", "位置", "排名", "坑位"), required=False),
    ]
    table = read_table(path, wanted, name=name)
    table.check_filled("title")
    clicks, impressions = _counts(table, "clicks"), _counts(table, "impressions")
    if (too_many := np.flatnonzero(clicks > impressions)).size:
        row = table.row_numbers[too_many[0]]
        raise Refusal("{file}, row {row}: there are more clicks than impressions.", file=table.name, row=row)
    log = pd.DataFrame({"query": table.text("query"), "title": table.text("title")})
    if any(cell.strip() for cell in table.text("position")):
        table.check_filled("position")
        # Search consoles export a mean position, such as 3.4.
        log["position"] = _numbers(table, "position").round().clip(0, MOST_POSITIONS)
    return log.assign(clicks=clicks, impressions=impressions)


def _triples(table: Table) -> pd.DataFrame:
    for field in FIELDS:
        table.check_filled(field)
        table.check_length(field, MAX_FIELD_LENGTH)
    return pd.DataFrame({field: table.text(field) for field in FIELDS})


def _numbers(table: Table, column: str) -> np.ndarray:
    """NaN for an empty cell."""
    values = {cell: parse_number(cell) if cell.strip() else np.nan for cell in table.text(column)}
    return _checked(table, column, values, Refusal("a number"))


def _counts(table: Table, column: str) -> np.ndarray:
    table.check_filled(column)
    if all(cell.strip().endswith(".000") for cell in table.text(column)):
        raise Refusal(
            "{file}: every count in {column} ends in .000, which could be thousands or decimals. Write plain digits.",
            file=table.name,
            column=table.matched[column],
        )
    return _checked(table, column, {cell: _count(cell) for cell in set(table.text(column))}, Refusal("a count"))


def _count(cell: str) -> float | None:
    """A count is whole, so `1,250` and `1.250` are both 1250."""
    text = fold(cell)
    number = parse_number(re.sub(r"\D", "", text) if THOUSANDS.fullmatch(text) else text)
    return number if number is not None and 0 <= number <= LARGEST_COUNT and number.is_integer() else None


def _checked(table: Table, column: str, values: dict[str, float | None], wanted: Refusal) -> np.ndarray:
    for row, cell in zip(table.row_numbers, table.text(column), strict=True):
        if values[cell] is None:
            raise Refusal(
                "{file}, row {row}: “{value}” in {column} is not {wanted}.",
                file=table.name,
                row=row,
                value=excerpt(cell),
                column=table.matched[column],
                wanted=wanted,
            )
    return np.array([values[cell] for cell in table.text(column)], dtype=float)
