"""Where people have placed nouns on landmark scales."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from projects.text import fold


@dataclass(frozen=True)
class Bins:
    places: pd.DataFrame = field(default_factory=pd.DataFrame)
    """A row for each folded noun and a column for each attribute. Bins count from 0, and NaN is no bin."""

    @classmethod
    def from_keys(cls, table: pd.DataFrame, scales: Mapping[str, Sequence[str]]) -> "Bins":
        """`table` has `noun` and option keys. `scales` has each attribute's keys in ascending order."""
        places = {
            name: table[name].map({key: place for place, key in enumerate(keys)}).to_numpy(dtype=float)
            for name, keys in scales.items()
            if name in table
        }
        return cls(
            pd.DataFrame(places, index=pd.Index([fold(noun) for noun in table["noun"]], dtype=object)).dropna(how="all")
        )

    @property
    def attributes(self) -> list[str]:
        """Those that tell some nouns apart."""
        return [str(name) for name in self.places if self.places[name].nunique() > 1]

    def of_nouns(self, nouns: Iterable[str]) -> "Bins":
        return Bins(self.places[self.places.index.isin(list(nouns))])

    def without(self, attribute: str) -> "Bins":
        return Bins(self.places.drop(columns=attribute))
