"""Building a release: choose the rows, check them, write the files, and number the version."""

import hashlib
from dataclasses import asdict, dataclass
from typing import Any

from django.core.files.base import ContentFile
from django.db import transaction

from annotation.models import Task
from datasets.archive import unzipped, zipped
from datasets.job_kinds import COMPARISON, RELEASE, RELEASE_CHECK
from datasets.models import Release, SplitMethod
from datasets.placements import forget_placements, lock_placements
from datasets.plans import catch_up
from datasets.releasing.changes import FIRST_VERSION, MAJOR, compare_files, next_version, version_numbers
from datasets.releasing.checklist import checklist, find_leaks
from datasets.releasing.files import Tables, data_files, describing_files
from datasets.releasing.options import CREDITS, Options, usual_selection
from datasets.releasing.rows import Selection, select_rows
from datasets.releasing.statistics import card_statistics, size_statistics
from datasets.releasing.tables import further_tables, split_tables
from projects.access import require_lead
from projects.audit import log_action
from projects.errors import Refusal, gettext_noop
from projects.jobs.queueing import start_job
from projects.jobs.running import RunningJob
from projects.models import Job, Membership
from projects.progress import Progress, portion, silent


@dataclass(frozen=True)
class Draft:
    release: Release
    """Unsaved and with the suggested version; or the latest release, if nothing has changed since."""
    tables: Tables
    data: dict[str, bytes]


def latest_release(task: Task) -> Release | None:
    return task.releases.citable().order_by("pk").last()


def release_options(task: Task, **given: Any) -> Options:
    latest = latest_release(task)
    options = Options(**usual_selection(task) | {name: latest.options[name] for name in CREDITS if latest} | given)
    options.check(task)
    return options


def start_release(lead: Membership, task: Task, *, check_only: bool = False, **given: Any) -> Job:
    params = {"task": task.pk, "options": asdict(release_options(task, **given))}
    return start_job(lead, RELEASE_CHECK if check_only else RELEASE, params)


def run_release(running: RunningJob) -> None:
    task, options = Task.objects.get(pk=running.params["task"]), dict(running.params["options"])
    with running.completing() as result:
        before = latest_release(task)
        release = build_release(running.lead, task, options.pop("split"), **options, progress=running.progress)
        result.update(summary_of(release), unchanged=release == before)


def run_check(running: RunningJob) -> None:
    task = Task.objects.get(pk=running.params["task"])
    found = check_release(running.lead, task, **running.params["options"], progress=running.progress)
    with running.completing() as result:
        result.update(found)


def summary_of(release: Release) -> dict[str, Any]:
    identity = {"release": release.pk, "version": release.version, "sha256": release.sha256}
    return {**identity, "changes": release.changes, **release.statistics}


@transaction.atomic
def check_release(lead: Membership, task: Task, *, progress: Progress = silent, **given: Any) -> dict[str, Any]:
    """Everything that building would find, with nothing kept: the checklist, the changes and the suggested version."""
    options = release_options(task, **given)
    release = _draft(lead, task, options, _select(lead, task, options, progress), progress).release
    transaction.set_rollback(True)
    is_blocked = any(entry["state"] == "blocked" for entry in release.statistics["checklist"])
    return summary_of(release) | {"unchanged": release.pk is not None, "is_blocked": is_blocked}


@transaction.atomic
def build_release(
    lead: Membership, task: Task, method: str, *, citable: bool = True, progress: Progress = silent, **given: Any
) -> Release:
    """`given` are fields of `Options`. A release that is not citable has only the splits, and no version.

    If a citable one would be the latest over again, that one is returned: the same data gives the same bytes.
    """
    if not citable:
        given = {"min_agreement": None, "balance": False} | given
    options = release_options(task, split=method, **given)
    selection = _select(lead, task, options, progress)
    if leaks := find_leaks(selection.released, method):
        raise Refusal("The splits leak, for example through “{leak}”. Nothing was released.", leak=leaks[0])
    if not citable:
        files = data_files(task, split_tables(task, selection), ())
        return _store(_new_release(lead, task, options, size_statistics(task, selection)), files)

    draft = _draft(lead, task, options, selection, progress)
    release = draft.release
    if release.pk:
        return release
    if options.version:
        _check_version(options.version, release)
        release.version = options.version
    progress(gettext_noop("Writing the files"), 0.7)
    _store(release, draft.data | describing_files(release, draft.tables, draft.data))
    progress(gettext_noop("Writing the files"), 0.95)
    log_action(lead, "Released version {version} of {task}", version=release.version, task=task.name)
    return release


