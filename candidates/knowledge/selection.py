"""What a dump holds, and the edges to take from it. No Django here."""

import heapq
from collections.abc import Collection, Container, Iterable
from typing import Any

from annotation.identity import item_key
from candidates.knowledge.dumps import Edge
from projects.errors import Refusal
from projects.text import fold

WEIGHT_STEPS = (1, 2)
MAX_GROUPS = 20_000
MIN_WEIGHT, TRIPLES = 1, 5000


def survey(edges: Iterable[Edge]) -> list[dict[str, Any]]:
    """For each language and relation, the largest first: `count`, the counts from each weight up, and an example."""
    groups: dict[tuple[str, str], dict[str, Any]] = {}
    heaviest: dict[tuple[str, str], Edge] = {}
    for edge in edges:
        key = edge.language, edge.relation
        if key not in groups:
            if len(groups) == MAX_GROUPS:
                raise Refusal("The file has more than {limit:,} different relations.", limit=MAX_GROUPS)
            groups[key], heaviest[key] = {"count": 0, "from_weight": [0] * len(WEIGHT_STEPS)}, edge
        elif edge.weight > heaviest[key].weight:
            heaviest[key] = edge
        groups[key]["count"] += 1
        for step, weight in enumerate(WEIGHT_STEPS):
            groups[key]["from_weight"][step] += edge.weight >= weight
    return [
        {
            "language": edge.language,
            "relation": edge.relation,
            **groups[key],
            "example": {"subject": edge.subject, "object": edge.object},
        }
        for key, edge in sorted(heaviest.items(), key=lambda entry: -groups[entry[0]]["count"])
    ]


def heaviest_new(
    edges: Iterable[Edge],
    known: Container[str],
    *,
    language: str,
    relations: Collection[str],
    min_weight: float,
    count: int,
) -> list[Edge]:
    """Equal weights are ordered by the triple's hash, so that a part of an alphabetical file is a fair sample."""
    wanted = set(map(fold, relations))
    kept: dict[str, Edge] = {}

    def heaviest() -> dict[str, Edge]:
        return dict(heapq.nlargest(count, kept.items(), key=lambda entry: (entry[1].weight, entry[0])))

    for edge in edges:
        if edge.language == language and edge.weight >= min_weight and fold(edge.relation) in wanted:
            key = item_key([edge.subject, edge.relation, edge.object])
            if key not in known and (key not in kept or edge.weight > kept[key].weight):
                kept[key] = edge
                if len(kept) > 2 * count:
                    kept = heaviest()
    return list(heaviest().values())
