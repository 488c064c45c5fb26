"""The queue of disputed and flagged items, and all that a lead needs to see of an item to decide it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from annotation.cards import answer_texts, fields_of, readings_of
from annotation.flags import flags_of, open_flags
from annotation.item_search import MOST_DOUBTFUL, disputed, standing_label, with_labels
from annotation.models import Assignment, ItemQuerySet, Judgment, Label, Task


def queue_of(task: Task, among: ItemQuerySet | None = None) -> tuple[list[int], list[int]]:
    """The ids of the flagged items and of the other disputed ones, each with the most doubtful first."""
    items = with_labels(task.items.all() if among is None else among).order_by(*MOST_DOUBTFUL)
    flagged = list(items.filter(pk__in=open_flags(task).values("assignment__item")).values_list("pk", flat=True))
    known = set(flagged)
    return flagged, [pk for pk in disputed(items.work()).values_list("pk", flat=True) if pk not in known]


def cases_of(task: Task, item_ids: Sequence[int]) -> list[dict[str, Any]]:
    found = task.items.prefetch_related("labels").in_bulk(item_ids)
    items = [found[pk] for pk in item_ids if pk in found]
    votes, flags = defaultdict(list), defaultdict(list)
    judgments = Judgment.objects.current().filter(assignment__item__in=items).select_related("assignment__member")
    for judgment in judgments.order_by("assignment"):
        votes[judgment.assignment.item_id].append(judgment)
    for flag in flags_of(task).filter(assignment__item__in=items):
        flags[flag.assignment.item_id].append(flag)

    cases = []
    for item, reading in zip(items, readings_of(task, items), strict=True):
        labels = sorted(item.labels.all(), key=lambda label: label.source)
        cases.append(
            {
                "id": item.pk,
                "item": fields_of(task, item),
                "reading": reading,
                "gold": item.gold,
                "is_retired": item.is_retired,
                "answers": item.gold or standing_label(task, labels)[0],
                "votes": [
                    {
                        "worker": each.assignment.member.name,
                        "answers": each.answers,
                        "texts": answer_texts(task, reading, each.answers),
                        "counts": each.assignment.counts,
                        "notes": _notes(each.assignment),
                    }
                    for each in votes[item.pk]
                ],
                "labels": [_label(label, answer_texts(task, reading, label.answers)) for label in labels],
                "flags": [
                    {
                        "id": flag.pk,
                        "worker": flag.assignment.member.name,
                        "comment": flag.comment,
                        "is_resolved": flag.is_resolved,
                    }
                    for flag in flags[item.pk]
                ],
            }
        )
    return cases


def _notes(assignment: Assignment) -> list[str]:
    is_work = not (assignment.is_check or assignment.attempt_id)
    notes = {
        _("Imported"): assignment.member.is_imported,
        _("Simulated"): assignment.member.is_simulated,
        _("Set aside"): assignment.is_set_aside,
        _("Late, not counted"): is_work and not (assignment.counts or assignment.is_set_aside),
    }
    return [note for note, applies in notes.items() if applies]


def _label(label: Label, texts: list[str]) -> dict[str, Any]:
    return {
        "source": label.source,
        "title": label.get_source_display(),
        "answers": label.answers,
        "texts": texts,
        "confidence": label.confidence or None,
    }
