"""Finding items by their words, their label and their state, in SQL."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Case, Exists, F, FilteredRelation, OuterRef, Q, TextField, Value, When
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast, Coalesce

from annotation.flags import open_flags
from annotation.models import Assignment, ItemQuerySet, Label, Task

PRECEDENCE = (Label.Source.ADJUDICATED, Label.Source.AGGREGATED, Label.Source.IMPORTED)
UNLABELLED = "none"
MOST_DOUBTFUL = (F("aggregated__confidence").asc(nulls_last=True), "pk")
ORDERS: dict[str, tuple[Any, ...]] = {"": ("-priority", "pk"), "doubt": MOST_DOUBTFUL, "newest": ("-pk",)}
MAX_CHOICES = 500


def with_labels(items: ItemQuerySet) -> ItemQuerySet:
    """Each source's label under the source's name. Only those that a query uses are joined."""
    return items.alias(
        **{each.value: FilteredRelation("labels", condition=Q(labels__source=each)) for each in PRECEDENCE}
    )


def answer_to(question: str) -> Coalesce:
    """For items `with_labels`."""
    return Coalesce(*(_text(question, f"{each}__answers") for each in PRECEDENCE))


def disputed(items: ItemQuerySet) -> ItemQuerySet:
    return items.filter(_has_label(Label.Source.AGGREGATED, is_disputed=True), ~_has_label(Label.Source.ADJUDICATED))


def _has_label(source: str, **conditions: Any) -> Exists:
    """Not a test for null on a joined label: the planner would expect one row of that, and probe for each item."""
    return Exists(Label.objects.filter(item=OuterRef("pk"), source=source, **conditions))


def find_items(
    task: Task,
    *,
    q: str = "",
    predicate: str = "",
    label: tuple[str, str] | None = None,
    source: str = "",
    state: str = "",
    origin: str = "",
    order: str = "",
) -> ItemQuerySet:
    """`label` is a question and an option, `source` is the label's, and `origin` the provenance's. No gold item."""
    items = with_labels(task.items.filter(gold__isnull=True, is_retired=state == "retired"))
    if q:
        fields = {f"content__{field}__icontains": q for field in task.spec.fields}
        items = items.filter(Q(external_id=q, **fields, _connector=Q.OR))
    if predicate:
        items = items.alias(predicate=_text("predicate", "content")).filter(predicate=predicate)
    if origin:
        items = items.alias(origin=_text("source", "provenance")).filter(origin=origin)
    if label:
        items = items.alias(answer=answer_to(label[0])).filter(answer=label[1])
    if source:
        sources = (When(**{f"{each}__answers__has_key": task.spec.target}, then=Value(each)) for each in PRECEDENCE)
        items = items.alias(labelled_by=Case(*sources, default=Value(UNLABELLED))).filter(labelled_by=source)
    match state:
        case "disputed":
            items = disputed(items)
        case "flagged":
            items = items.filter(pk__in=open_flags(task).values("assignment__item"))
        case "unfinished":
            leased = task.assignments.filter(state=Assignment.State.OPEN).values("item")
            items = items.filter(Q(taken__lt=F("wanted")) | Q(pk__in=leased, wanted__gt=0))
    return items.order_by(*ORDERS[order])


def _text(key: str, field: str) -> Cast:
    """As plain text: Django would compare a bare key's value as JSON, in which `1` is not "1"."""
    return Cast(KeyTextTransform(key, field), TextField())


def predicates_and_origins(task: Task) -> tuple[list[str], list[str]]:
    """What the task's items have, for filtering by."""
    pairs = task.items.filter(gold__isnull=True).values_list(
        _text("predicate", "content"), _text("source", "provenance")
    )
    found = list(pairs.distinct())
    predicates, origins = (sorted({pair[place] for pair in found} - {None})[:MAX_CHOICES] for place in (0, 1))
    return predicates, origins


def standing_label(task: Task, labels: Iterable[Label]) -> tuple[dict[str, str], Label | None]:
    """Each question's answer from the first source that has one, and the label that answers the main question."""
    ranked = sorted(labels, key=lambda label: PRECEDENCE.index(Label.Source(label.source)))
    answers = {key: answer for label in reversed(ranked) for key, answer in label.answers.items()}
    return answers, next((label for label in ranked if task.spec.target in label.answers), None)
