"""Reading the files that ConceptNet 5 and ATOMIC are published as. No Django here.

Speer, Chin and Havasi (2017); Sap et al. (2019); Hwang et al. (2021).
"""

import csv
import json
import math
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from annotation.item_files import MAX_FIELD_LENGTH
from candidates.knowledge.phrasings import ENGLISH
from projects.errors import Refusal, gettext_noop
from projects.tables.cells import UNSTORABLE, excerpt
from projects.tables.headings import Column, bare
from projects.tables.lines import Report, read_lines, starts_with, unreported
from projects.tables.streaming import stream_rows
from projects.tables.table import EmptyTable
from projects.tables.workbook import ZIP_SIGNATURE
from projects.text import fold

CONCEPTNET, ATOMIC = "ConceptNet", "ATOMIC"
ATOMIC_2019_RELATIONS = ("oEffect", "oReact", "oWant", "xAttr", "xEffect", "xIntent", "xNeed", "xReact", "xWant")
LINES_EXAMINED = 50
GROUPING = " @@ "
RELATION_HEADINGS, TAIL_HEADINGS = ("relation", "predicate"), ("tail", "object")

LINK = gettext_noop("Links to other sites")
TWO_LANGUAGES = gettext_noop("Between two languages")
NO_TAIL = gettext_noop("Empty or “none”")
TO_ITSELF = gettext_noop("From a concept to itself")
TOO_LONG = gettext_noop("Too long for an item")


class Edge(NamedTuple):
    subject: str
    relation: str
    object: str
    row: int
    language: str = "en"
    weight: float = 1
    uri: str = ""
    licence: str = ""
    sentence: str = ""


class Dump:
    """Iterating gives the edges that can be candidates, and counts the others in `unusable`."""

    def __init__(self, path: Path, name: str, report: Report = unreported) -> None:
        self.unusable = Counter[str]()
        self._path, self._name, self._report = path, name, report
        self.format, self._edges = self._recognise()

    def __iter__(self) -> Iterator[Edge]:
        for edge in self._edges():
            if not edge.subject or not edge.object or (self.format == ATOMIC and fold(edge.object) == "none"):
                self.unusable[NO_TAIL] += 1
            elif fold(edge.subject) == fold(edge.object):
                self.unusable[TO_ITSELF] += 1
            elif max(len(edge.subject), len(edge.relation), len(edge.object)) > MAX_FIELD_LENGTH:
                self.unusable[TOO_LONG] += 1
            else:
                yield edge

    def _recognise(self) -> tuple[str, Callable[[], Iterator[Edge]]]:
        """A title or headings above the first edge are passed over."""
        if starts_with(self._path, ZIP_SIGNATURE):
            raise Refusal("{file} is a zip archive or a workbook. Upload the text file itself.", file=self._name)
        top = list(islice(self._rows(1, unreported), LINES_EXAMINED))
        if not top:
            raise EmptyTable.named(self._name)
        for row, cells in top:
            if len(cells) == 5 and cells[1].startswith("/r/"):
                return CONCEPTNET, partial(self._assertions, row)
            if len(cells) == 2 and GROUPING in cells[0]:
                return ATOMIC, partial(self._tuples, row)
            if all(relation in "".join(cells) for relation in ATOMIC_2019_RELATIONS):
                return ATOMIC, self._events
        of_three = [(row, cells) for row, cells in top if len(cells) == 3]
        if any(fold(cells[1]) in ENGLISH for _, cells in of_three):
            row, (head, relation, _) = of_three[0]
            if not bare(relation).startswith(RELATION_HEADINGS):
                return ATOMIC, partial(self._tuples, row)
            if not bare(head).startswith(TAIL_HEADINGS):
                return ATOMIC, partial(self._tuples, row + 1)
        raise Refusal(
            "{file} is laid out neither as ConceptNet's assertions (five cells between tabs) nor as ATOMIC's tuples "
            "(head, relation and tail between tabs). Import other triples on the Items page.",
            file=self._name,
        )

    def _rows(self, first: int, report: Report) -> Iterator[tuple[int, list[str]]]:
        for row, line in enumerate(read_lines(self._path, self._name, report), 1):
            if row >= first and line.strip():
                yield row, _cells(line)

    def _assertions(self, first: int) -> Iterator[Edge]:
        for row, cells in self._rows(first, self._report):
            try:
                uri, relation, start, end, details = map(str.strip, cells)
                if not (start.startswith("/c/") and end.startswith("/c/")):
                    self.unusable[LINK] += 1
                    continue
                (language, subject), (other_language, other) = start.split("/")[2:4], end.split("/")[2:4]
                if language != other_language:
                    self.unusable[TWO_LANGUAGES] += 1
                    continue
                facts = json.loads(details)
                if not math.isfinite(weight := float(facts["weight"])):
                    raise ValueError(weight)
            except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
                raise Refusal(
                    "{file}, row {row}: this is not a whole ConceptNet assertion, which has an edge, a relation, "
                    "a start, an end and JSON with a weight.",
                    file=self._name,
                    row=row,
                ) from None
            sentence = _text(facts.get("surfaceText")).replace("[[", "").replace("]]", "")
            triple = subject.replace("_", " "), relation.removeprefix("/r/"), other.replace("_", " ")
            yield Edge(*triple, row, language, weight, uri, _text(facts.get("license")), sentence)

    def _tuples(self, first: int) -> Iterator[Edge]:
        """ATOMIC 2020 as released, or as its evaluation groups it: `head @@ relation`, then tails between bars."""
        for row, cells in self._rows(first, self._report):
            head, grouped, relation = cells[0].rpartition(GROUPING)
            if grouped and len(cells) <= 2:
                tails = "".join(cells[1:]).split("|")
            elif not grouped and len(cells) in (2, 3) and cells[1]:
                head, relation, tails = cells[0], cells[1], cells[2:] or [""]
            else:
                raise Refusal(
                    "{file}, row {row}: “{text}” is not a head, a relation and a tail between tabs.",
                    file=self._name,
                    row=row,
                    text=excerpt(" ".join(cells)),
                )
            yield from (Edge(head.strip(), relation.strip(), tail.strip(), row) for tail in tails)

    def _events(self) -> Iterator[Edge]:
        """ATOMIC of 2019: a row for each event, with a JSON list of tails for each relation."""
        columns = [Column(name) for name in ("event", *ATOMIC_2019_RELATIONS)]
        for row, (event, *cells) in stream_rows(self._path, columns, name=self._name, report=self._report):
            for relation, cell in zip(ATOMIC_2019_RELATIONS, cells, strict=True):
                try:
                    tails = json.loads(cell.strip() or "[]")
                except (ValueError, RecursionError):
                    tails = None
                if not isinstance(tails, list):
                    raise Refusal(
                        "{file}, row {row}: {column} is not a JSON list.", file=self._name, row=row, column=relation
                    )
                yield from (Edge(event.strip(), relation, _text(tail).strip(), row) for tail in tails)


def _cells(line: str) -> list[str]:
    """The published files quote nothing, but a spreadsheet or pandas that has saved them again does."""
    line = line.rstrip()
    if line.startswith('"') or '\t"' in line:
        try:
            return next(csv.reader([line], delimiter="\t", strict=True))
        except csv.Error:
            pass
    return line.split("\t")


def _text(value: Any) -> str:
    return UNSTORABLE.sub("", value) if isinstance(value, str) else ""
