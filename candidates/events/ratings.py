"""Reading a table of concreteness ratings. No Django here."""

from pathlib import Path
from typing import NamedTuple

from projects.errors import Refusal
from projects.tables.cells import excerpt, parse_number
from projects.tables.headings import Column
from projects.tables.reading import read_table
from projects.text import fold

MAX_WORD_LENGTH = 200

COLUMNS = [
    Column("word", ("lemma", "term", "词", "词语", "单词")),
    Column("concreteness", ("Conc.M", "rating", "mean", "具体性", "具体度")),
    Column("pos", ("Dom_Pos", "part of speech", "词性")),
]
PARTS = {
    **dict.fromkeys(("verb", "v", "vb", "vv", "动词"), "verb"),
    **dict.fromkeys(("noun", "n", "nn", "名词"), "noun"),
}


class Rating(NamedTuple):
    word: str
    part: str
    concreteness: float


def read_ratings(path: Path, name: str) -> tuple[list[Rating], int]:
    """The verbs and nouns, and the number of other rows. Of a word that is listed twice, the first row counts."""
    table = read_table(path, COLUMNS, name=name)
    table.check_filled("word")
    table.check_length("word", MAX_WORD_LENGTH)
    ratings: dict[tuple[str, str], Rating] = {}
    for row, word, text, tag in zip(table.row_numbers, *(table.text(each.name) for each in COLUMNS), strict=True):
        if (part := PARTS.get(fold(tag).rstrip("."))) is None or not text.strip():
            continue
        if (concreteness := parse_number(text)) is None:
            raise Refusal(
                "{file}, row {row}: the concreteness “{value}” is not a number such as 4.85.",
                file=name,
                row=row,
                value=excerpt(text),
            )
        ratings.setdefault((fold(word), part), Rating(word.strip(), part, concreteness))
    if not ratings:
        raise Refusal(
            "{file} has no rated verbs or nouns. The column {column} must call them one of: {tags}.",
            file=name,
            column=table.matched["pos"],
            tags=", ".join(PARTS),
        )
    return list(ratings.values()), len(table.row_numbers) - len(ratings)
