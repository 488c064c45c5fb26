"""A project's predicates, each with its sentence and direction."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from functools import lru_cache

from django.db import transaction
from django.db.models.fields.json import KeyTextTransform
from django.utils import timezone

from annotation.kinds import RELATION, SALIENCE, Option
from annotation.kinds.relation import options_for
from annotation.models import Assignment, Predicate, Task
from annotation.phrasing import SLOT, Phrasing, phrasing_for
from annotation.wording import locked, write_version
from projects.access import require_lead
from projects.audit import log_action
from projects.errors import Refusal
from projects.models import Membership
from projects.text import fold

PAPER_PREDICATES = ("requires", "capable of", "complementary")
MAX_RELATION_OPTIONS = 40


def phrasings_of(task: Task) -> Mapping[str, Phrasing]:
    """By folded predicate. One that is missing has never been edited, so `phrasing_for` knows it."""
    return _phrasings(task.project_id, task.rephrased_at)


@lru_cache(maxsize=64)
def _phrasings(project_id: int, _as_of: datetime) -> Mapping[str, Phrasing]:
    return {each.folded_name: each.phrasing for each in Predicate.objects.filter(project=project_id).order_by("pk")}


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


def _is_judged_by_others(lead: Membership, predicate: Predicate) -> bool:
    """The lead's own trial answers fix nothing: she knows what she changed, and can revise them."""
    answered = Assignment.objects.filter(
        task__project=lead.project_id, task__kind=SALIENCE.key, state=Assignment.State.ANSWERED, attempt=None
    )
    by_others = answered.filter(member__is_simulated=False).exclude(member=lead)
    spellings = by_others.values_list(KeyTextTransform("predicate", "item__content"), flat=True).distinct()
    return any(fold(spelling) == predicate.folded_name for spelling in spellings)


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
    if Phrasing(template, concept_side) == predicate.phrasing:
        return
    if concept_side != predicate.concept_side and _is_judged_by_others(lead, predicate):
        raise Refusal(
            "Annotators have judged triples with this predicate, so its direction is fixed: "
            "turning it round would swap what their answers mean."
        )
    predicate.template, predicate.concept_side = template, concept_side
    predicate.save(update_fields=["template", "concept_side"])
    Task.objects.filter(project=predicate.project_id).update(rephrased_at=timezone.now())
    _update_relation_tasks(predicate.project_id)
    for task in map(locked, Task.objects.filter(project=predicate.project_id).order_by("pk")):
        if task.spec.is_phrased:
            write_version(task, task.instructions, task.questions, even_if_same=True)
    log_action(
        lead,
        "Phrased {predicate} as “{template}”, thinking of the {side}",
        predicate=predicate.name,
        template=template,
        side=concept_side,
    )
