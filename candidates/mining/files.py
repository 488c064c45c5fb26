"""Reading concept lists and free text. No Django here."""

from collections.abc import Iterator
from pathlib import Path

from sentencex import segment  # type: ignore[import-untyped]

from projects.errors import Refusal
from projects.tables.cells import excerpt
from projects.tables.headings import Column
from projects.tables.lines import Report, unreported
from projects.tables.streaming import stream_rows
from projects.tables.table import EmptyTable

MAX_CONCEPT_LENGTH = 200
MAX_TYPE_LENGTH = 60
MAX_SENTENCE_LENGTH = 600

CONCEPT = Column("concept", ("name", "term", "word", "entity", "概念", "名称", "词", "实体"))
TYPE = Column("type", ("concept type", "kind", "class", "类型", "概念类型", "类别"), required=False)
TEXT = Column("text", ("sentence", "title", "content", "paragraph", "文本", "句子", "标题", "商品标题", "正文", "内容"))


def read_concepts(path: Path, name: str, default_type: str = "") -> Iterator[tuple[str, str]]:
    """Each concept with its type."""
    for row, (concept, given_type) in stream_rows(path, [CONCEPT, TYPE], name=name):
        concept, concept_type = concept.strip(), given_type.strip() or default_type.strip()
        if not concept:
            raise Refusal("{file}, row {row}: {column} is empty.", file=name, row=row, column=CONCEPT.name)
        if any(separator in concept for separator in "\t\r\n"):
            raise Refusal(
                "{file}, row {row}: “{concept}” holds a tab or a line break. Give one concept to a line, "
                "or a table with the headings concept and type.",
                file=name,
                row=row,
                concept=excerpt(concept),
            )
        if not concept_type:
            raise Refusal(
                "{file}, row {row}: “{concept}” has no type. Give the file a column named type, "
                "or name one type for the whole list.",
                file=name,
                row=row,
                concept=excerpt(concept),
            )
        for column, text, limit in ((CONCEPT, concept, MAX_CONCEPT_LENGTH), (TYPE, concept_type, MAX_TYPE_LENGTH)):
            if len(text) > limit:
                raise Refusal(
                    "{file}, row {row}: {column} is longer than {limit:,} characters.",
                    file=name,
                    row=row,
                    column=column.name,
                    limit=limit,
                )
        yield concept, concept_type


def read_sentences(path: Path, name: str, column: str = "", report: Report = unreported) -> Iterator[tuple[int, str]]:
    """Each sentence with the number of its row."""
    is_empty = True
    for row, (text,) in stream_rows(path, [Column(column) if column else TEXT], name=name, report=report):
        for sentence in split_sentences(text):
            is_empty = False
            yield row, sentence
    if is_empty:
        raise EmptyTable.named(name)


def split_sentences(text: str) -> Iterator[str]:
    """A line break ends a sentence too, and one that is too long to judge is cut between words."""
    for line in text.splitlines():
        # The English rules add its abbreviations to the full stops of every script, the Chinese ones included.
        for sentence in segment("en", line):
            for piece in _pieces(sentence) if len(sentence) > MAX_SENTENCE_LENGTH else (sentence,):
                if trimmed := piece.strip():
                    yield trimmed


def _pieces(sentence: str) -> Iterator[str]:
    start = 0
    while start < len(sentence):
        end = start + MAX_SENTENCE_LENGTH
        if end < len(sentence):
            end = max(sentence.rfind(mark, start, end) for mark in " ，、；") + 1 or end
        yield sentence[start:end]
        start = end