def start_comparison(lead: Membership, release: Release, other_id: int) -> Job:
    other = release.task.releases.citable().exclude(pk=release.pk).filter(pk=other_id).first()
    if other is None or not release.version:
        raise Refusal("Choose two different versions of the same task.")
    return start_job(lead, COMPARISON, {"task": release.task_id, "releases": [release.pk, other.pk]})


def run_comparison(running: RunningJob) -> None:
    older, newer = Release.objects.filter(pk__in=running.params["releases"]).order_by("pk")
    between = older.task.releases.citable().filter(pk__gt=older.pk, pk__lte=newer.pk)
    afresh = older.method != newer.method or between.filter(method=newer.method, changes__split_afresh=True).exists()
    changes = compare_files(_files_of(older), _files_of(newer), split_afresh=afresh)
    with running.completing() as result:
        result.update(changes, since=older.version, version=newer.version)


def _select(lead: Membership, task: Task, options: Options, progress: Progress) -> Selection:
    require_lead(lead)
    if options.split == SplitMethod.CONCEPT:
        catch_up(task, portion(progress, 0, 0.05))
    lock_placements(task)
    if options.afresh:
        forget_placements(lead, task, options.split)
    return select_rows(task, options, progress)


def _draft(lead: Membership, task: Task, options: Options, selection: Selection, progress: Progress) -> Draft:
    progress(gettext_noop("Measuring agreement and cues"), 0.45)
    tables = split_tables(task, selection) | further_tables(task, selection, with_judgments=options.judgments)
    statistics = size_statistics(task, selection) | card_statistics(task, selection, tables["train"])
    statistics["checklist"] = checklist(selection, statistics, options)
    progress(gettext_noop("Writing the files"), 0.6)
    data = data_files(task, tables, options.formats)
    release, latest = _new_release(lead, task, options, statistics), latest_release(task)
    if latest is None:
        release.version = FIRST_VERSION
        return Draft(release, tables, data)

    # Under the latest version's number and date, only real changes show.
    today, release.version, release.created_at = release.created_at, latest.version, latest.created_at
    afresh = latest.is_superseded or options.afresh or latest.method != options.split
    changes = compare_files(_files_of(latest), data | describing_files(release, tables, data), split_afresh=afresh)
    if changes["level"] is None:
        return Draft(latest, tables, data)
    release.version, release.created_at = next_version(latest.version, changes["level"]), today
    release.changes = changes | {"since": latest.version}
    return Draft(release, tables, data)


def _check_version(chosen: str, release: Release) -> None:
    if release.changes is None:
        return
    since = release.changes["since"]
    if version_numbers(chosen) <= version_numbers(since):
        raise Refusal("The version must be higher than {version}.", version=since)
    if release.changes["split_afresh"] and version_numbers(chosen) < version_numbers(next_version(since, MAJOR)):
        raise Refusal("A different split needs a new major version, such as {version}.", version=release.version)


def _new_release(lead: Membership, task: Task, options: Options, statistics: dict[str, Any]) -> Release:
    return Release(
        task=task,
        method=options.split,
        seed=options.seed,
        options=asdict(options),
        statistics=statistics,
        created_by=lead,
    )


def _store(release: Release, files: dict[str, bytes]) -> Release:
    archive = zipped(files)
    release.sha256 = hashlib.sha256(archive).hexdigest()
    release.archive.save(f"releases/{release.sha256}.zip", ContentFile(archive))
    return release


def _files_of(release: Release) -> dict[str, bytes]:
    return unzipped(release.archive.open("rb"))
