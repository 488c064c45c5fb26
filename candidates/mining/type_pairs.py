"""Which types of concept are asked about together, and which of the two is the subject."""

from collections.abc import Iterable, Sequence

from django.db.models import Count

from annotation.models import Predicate
from candidates.job_kinds import SENTENCES
from candidates.models import Concept, Pair
from projects.errors import Refusal
from projects.models import Job
from projects.text import fold

TypePair = tuple[str, str]

AUDIENCE, EVENT, CATEGORY = ("audience", "人物", "人群"), ("event", "场景", "事件"), ("category", "品类")


def pair_counts(project_id: int) -> dict[TypePair, int]:
    """How many pairs are kept for each two types, the likelier subject first."""
    # The paper writes (running, requires, running shoes). A predicate that thinks of its object puts the product first.
    is_product_first = Predicate.objects.filter(project=project_id, concept_side=Predicate.Side.OBJECT).exists()
    order = (CATEGORY, AUDIENCE, EVENT) if is_product_first else (AUDIENCE, EVENT, CATEGORY)
    places = {name: place for place, names in enumerate(order) for name in names}
    pairs = Pair.objects.filter(project=project_id).values_list("first_type", "second_type").annotate(total=Count("*"))
    counts = {}
    for first, second, total in pairs.order_by("-total", "first_type", "second_type"):
        is_turned = places.get(fold(second), len(order)) < places.get(fold(first), len(order))
        counts[(second, first) if is_turned else (first, second)] = total
    return counts


def usual_among(type_pairs: list[TypePair]) -> list[TypePair]:
    """Two audiences or two events in one sentence are mostly synonyms, and no shipped predicate relates them."""
    usual = [(one, other) for one, other in type_pairs if one != other or fold(one) not in AUDIENCE + EVENT]
    return usual or type_pairs


def last_choice(project_id: int) -> list[TypePair]:
    job = Job.objects.filter(project=project_id, kind=SENTENCES.key, state=Job.State.DONE).order_by("pk").last()
    return [(subject, other) for subject, other in job.result["types"]] if job and job.result else []


def chosen_type_pairs(project_id: int, named: Iterable[Sequence[str]] | None = None) -> list[TypePair]:
    """Those named, spelt as the project spells them; else the lead's last choice; else the usual ones."""
    types = Concept.objects.filter(project=project_id).values_list("type", flat=True).distinct()
    spellings = {fold(each): each for each in types}
    if not named:
        still_there = [pair for pair in last_choice(project_id) if set(pair) <= set(spellings.values())]
        return still_there or usual_among(list(pair_counts(project_id)))
    try:
        return [(spellings[fold(subject)], spellings[fold(other)]) for subject, other in named]
    except KeyError as missing:
        raise Refusal(
            "No concept has the type “{type}”. The types are: {types}.",
            type=missing.args[0],
            types=", ".join(sorted(spellings.values())),
        ) from None
