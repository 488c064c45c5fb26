"""Matching a file's headings to the columns that a caller wants."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from projects.errors import Refusal
from projects.tables.cells import excerpt
from projects.text import fold

HEADINGS_IN_MESSAGE = 12


@dataclass(frozen=True)
class Column:
    name: str
    aliases: tuple[str, ...] = ()
    required: bool = True

    def positions_in(self, bare_headings: Sequence[str]) -> list[int]:
        """Aliases count only where the column's own name is absent."""
        for names in ({bare(self.name)}, {bare(alias) for alias in self.aliases}):
            if found := [position for position, heading in enumerate(bare_headings) if heading in names]:
                return found
        return []


def bare(text: str) -> str:
    """Folded letters and digits only, so that `Triple ID` is `triple_id`."""
    return re.sub(r"[\W_]+", "", fold(text))


def missing_columns(headings: Sequence[str], wanted: Sequence[Column]) -> list[str]:
    bare_headings = [bare(heading) for heading in headings]
    return [column.name for column in wanted if column.required and not column.positions_in(bare_headings)]


def match_columns(name: str, row: int, headings: Sequence[str], wanted: Sequence[Column]) -> dict[str, int]:
    """The position of each wanted column that the headings have."""
    if missing := missing_columns(headings, wanted):
        raise Refusal(
            "{file}, row {row}: there is no column named {missing}. The headings found are: {found}. "
            "The file needs the headings {required}.",
            file=name,
            row=row,
            missing=", ".join(missing),
            found=", ".join([excerpt(heading) for heading in headings if heading.strip()][:HEADINGS_IN_MESSAGE]),
            required=", ".join(column.name for column in wanted if column.required),
        )
    bare_headings = [bare(heading) for heading in headings]
    positions = {}
    for column in wanted:
        found = column.positions_in(bare_headings)
        if len(found) > 1:
            raise Refusal(
                "{file}, row {row}: both “{first}” and “{second}” could be the column {column}. Rename one of them.",
                file=name,
                row=row,
                first=headings[found[0]],
                second=headings[found[1]],
                column=column.name,
            )
        if found:
            positions[column.name] = found[0]
    return positions
