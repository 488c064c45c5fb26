"""The planned split: candidates get their split before they are labelled, and with it their place in the queue."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from django.db import connection, transaction
from django.db.models import Max, Sum
from django.db.models.functions import Least
from django.utils import timezone

from annotation.demand import derive_demand, lock_items_of
from annotation.labels import labelled_items
from annotation.models import Item, Task
from annotation.tasks import check_enough_votes
from datasets.adversarial_rule import brings_held_out_concept, mark_adversarial
from datasets.concepts import concepts_of, drawn_order
from datasets.job_kinds import PLAN
from datasets.models import SplitMethod, SplitPlan
from datasets.placements import forget_placements, lock_placements, place, placements_of
from datasets.releasing.options import LABELLED_KINDS
from datasets.splitting.by_concept import split_by_concept
from datasets.splitting.split import DEFAULT_RATIOS, LEFT_OUT, SPLITS, target_shares
from projects.access import require_lead
from projects.audit import log_action
from projects.errors import Refusal, gettext_noop
from projects.jobs.queueing import start_job
from projects.jobs.running import RunningJob
from projects.models import Job, Membership
from projects.progress import Progress, silent

DEFAULT_JUDGMENTS = (1, 3, 3)

STORE = f"""
    UPDATE {Item._meta.db_table} item SET plan_rank = planned.rank, planned_overlap = planned.overlap
    FROM unnest(%s::bigint[], %s::int[], %s::smallint[]) planned (id, rank, overlap) WHERE item.id = planned.id
"""


def plan_of(task: Task) -> SplitPlan | None:
    return SplitPlan.objects.filter(task=task).first()


def plan_settings(task: Task) -> dict[str, Any]:
    """Those of the task's plan, or else the defaults."""
    plan = plan_of(task) or SplitPlan(ratios=list(DEFAULT_RATIOS), judgments=list(DEFAULT_JUDGMENTS), seed=0)
    return {"ratios": plan.ratios, "judgments": plan.judgments, "seed": plan.seed}


def plan_progress(task: Task) -> dict[str, int]:
    """Of the items that fit a split: the judgments `needed`, and those `given` or under way."""
    fitting = task.items.work().filter(plan_rank__gt=0)
    return fitting.aggregate(given=Sum(Least("taken", "wanted"), default=0), needed=Sum("wanted", default=0))


def start_plan(lead: Membership, task: Task, *, afresh: bool = False, **given: Any) -> Job:
    """`given` may have `ratios` and `judgments`, each for train, dev and test, and `seed`."""
    settings = plan_settings(task) | given
    target_shares(settings["ratios"])
    if task.kind not in LABELLED_KINDS:
        raise Refusal("Only a salience or a plausibility task has a planned split.")
    check_enough_votes(task, min(settings["judgments"]))
    if not task.items.work().exists():
        raise Refusal("There is nothing to split yet. Add candidates first.")
    return start_job(lead, PLAN, {"task": task.pk, "settings": settings | {"afresh": afresh}})


def run_plan(running: RunningJob) -> None:
    task = Task.objects.get(pk=running.params["task"])
    with running.completing() as result:
        if "settings" in running.params:
            make_plan(running.lead, task, **running.params["settings"], progress=running.progress)
        else:
            catch_up(task, running.progress)
        result.update(plan.statistics if (plan := plan_of(task)) else {})


@transaction.atomic
def make_plan(
    lead: Membership,
    task: Task,
    *,
    ratios: Sequence[float] = DEFAULT_RATIOS,
    judgments: Sequence[int] = DEFAULT_JUDGMENTS,
    seed: int = 0,
    afresh: bool = False,
    progress: Progress = silent,
) -> SplitPlan:
    """Concepts that already have a split keep it, unless the lead asks to split `afresh`."""
    require_lead(lead)
    lock_items_of(task)
    if afresh:
        forget_placements(lead, task, SplitMethod.CONCEPT)
    settings = {"ratios": list(ratios), "judgments": list(judgments), "seed": seed}
    plan = SplitPlan.objects.update_or_create(task=task, defaults=settings)[0]
    _apply(plan, task, progress)
    log_action(lead, "Planned the split of {task}", task=task.name)
    return plan


@transaction.atomic
def drop_plan(lead: Membership, task: Task) -> None:
    """The queue and the overlap go back to the task's own. Concepts keep their splits."""
    require_lead(lead)
    lock_items_of(task)
    if SplitPlan.objects.filter(task=task).delete()[0]:
        planned = task.items.filter(pk__any=task.items.exclude(planned_overlap=None).locked_ids())
        planned.update(plan_rank=0, planned_overlap=None)
        derive_demand(task, planned)
        log_action(lead, "Stopped following the planned split of {task}", task=task.name)


