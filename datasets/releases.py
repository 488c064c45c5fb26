"""Building a release: label, split, write, and record where each concept went."""

import hashlib
from collections.abc import Sequence
from typing import Any

import pandas as pd
from django.core.files.base import ContentFile
from django.db import transaction

from annotation.agreement import task_agreement
from annotation.labels import labelled_items
from annotation.models import Task
from datasets.archive import zipped
from datasets.job_kinds import RELEASE
from datasets.models import Release, SplitMethod
from datasets.placements import lock_placements, place, placements_of
from datasets.release_files import release_files
from datasets.splitting.at_random import split_at_random
from datasets.splitting.by_concept import split_by_concept
from datasets.splitting.split import DEFAULT_RATIOS, LEFT_OUT, SPLITS, target_shares
from projects.audit import log_action
from projects.errors import Refusal, gettext_noop
from projects.jobs.queueing import start_job
from projects.jobs.running import RunningJob
from projects.models import Job, Membership
from projects.progress import Progress, silent


def start_release(
    lead: Membership, task: Task, split: str, seed: int = 0, ratios: Sequence[float] = DEFAULT_RATIOS, licence: str = ""
) -> Job:
    target_shares(ratios)
    if not task.spec.is_releasable:
        raise Refusal("This kind of task has no train, dev and test splits. Download its results instead.")
    options = {"method": split, "seed": seed, "ratios": list(ratios), "licence": licence}
    return start_job(lead, RELEASE, {"task": task.pk, "options": options})


def run_release(running: RunningJob) -> None:
    task = Task.objects.get(pk=running.params["task"])
    with running.completing() as result:
        release = build_release(running.lead, task, **running.params["options"], progress=running.progress)
        result.update(release=release.pk, version=release.version, sha256=release.sha256, **release.statistics)


@transaction.atomic
def build_release(
    lead: Membership,
    task: Task,
    method: str,
    *,
    seed: int = 0,
    ratios: Sequence[float] = DEFAULT_RATIOS,
    licence: str = "",
    citable: bool = True,
    progress: Progress = silent,
) -> Release:
    lock_placements(task)
    fixed = placements_of(task, method)
    progress(gettext_noop("Collecting labels"), 0.05)
    items = labelled_items(task)
    labelled = items[items["source"].notna()]
    if labelled.empty:
        raise Refusal("There is nothing to release yet: no item has a label or all of its judgments.")

    progress(gettext_noop("Splitting"), 0.3)
    triples = labelled.assign(label=labelled[task.spec.target])
    splitter = split_by_concept if method == SplitMethod.CONCEPT else split_at_random
    split = splitter(triples, ratios=ratios, seed=seed, fixed=fixed)
    place(task, method, split.placements)
    items["split"] = split.rows.reindex(items.index).astype(object)
    items["left_out"] = None
    items.loc[items["source"].isna() & items["finished"], "left_out"] = "tied"
    items.loc[items["split"] == LEFT_OUT, "left_out"] = "crosses_splits"
    items.loc[(items["split"] == "test") & items["disputed"], "left_out"] = "disputed_in_test"
    items.loc[items["left_out"].notna(), "split"] = None

    progress(gettext_noop("Writing the files"), 0.7)
    release = Release(
        task=task,
        # Semantic versioning calls a corrected label, or a row added to a split, a major change.
        version=f"{task.releases.citable().count() + 1}.0.0" if citable else "",
        method=method,
        seed=seed,
        statistics=_statistics(task, items) | {"placed_earlier": len(split.placements.keys() & fixed.keys())},
        created_by=lead,
    )
    archive = zipped(release_files(release, items, task_agreement(task), licence))
    release.sha256 = hashlib.sha256(archive).hexdigest()
    progress(gettext_noop("Writing the files"), 0.95)
    release.archive.save(f"releases/{release.sha256}.zip", ContentFile(archive))
    if citable:
        log_action(lead, "Released version {version} of {task}", version=release.version, task=task.name)
    return release


def _statistics(task: Task, items: pd.DataFrame) -> dict[str, Any]:
    target = task.spec.question(task.spec.target)
    released = items[items["split"].notna()]
    positive = released[target.key] == target.ascending_keys[-1]
    return {
        "sizes": {name: int((released["split"] == name).sum()) for name in SPLITS},
        "positives": {name: int((positive & (released["split"] == name)).sum()) for name in SPLITS},
        "left_out": {
            reason: int((items["left_out"] == reason).sum())
            for reason in ("crosses_splits", "disputed_in_test", "tied")
        },
        "unfinished": int((items["split"].isna() & items["left_out"].isna()).sum()),
        "sources": {str(source): int(count) for source, count in released["source"].value_counts().items()},
    }
