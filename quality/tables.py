"""The figures as tables, with option keys and with text verbatim. An undefined figure is an empty cell."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from annotation.kinds import Question
from annotation.models import Task
from projects.errors import Refusal
from quality.analysis.pairs import option_pairs, worker_pairs
from quality.analysis.selection import Selection, select_items
from quality.findings import Findings
from quality.naming import member_names
from quality.roster import roster

SHEET_ROWS_A_QUESTION = 1000
KAPPA = ("fleiss_kappa", "kappa_low", "kappa_high", "percent_agreement", "items")
COLUMNS = {
    "agreement": (*KAPPA, "items_left_out", "judgments", "workers", "alpha", "scale", "gwet_ac1", "reason"),
    "periods": ("since", "until", *KAPPA, "reason"),
    "predicates": ("predicate", *KAPPA, "reason"),
    "versions": ("version", "since", *KAPPA, "reason"),
    "tiers": ("agreeing", "panel", "share", "items"),
    "options": ("first", "second", "items", "share", "share_of_disagreement", "kappa"),
    "pairs": ("first", "second", "items", "percent_agreement", "cohen_kappa"),
    "regression": ("term", "coefficient", "low", "high", "p_value", "r_squared", "judgments", "reason"),
    "disputed": ("item", "dispute"),
}
ANNOTATOR_COLUMNS = (
    *("name", "standing", "is_set_aside", "is_simulated", "judgments", "shared_items", "percent_agreement", "kappa"),
    *("seconds", "gold_checks", "gold_right", "gold_accuracy", "gold_low", "gold_high", "test_score", "test_size"),
    "flags",
)
Row = dict[str, Any]
Table = Iterator[Sequence[Any]]


def dashboard_table(task: Task, findings: Findings, name: str, limit: int | None = None) -> Table:
    """`limit` is on the rows of each question in the tables that can be long."""
    if name not in COLUMNS:
        raise Refusal("There is no table “{name}”. The tables are: {names}.", name=name, names=", ".join(COLUMNS))
    if name in LONG_TABLES:
        parts = [(each.key, LONG_TABLES[name](task, findings, each, limit)) for each in findings.ballots.questions]
        rows = ((key, *row) for key, part in parts for row in _cells(part))
        return _under(("question", *COLUMNS[name], *(task.spec.fields if name == "disputed" else ())), rows)
    found = findings.figures["questions"]
    stored = [(each.key, row) for each in task.questions if each.key in found for row in _stored(found[each.key], name)]
    return _under(("question", *COLUMNS[name]), ((key, *map(row.get, COLUMNS[name])) for key, row in stored))


def annotator_table(task: Task, findings: Findings) -> Table:
    people = [
        person
        | dict(zip(("gold_low", "gold_high"), person["gold_interval"] or (), strict=False))
        | {"flags": " ".join(dict.fromkeys(flag["flag"] for flag in person["flags"]))}
        for person in roster(task, findings)
    ]
    return _under(ANNOTATOR_COLUMNS, (tuple(map(person.get, ANNOTATOR_COLUMNS)) for person in people))


def workbook_sheets(task: Task, findings: Findings) -> dict[str, Table]:
    sheets = {name: dashboard_table(task, findings, name, SHEET_ROWS_A_QUESTION) for name in COLUMNS}
    return sheets | {"annotators": annotator_table(task, findings)}


def _under(heading: Sequence[str], rows: Iterable[Sequence[Any]]) -> Table:
    yield heading
    yield from rows


def _cells(table: pd.DataFrame) -> Table:
    return table.astype(object).where(table.notna(), None).itertuples(index=False, name=None)


def _stored(figures: Row, name: str) -> list[Row]:
    if name == "tiers":
        return [figures[name] | row for row in figures[name]["shares"]] if figures[name] else []
    if name == "regression":
        if not (fit := figures.get(name)):
            return [{"reason": figures["reasons"][name]}] if name in figures else []
        reason = {"reason": fit["reasons"].get("p_value")}
        return [
            fit | row | reason | dict(zip(("low", "high"), row["interval"] or (), strict=False)) for row in fit["terms"]
        ]
    return [
        row
        | dict(zip(("kappa_low", "kappa_high"), row["kappa_interval"] or (), strict=False))
        | {"reason": row["reasons"].get("kappa_interval")}
        for row in ([figures] if name == "agreement" else figures[name])
    ]


def _options(task: Task, findings: Findings, question: Question, limit: int | None) -> pd.DataFrame:
    return option_pairs(findings.ballots.ratings(question))[:limit]


def _pairs(task: Task, findings: Findings, question: Question, limit: int | None) -> pd.DataFrame:
    ratings = findings.ballots.ratings(question)
    pairs, names = worker_pairs(ratings)[:limit], member_names(task, ratings.worker_ids.tolist())
    return pairs.assign(first=pairs["first"].map(names), second=pairs["second"].map(names))


def _disputed(task: Task, findings: Findings, question: Question, limit: int | None) -> pd.DataFrame:
    disputes = select_items(findings.ballots, question, Selection(disputed=True)).iloc[:limit]
    items = task.items.filter(pk__any=disputes.index.tolist()).values_list("pk", "external_id", "content")
    texts = {pk: (name, *map(content.get, task.spec.fields)) for pk, name, content in items}
    rows = [(texts[pk][0], dispute, *texts[pk][1:]) for pk, dispute in disputes.items() if pk in texts]
    return pd.DataFrame(rows)


LONG_TABLES: dict[str, Callable[[Task, Findings, Question, int | None], pd.DataFrame]] = {
    "options": _options,
    "pairs": _pairs,
    "disputed": _disputed,
}