def catch_up(task: Task, progress: Progress = silent) -> None:
    """Have new and edited items join the plan, if there is one. No more come until this transaction ends."""
    if plan_of(task) is None:
        return
    lock_items_of(task)
    if plan := plan_of(task):
        items = pd.DataFrame(task.items.work().values_list("key", "plan_rank"), columns=["key", "rank"])
        # A rank is drawn from the item's key, so it also shows that an item has been edited.
        if (items["rank"].abs() != drawn_order(items["key"], plan.seed)).any():
            _apply(plan, task, progress)


def start_due_jobs() -> None:
    """The periodic check. Each arrival of items gets one job, so one that fails is not started over and over."""
    for plan in SplitPlan.objects.select_related("task__project"):
        newest = plan.task.items.work().filter(pk__gt=plan.last_item).aggregate(newest=Max("pk"))["newest"]
        project = plan.task.project
        if newest and not project.jobs.unfinished().filter(kind=PLAN.key, params__task=plan.task_id).exists():
            with transaction.atomic():
                unchanged = SplitPlan.objects.filter(pk=plan.pk, last_item=plan.last_item)
                if unchanged.select_for_update(skip_locked=True) and (lead := project.members.leads().first()):
                    unchanged.update(last_item=newest)
                    start_job(lead, PLAN, {"task": plan.task_id})


def _apply(plan: SplitPlan, task: Task, progress: Progress) -> None:
    lock_placements(task)
    progress(gettext_noop("Collecting candidates"), 0.05)
    items = mark_adversarial(task, labelled_items(task))
    progress(gettext_noop("Splitting"), 0.2)
    items["split"] = _partition(plan, task, items)

    progress(gettext_noop("Ordering the queue"), 0.7)
    judgments = dict(zip(SPLITS, plan.judgments, strict=True)) | {LEFT_OUT: plan.judgments[0]}
    # In random order, so that whenever the labelling stops, each split is a fair sample and the ratios hold.
    rank = drawn_order(items["key"], plan.seed)
    _store(task, rank.where(items["split"] != LEFT_OUT, -rank), items["split"].map(judgments))

    wanted = pd.Series(dict(task.items.work().values_list("pk", "wanted")), dtype=int).reindex(items.index)
    plan.statistics = _statistics(items.assign(wanted=wanted), judgments)
    plan.last_item, plan.updated_at = max([plan.last_item, *items.index.tolist()]), timezone.now()
    plan.save()


def _partition(plan: SplitPlan, task: Task, items: pd.DataFrame) -> pd.Series:
    fixed = placements_of(task, SplitMethod.CONCEPT)
    ordinary, examples = items[~items["adversarial"]], items[items["adversarial"]]
    # "No label yet" is balanced like a label, so that each split gets its share of the imported ones.
    labels = ordinary[task.spec.target].fillna("")
    split = split_by_concept(ordinary.assign(label=labels), ratios=plan.ratios, seed=plan.seed, fixed=fixed)
    admitted = examples[~brings_held_out_concept(examples, ordinary.assign(split=split.rows), fixed)]
    place(task, SplitMethod.CONCEPT, dict.fromkeys(concepts_of(admitted), "train") | split.placements)
    return split.rows.reindex(items.index, fill_value=LEFT_OUT).mask(items.index.isin(admitted.index), "train")


def _store(task: Task, ranks: pd.Series, overlaps: pd.Series) -> None:
    planned = set(zip(ranks.index.tolist(), ranks.tolist(), overlaps.tolist(), strict=True))
    if changes := planned - set(task.items.work().values_list("pk", "plan_rank", "planned_overlap")):
        ids, new_ranks, new_overlaps = map(list, zip(*sorted(changes), strict=True))
        changing = task.items.filter(pk__any=ids)
        changing.locked_ids()
        with connection.cursor() as cursor:
            cursor.execute(STORE, [ids, new_ranks, new_overlaps])
        derive_demand(task, changing)


def _statistics(items: pd.DataFrame, judgments: Mapping[str, int]) -> dict[str, Any]:
    """`unplanned` is what the same candidates would cost if each got as many judgments as a test item."""
    parts = {name: items[items["split"] == name] for name in judgments}
    needed = sum(int(parts[name]["wanted"].sum()) for name in SPLITS)
    unplanned = int((items["wanted"] > 0).sum()) * max(judgments.values())
    return {
        "sizes": {name: len(part) for name, part in parts.items()},
        "judgments": {name: int(part["wanted"].sum()) for name, part in parts.items()},
        "kept": 1 - len(parts[LEFT_OUT]) / max(len(items), 1),
        "needed": needed,
        "unplanned": unplanned,
        "saved": max(unplanned - needed, 0),
    }
