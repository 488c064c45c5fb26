"""Figures hold ids and keys. Names, texts and links are looked up when they are shown."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from django.urls import reverse
from django.utils.formats import date_format
from django.utils.translation import gettext

from annotation.cards import readings_of
from annotation.kinds import Question
from annotation.kinds.spec import FIELD_NAMES, filled
from annotation.models import Label, Task


def member_names(task: Task, ids: Iterable[int]) -> dict[int, str]:
    return dict(task.project.members.filter(pk__any=set(ids)).values_list("pk", "name"))


def paired_members(figures: Mapping[str, Any]) -> list[int]:
    """Those whom a question's figures name."""
    pairs = figures["pairs"] or {"busiest": [], "lowest": []}
    return [*pairs["busiest"], *(pair[side] for pair in pairs["lowest"] for side in ("first", "second"))]


def option_name(question: Question, key: str) -> str:
    """Apart from any item, so a slot reads as the name of its field."""
    return filled(question.label_of(key) or key, {field: gettext(name) for field, name in FIELD_NAMES.items()})


def moment(time: str | datetime) -> str:
    return date_format(datetime.fromisoformat(str(time)), "Y-m-d H:i")


def items_link(task: Task, question: Question, **selection: Any) -> str:
    return reverse("agreement-items", args=[task.pk], query={"question": question.key, **selection})


def item_rows(task: Task, question: Question, votes: Mapping[int, Mapping[str, int]]) -> Sequence[dict[str, Any]]:
    """For each item, how it reads and how many gave each answer."""
    found = task.items.in_bulk(list(votes))
    items = [found[pk] for pk in votes if pk in found]
    decided = Label.objects.filter(item__in=items, source=Label.Source.ADJUDICATED).values_list("item", flat=True)
    return [
        {
            "item": item,
            "reading": reading,
            "is_decided": item.pk in decided,
            "votes": [
                (filled(option.label, reading["slots"]), votes[item.pk][option.key])
                for option in question.options
                if option.key in votes[item.pk]
            ],
        }
        for item, reading in zip(items, readings_of(task, items), strict=True)
    ]
