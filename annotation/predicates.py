"""A project's predicates, each with its sentence and direction."""

from collections.abc import Iterable, Mapping

from django.db import transaction

from annotation.models import Predicate
from annotation.phrasing import SLOT, Phrasing, phrasing_for
from projects.access import require_lead
from projects.audit import log_action
from projects.errors import Refusal
from projects.models import Membership
from projects.text import fold


def phrasings_of(project_id: int, names: Iterable[str] | None = None) -> dict[str, Phrasing]:
    predicates = Predicate.objects.filter(project=project_id)
    if names is not None:
        predicates = predicates.filter(folded_name__in={fold(name) for name in names})
    rows = predicates.order_by("pk").values_list("folded_name", "template", "concept_side")
    return {name: Phrasing(template, side) for name, template, side in rows}


def add_predicates(project_id: int, triples: Iterable[Mapping[str, str]]) -> None:
    """List the predicates that are new to the project, each with a triple as its example."""
    examples = {triple["predicate"]: triple for triple in reversed(list(triples))}
    phrasings = {name: phrasing_for(name, {}) for name in examples}
    Predicate.objects.bulk_create(
        [
            Predicate(
                project_id=project_id,
                name=name,
                folded_name=fold(name),
                template=phrasings[name].template,
                concept_side=phrasings[name].concept_side,
                example=example,
            )
            for name, example in examples.items()
        ],
        ignore_conflicts=True,
        batch_size=1000,
    )


@transaction.atomic
def rephrase(lead: Membership, predicate: Predicate, template: str, concept_side: str) -> None:
    require_lead(lead)
    if not {"subject", "object"} <= set(SLOT.findall(template)):
        raise Refusal("The sentence needs both {{subject}} and {{object}}.")
    predicate.template, predicate.concept_side = template, concept_side
    predicate.save(update_fields=["template", "concept_side"])
    log_action(
        lead,
        "Phrased {predicate} as “{template}”, thinking of the {side}",
        predicate=predicate.name,
        template=template,
        side=concept_side,
    )
