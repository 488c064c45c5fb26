"""Triples as links from a concept to a product, and the titles that name those products."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import pandas as pd

from annotation.phrasing import Phrasing, phrasing_for
from candidates.matching import Matcher
from projects.errors import Refusal
from projects.text import fold

FIELDS = ["subject", "predicate", "object"]

Predict = Callable[[pd.DataFrame], pd.DataFrame]
"""A model's `score` and `salient` for some triples."""


@dataclass(frozen=True)
class Knowledge:
    triples: pd.DataFrame
    """The fields, `category`, and a `label` and a `score` that are NaN where unknown."""
    phrasings: Mapping[str, Phrasing]
    predict: Predict | None = None

    def links(self, predicates: Sequence[str] = ()) -> pd.DataFrame:
        """Each triple once, with its `concept` as written, and its folded `concept_key` and `product`."""
        triples = self.triples
        keys = pd.DataFrame({name: folded(triples[name]) for name in [*FIELDS, "category"]})
        for name in predicates:
            if not (keys["predicate"] == fold(name)).any():
                raise Refusal("No triple has the predicate “{predicate}”.", predicate=name)
        sides = {name: phrasing_for(name, self.phrasings).concept_side for name in triples["predicate"].unique()}
        subject_leads = triples["predicate"].map(sides) == "subject"
        links = triples.assign(
            concept=triples["subject"].where(subject_leads, triples["object"]),
            concept_key=keys["subject"].where(subject_leads, keys["object"]),
            product=keys["object"].where(subject_leads, keys["subject"]),
            category=keys["category"],
        )
        wanted = keys["predicate"].isin(map(fold, predicates)) | (not predicates)
        labelled_first = keys.loc[triples["label"].isna().sort_values(kind="stable").index]
        return links[wanted & ~labelled_first.duplicated().reindex(keys.index)].reset_index(drop=True)

    def judged(self, links: pd.DataFrame) -> pd.DataFrame:
        """A model gives every score, and the labels that are missing. Without either, a label is its own score."""
        if self.predict is None or links.empty:
            return links.assign(score=links["score"].fillna(links["label"]))
        predicted = self.predict(links)
        return links.assign(score=predicted["score"], label=links["label"].fillna(predicted["salient"].astype(float)))


def folded(texts: pd.Series) -> pd.Series:
    return texts.map({text: fold(text) for text in texts.unique()}).astype(object)


def products_in(titles: pd.Series, products: Iterable[str]) -> pd.DataFrame:
    """A row for each `title`, by its index, and each folded `product` that it names.

    The longest name wins, and brings the names that it ends in: a digital camera is a camera, but a camera bag is not.
    """
    known = set(products)
    matcher = Matcher(known)

    @cache
    def with_heads(name: str) -> list[str]:
        endings = (name[start:] for start in range(len(name)) if name[start:] in known)
        return [end for end in endings if any(found.end == len(name) for found in Matcher([end]).find(name))]

    @cache
    def named(title: str) -> list[str]:
        return list(dict.fromkeys(head for mention in matcher.find(title) for head in with_heads(mention.concept)))

    rows = [(index, product) for index, title in titles.items() for product in named(title)]
    return pd.DataFrame(rows, columns=["title", "product"]).astype({"title": int, "product": object})
