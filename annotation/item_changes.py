"""Retiring items, bringing them back, and editing them. No judgment is deleted by any of it."""

from collections.abc import Mapping, Sequence

import pandas as pd
from django.db import transaction

from annotation.attributes import family_of
from annotation.demand import derive_demand, lock_items_of
from annotation.flags import close_flags_on
from annotation.identity import item_key
from annotation.item_files import max_length
from annotation.item_lists import listed
from annotation.items import EDITED_FROM, add_candidates
from annotation.kinds import RANKING
from annotation.leases import end_leases
from annotation.models import Assignment, Item, Task
from annotation.predicates import add_predicates
from projects.access import require_lead
from projects.audit import log_action
from projects.errors import Conflict, Refusal
from projects.models import Membership


@transaction.atomic
def retire(lead: Membership, task: Task, item_ids: Sequence[int]) -> int:
    """They leave the queue, the agreement and later releases. Returns how many were not retired before."""
    names = _set_retired(lead, task, item_ids, True)
    if names:
        log_action(lead, "Retired {item}", item=listed(names))
    return len(names)


@transaction.atomic
def bring_back(lead: Membership, task: Task, item_ids: Sequence[int]) -> int:
    names = _set_retired(lead, task, item_ids, False)
    if names:
        log_action(lead, "Brought back {item}", item=listed(names))
    return len(names)


def _set_retired(lead: Membership, task: Task, item_ids: Sequence[int], is_retired: bool) -> list[str]:
    family = _locked_family(lead, task)
    changing = task.items.filter(pk__any=item_ids, gold__isnull=True, is_retired=not is_retired).order_by("pk")
    names = dict(changing.values_list("key", "external_id"))
    for member in family:
        ids = list(member.items.filter(key__any=list(names), gold__isnull=True).values_list("pk", flat=True))
        end_leases(task.project_id, member.assignments.filter(item__pk__any=ids), also_settle=ids)
        member.items.filter(pk__any=ids).update(is_retired=is_retired)
        derive_demand(member, member.items.filter(pk__any=ids))
        if is_retired:
            close_flags_on(member, ids)
    return list(names.values())


def _locked_family(lead: Membership, task: Task) -> list[Task]:
    """The landmark tasks of one table share their nouns, so a change to one of them is a change to all."""
    require_lead(lead)
    family = family_of(task)
    for member in family:
        lock_items_of(member)
    return family


def is_editable(item: Item) -> bool:
    """A ranking's sets are made from triples, and people are graded against a gold item as it is."""
    return item.gold is None and not item.is_retired and item.task.kind != RANKING.key


def has_history(item: Item) -> bool:
    return item.assignments.exists() or item.labels.exists()


@transaction.atomic
def edit_item(lead: Membership, item: Item, fields: Mapping[str, str], same_meaning: bool | None = None) -> Item:
    """With `same_meaning`, it keeps its id, judgments and labels. Without, a new item replaces it, and is returned."""
    task = item.task
    family = _locked_family(lead, task)
    twins = Item.objects.filter(task__in=family, key=task.items.get(pk=item.pk).key, gold__isnull=True)
    end_leases(
        task.project_id, Assignment.objects.filter(item__in=twins), also_settle=list(twins.values_list("pk", flat=True))
    )
    item = task.items.get(pk=item.pk)
    if not is_editable(item):
        raise Conflict("A gold item, a retired item or a set to rank cannot be edited.")
    content = _checked_content(task, item.content | dict(fields))
    if content == item.content:
        raise Refusal("You have changed nothing.")
    if same_meaning is None and has_history(item):
        raise Refusal("This item has been handed out or labelled. Say whether it still means the same.")
    key = item.key if task.spec.is_known_by_id else item_key(content.values())
    if other := Item.objects.filter(task__in=family, key=key).exclude(key=item.key).first():
        raise Refusal("That is the item “{id}”, which the task already has. Retire this one.", id=other.external_id)

    values = {"item": item.external_id, "before": _excerpt(task, item.content), "after": _excerpt(task, content)}
    if same_meaning is False:
        log_action(lead, "Replaced {item}, “{before}”, with a new item, “{after}”", **values)
        return _replace(lead, item, content, family)
    log_action(lead, "Edited {item} from “{before}” to “{after}”", **values)
    for twin in twins:
        history = [*twin.provenance.get(EDITED_FROM, []), twin.content]
        twins.filter(pk=twin.pk).update(key=key, content=content, provenance=twin.provenance | {EDITED_FROM: history})
    if task.spec.is_phrased:
        add_predicates(task.project_id, [content])
    return task.items.get(pk=item.pk)


def _replace(lead: Membership, item: Item, content: dict[str, str], family: list[Task]) -> Item:
    rows = pd.DataFrame([{**content, "provenance": {"source": "edit", "replaces": item.external_id}}])
    added = {member.pk: add_candidates(member, rows) for member in family}
    (new_id,), count = added[item.task_id]
    if not count:
        raise Refusal("The task already has that item. Case and spacing alone do not make a new one.")
    _set_retired(lead, item.task, [item.pk], True)
    return item.task.items.get(pk=new_id)


def _checked_content(task: Task, content: dict[str, str]) -> dict[str, str]:
    spec, limit = task.spec, max_length(task.spec)
    if content.keys() != set(spec.fields):
        raise Refusal("An item of this task has these fields, and no other: {fields}.", fields=", ".join(spec.fields))
    for field, text in content.items():
        if not text.strip() or len(text) > limit:
            raise Refusal("{field} must have from 1 to {limit:,} characters.", field=field, limit=limit)
    spec.check_item(content)
    return {field: content[field] for field in spec.fields}


def _excerpt(task: Task, content: Mapping[str, str]) -> str:
    return " | ".join(content[field] for field in task.spec.fields)[:500]
