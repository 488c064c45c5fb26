"""Events and bins from files, laid out as Wang, Durrett and Erk's."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from annotation.item_files import ALIASES, option_keys
from annotation.kinds import LANDMARKS, PLAUSIBILITY
from annotation.kinds.landmarks import SUGGESTED_ATTRIBUTES
from annotation.option_names import option_named
from modeling.plausibility.bins import Bins
from modeling.split_files import read_labelled
from projects.errors import Refusal
from projects.tables.cells import excerpt, parse_number
from projects.tables.headings import Column, bare
from projects.tables.reading import read_table
from projects.tables.table import Table
from projects.text import fold

Notify = Callable[[str], None]

NOUN = Column("noun", ALIASES["noun"])
KNOWN_ATTRIBUTES = {bare(each.key): each for each in (*LANDMARKS.questions, *SUGGESTED_ATTRIBUTES)}
NOT_ATTRIBUTES = {"", "id", "itemid", "source", "votes", "confidence"}
MOST_BINS = 20
MOST_COLUMNS = 100


def read_events(path: Path, notify: Notify) -> pd.DataFrame:
    """Each event once, with a `label` of 0 or 1: a repeat could sit in train and in test."""
    events = read_labelled(path, PLAUSIBILITY)
    agreed = events.groupby("key")["label"].transform("nunique") == 1
    if not agreed.all():
        notify(f"Rows left out because one event has both labels: {(~agreed).sum():,}, first row {agreed.idxmin()}.")
    distinct = events[agreed].drop_duplicates("key")
    if repeats := agreed.sum() - len(distinct):
        notify(f"Rows left out because they repeat an event: {repeats:,}.")
    return distinct


def read_bins(path: Path, notify: Notify) -> Bins:
    """Every column but `noun` is an attribute. An empty cell is a noun not yet binned."""
    nouns = read_table(path, [NOUN])
    names = [name for name in nouns.understood["ignored"] if bare(name) not in NOT_ATTRIBUTES]
    if not 0 < len(names) <= MOST_COLUMNS:
        raise Refusal(
            "{file} needs from 1 to {limit} columns of attributes beside the nouns.", file=path.name, limit=MOST_COLUMNS
        )
    table = read_table(path, [NOUN, *map(Column, names)])
    table.check_filled(NOUN.name)
    places = pd.concat([_places(table, name, notify) for name in names], axis=1).astype(float)
    by_noun = places.groupby([fold(noun) for noun in table.text(NOUN.name)])
    differs = (places.notna() & (places != by_noun.transform("first"))).any(axis=1)
    if differs.any():
        position = int(differs.to_numpy().argmax())
        raise Refusal(
            "{file}, row {row}: “{noun}” is in another bin in an earlier row.",
            file=table.name,
            row=table.row_numbers[position],
            noun=excerpt(table.text(NOUN.name)[position]),
        )
    return Bins(by_noun.first().dropna(how="all"))


def _places(table: Table, name: str, notify: Notify) -> pd.DataFrame:
    cells = pd.Series([fold(cell) or None for cell in table.text(name)], dtype=object)
    values, question = cells.dropna().unique(), KNOWN_ATTRIBUTES.get(bare(name))
    if question and 2 * sum(option_named(question, value) is not None for value in values) >= len(values):
        return pd.Series(option_keys(table, name, question)).map(question.scores).to_frame(question.key)
    if len(values) > MOST_BINS:
        raise Refusal(
            "{file}: the column {column} has more than {limit} different values, so it does not hold bins.",
            file=table.name,
            column=excerpt(name),
            limit=MOST_BINS,
        )
    numbers = {value: parse_number(value) for value in values}
    if None not in numbers.values():
        return (cells.map(numbers).astype(float).rank(method="dense") - 1).to_frame(name)
    notify(f"The order of the bins of “{excerpt(name)}” is not known. Write them as numbers to have it used.")
    return pd.get_dummies(cells, prefix=name, prefix_sep=": ", dtype=float).where(cells.notna(), axis=0)
