"""A project's predicates, each with its sentence and direction."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from django.db import transaction

from annotation.kinds import RELATION, Option
from annotation.kinds.relation import options_for
from annotation.models import Predicate, Task
from annotation.phrasing import SLOT, Phrasing, phrasing_for
from annotation.wording import locked, write_version
from projects.access import require_lead
from projects.audit import log_action
from projects.errors import Refusal
from projects.models import Membership
from projects.prepared import fetch
from projects.text import fold

PAPER_PREDICATES = ("requires", "capable of", "complementary")
MAX_RELATION_OPTIONS = 40
PHRASINGS = """
SELECT folded_name, template, concept_side FROM annotation_predicate
WHERE project_id = %(project)s AND (%(names)s::text[] IS NULL OR folded_name = ANY(%(names)s))
"""


def phrasings_of(project_id: int, names: Iterable[str] | None = None) -> dict[str, Phrasing]:
    folded = None if names is None else [fold(name) for name in set(names)]
    rows = fetch(PHRASINGS, {"project": project_id, "names": folded})
    return {name: Phrasing(template, side) for name, template, side in rows}


def add_predicates(project_id: int, triples: Iterable[Mapping[str, str]]) -> None:
    """List the predicates that are new to the project, each with a triple as its example."""
    examples: dict[str, Mapping[str, str]] = {}
    for triple in triples:
        examples.setdefault(triple["predicate"], triple)
    phrasings = {name: phrasing_for(name, {}) for name in examples}
    Predicate.objects.bulk_create(
        [
            Predicate(
                project_id=project_id,
                name=name,
                folded_name=fold(name),
                template=phrasings[name].template,
                concept_side=phrasings[name].concept_side,
                example={"object": example.get("object_1", ""), **example},
            )
            for name, example in examples.items()
        ],
        ignore_conflicts=True,
        batch_size=1000,
    )
    _update_relation_tasks(project_id)


@transaction.atomic
def name_predicate(lead: Membership, name: str) -> None:
    require_lead(lead)
    add_predicates(lead.project_id, [_without_example(name)])
    log_action(lead, "Added the predicate {predicate}", predicate=name)


def relation_options(project_id: int) -> tuple[Option, ...]:
    """The project's predicates, or none. A project that has no predicates gets the paper's."""
    predicates = Predicate.objects.filter(project=project_id).order_by("pk")
    if not predicates.exists():
        add_predicates(project_id, map(_without_example, PAPER_PREDICATES))
    return options_for({each.name: each.phrasing for each in predicates[:MAX_RELATION_OPTIONS]})


def _without_example(name: str) -> dict[str, str]:
    return {"subject": "A", "predicate": name, "object": "B"}


def _update_relation_tasks(project_id: int) -> None:
    for task in map(locked, Task.objects.filter(project=project_id, kind=RELATION.key).order_by("pk")):
        (question,) = task.questions
        write_version(task, task.instructions, [replace(question, options=relation_options(project_id))])


@transaction.atomic
def rephrase(lead: Membership, predicate: Predicate, template: str, concept_side: str) -> None:
    require_lead(lead)
    if not {"subject", "object"} <= set(SLOT.findall(template)):
        raise Refusal("The sentence needs both {{subject}} and {{object}}.")
    predicate.template, predicate.concept_side = template, concept_side
    predicate.save(update_fields=["template", "concept_side"])
    _update_relation_tasks(predicate.project_id)
    log_action(
        lead,
        "Phrased {predicate} as “{template}”, thinking of the {side}",
        predicate=predicate.name,
        template=template,
        side=concept_side,
    )
