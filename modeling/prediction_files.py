"""A file of predictions, matched by `triple_id` to a file of gold labels."""

from pathlib import Path
from typing import Any

import pandas as pd

from annotation.item_files import ALIASES, ID_ALIASES, TARGET_ALIASES, option_keys
from annotation.kinds import Kind
from modeling.metrics import evaluate
from modeling.split_files import kind_of, read_labelled
from projects.errors import Refusal
from projects.tables.cells import excerpt, parse_number
from projects.tables.headings import Column
from projects.tables.reading import read_table
from projects.tables.table import Table

ID = Column("triple_id", ID_ALIASES)
SCORE = Column("score", ("probability",), required=False)


def evaluate_files(predictions_path: Path, gold_path: Path) -> dict[str, Any]:
    """The result of `metrics.evaluate`, with a count of `unused_predictions`."""
    predictions, gold = read_predictions(predictions_path), read_gold(gold_path)
    missing = gold[~gold[ID.name].isin(predictions.index)]
    if not missing.empty:
        raise Refusal(
            "{gold}, row {row}: the triple_id “{id}” has no prediction in {predictions}. "
            "Rows without a prediction: {missing} of {total}.",
            gold=gold_path.name,
            row=missing.index[0],
            id=excerpt(missing[ID.name].iloc[0]),
            predictions=predictions_path.name,
            missing=len(missing),
            total=len(gold),
        )
    matched = predictions.loc[gold[ID.name].tolist()]
    figures = evaluate(gold["label"], matched.get(SCORE.name), matched["label"])
    return {**figures, "unused_predictions": len(predictions) - gold[ID.name].nunique()}


def read_predictions(path: Path) -> pd.DataFrame:
    """`label` and perhaps `score`, by id. An id may be repeated with the same prediction."""
    kind = kind_of(path)
    table = read_table(path, [ID, label_column(kind), SCORE])
    predictions = ids_and_labels(table, kind)
    if any(cell.strip() for cell in table.text(SCORE.name)):
        predictions[SCORE.name] = scores_of(table)
    predictions = predictions.drop_duplicates()
    contradictions = predictions[predictions[ID.name].duplicated()]
    if not contradictions.empty:
        raise Refusal(
            "{file}, row {row}: the triple_id “{id}” already has a different prediction.",
            file=table.name,
            row=contradictions.index[0],
            id=excerpt(contradictions[ID.name].iloc[0]),
        )
    return predictions.set_index(ID.name)


def read_gold(path: Path) -> pd.DataFrame:
    """Triples, whose missing ids are made as `bsee predict` makes them, or just ids and labels."""
    kind = kind_of(path)
    table = read_table(path, [Column(ID.name, ID.aliases, required=False), label_column(kind)])
    if all(cell.strip() for cell in table.text(ID.name)):
        return ids_and_labels(table, kind)
    return read_labelled(path, kind)


def label_column(kind: Kind) -> Column:
    return Column(kind.target, ALIASES[kind.target] + TARGET_ALIASES)


def ids_and_labels(table: Table, kind: Kind) -> pd.DataFrame:
    table.check_filled(ID.name)
    table.check_filled(kind.target)
    target = kind.question(kind.target)
    scores = target.scores
    labels = [int(scores[key]) for key in option_keys(table, target.key, target)]
    return pd.DataFrame({ID.name: table.text(ID.name), "label": labels}, index=table.row_numbers)


def scores_of(table: Table) -> list[float]:
    table.check_filled(SCORE.name)
    scores = []
    for row, cell in zip(table.row_numbers, table.text(SCORE.name), strict=True):
        score = parse_number(cell)
        if score is None:
            raise Refusal(
                "{file}, row {row}: the score “{value}” is not a number.", file=table.name, row=row, value=excerpt(cell)
            )
        scores.append(score)
    return scores
