"""The bank of gold items. An item that has been gold never returns to the work, as people have seen its answer."""

from collections.abc import Mapping

import pandas as pd
from django.db import transaction

from annotation.adjudication import checked_decision
from annotation.demand import derive_demand, lock_items_of
from annotation.flags import close_flags_on
from annotation.gold_checks import count_imported_as_checks, regrade_checks
from annotation.item_files import made_identity
from annotation.items import Comparison, compare, insert_new_items
from annotation.leases import end_leases, settle_slots
from annotation.models import Item, Task
from annotation.qualification import unseat_idle_members
from projects.access import require_lead
from projects.audit import log_action
from projects.errors import Refusal
from projects.models import Membership

MAX_GOLD_ROWS = 10_000


def require_options(task: Task) -> None:
    if not task.spec.has_options:
        raise Refusal("Typed answers cannot be graded, so this kind of task has no gold items.")


def check_gold(task: Task, comparison: Comparison, source: str) -> dict[str, int]:
    """Returns the figures that are particular to gold."""
    if comparison.rows > MAX_GOLD_ROWS:
        raise Refusal("{file} has more than {limit:,} gold items.", file=source, limit=MAX_GOLD_ROWS)
    if comparison.contradicted:
        rows = ", ".join(map(str, comparison.contradicted[:10]))
        raise Refusal("{file}, rows {rows}: the same item has different answers.", file=source, rows=rows)
    return {
        "converted": task.items.work().filter(pk__any=list(comparison.stored.values())).count(),
        "unexplained": int((comparison.distinct["explanation"].str.strip() == "").sum()),
    }


def store_gold(task: Task, comparison: Comparison) -> None:
    """Add the items to the bank, or correct their answers and explanations there."""
    ids = insert_new_items(task, comparison)
    explanations = dict(comparison.distinct[["key", "explanation"]].to_numpy().tolist())
    _bank(task, {pk: (comparison.answers[key], explanations[key]) for key, pk in ids.items()})


@transaction.atomic
def make_gold(lead: Membership, item: Item, answers: Mapping[str, str], explanation: str) -> None:
    """Move one of the task's items to the bank, or correct it there. Its flags are resolved."""
    require_lead(lead)
    task = item.task
    lock_items_of(task)
    require_options(task)
    _bank(task, {item.pk: (checked_decision(task, item.content, answers, task.graded_questions), explanation)})
    close_flags_on(task, [item.pk])
    log_action(lead, "Wrote the gold item {item}", item=item.external_id)


def _bank(task: Task, entries: Mapping[int, tuple[dict[str, str], str]]) -> None:
    """`entries` has each item's answers and explanation."""
    ids = list(entries)
    # Leases first: whoever holds an item's row must not wait for an assignment.
    end_leases(task.project_id, task.assignments.filter(item__pk__any=ids))
    items = task.items.filter(pk__any=ids)
    changed = list(items.filter(pk__any=items.locked_ids()))
    for item in changed:
        item.gold, explanation = entries[item.pk]
        task.spec.check_answers(item.content, item.gold)
        item.explanation = explanation or item.explanation
        item.is_retired = False
    Item.objects.bulk_update(changed, ["gold", "explanation", "is_retired"], batch_size=200)
    count_imported_as_checks(task)
    derive_demand(task, items)
    settle_slots(items)
    regrade_checks(task)
    unseat_idle_members(task)


@transaction.atomic
def write_gold(lead: Membership, task: Task, cells: Mapping[str, str]) -> None:
    """`cells` has the kind's fields, an option key or "" for each question, and `explanation`."""
    require_lead(lead)
    lock_items_of(task)
    require_options(task)
    task.spec.check_item(cells)
    made_id, key = made_identity(task.spec, (cells[field] for field in task.spec.fields))
    store_gold(task, compare(task, pd.DataFrame([{**cells, "key": key, task.spec.id_field: made_id}]), task.name))
    log_action(lead, "Wrote the gold item {item}", item=" ".join(cells[field] for field in task.spec.fields))


@transaction.atomic
def retire_gold(lead: Membership, item: Item) -> None:
    require_lead(lead)
    item.task.items.bank().filter(pk=item.pk).update(is_retired=True)
    log_action(lead, "Took {item} out of the gold bank", item=item.external_id)
