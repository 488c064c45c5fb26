"""Tags product titles with the concepts whose salient triples they match."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import pandas as pd

from candidates.matching import Matcher
from modeling.applications.knowledge import FIELDS, Knowledge, folded, products_in
from projects.errors import Refusal

CATEGORY_LEVELS = re.compile(r"\s*[>/|›]+\s*")
MOST_MATCHES = 5_000_000


def tag_titles(
    titles: pd.DataFrame, knowledge: Knowledge, predicates: Sequence[str] = ()
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """A row for each title and tag, with the best-scored triple behind it; and counts."""
    links = knowledge.links(predicates)
    if knowledge.predict is None and links["label"].isna().all():
        raise Refusal("No triple has a salience label. Give labelled triples, or a model to judge them.")
    named = products_in(titles["title"], links["product"])
    judged = knowledge.judged(links[links["product"].isin(named["product"])])
    salient = judged[judged["label"] == 1].sort_values("score", ascending=False, kind="stable")
    if named["product"].map(salient["product"].value_counts()).sum() > MOST_MATCHES:
        raise Refusal("The titles match more than {limit:,} triples. Tag them in smaller files.", limit=MOST_MATCHES)

    matches = salient.merge(named, on="product")
    shelves = folded(titles["category"]).loc[matches["title"]].tolist()
    fits = list(map(cache(in_category), shelves, matches["product"].tolist(), matches["category"].tolist()))
    tags = matches.loc[fits].drop_duplicates(["title", "concept_key"]).sort_values("title", kind="stable")
    rows = titles.loc[tags["title"]].reset_index().join(tags[["concept", "score", *FIELDS]].reset_index(drop=True))
    rows = rows.drop(columns=[column for column in ("id", "category") if not titles[column].ne("").any()])
    counts = {"titles": len(titles), "tagged": tags["title"].nunique(), "tags": len(tags)}
    return rows, counts | {"outside_category": fits.count(False)}


def in_category(title_category: str, product: str, triple_category: str) -> bool:
    """A triple's own category must be the title's, or a level of it. Without one, its product must be alike."""
    levels = [level for level in CATEGORY_LEVELS.split(title_category) if level]
    if not levels:
        return True
    if triple_category:
        return triple_category in (title_category, *levels)
    return any(_ends_in(level, product) or _ends_in(product, level) for level in levels)


def _ends_in(text: str, name: str) -> bool:
    """Catalogues name their categories in the plural."""
    text, name = text.removesuffix("s"), name.removesuffix("s")
    return text.endswith(name) and any(found.end == len(text) for found in Matcher([name]).find(text))
