"""Importing judgments that were made elsewhere, as a job. From a page it stops at a preview."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import pandas as pd
from django.db.models import F

from annotation import items
from annotation.demand import lock_items_of
from annotation.importing import PREVIEW_ROWS, discard_upload, local_copy
from annotation.judgment_files import JudgmentFile, read_judgments
from annotation.judgment_fitting import check_length, fitted_answers, item_rows, stored_items
from annotation.judgment_sheets import Changes, Pair, Sheet, changes_of, check_sheets, sheets_of
from annotation.judgment_storing import store_changes
from annotation.kinds import Question
from annotation.models import Task
from annotation.own_questions import replace_questions
from projects.audit import log_action
from projects.errors import gettext_noop
from projects.jobs.running import RunningJob
from projects.models import NAME_LENGTH
from projects.progress import portion


def run_import(running: RunningJob) -> None:
    task, name = Task.objects.get(pk=running.params["task"]), running.params["file"]
    running.progress(gettext_noop("Reading the file"), 0.05)
    with local_copy(running.job) as path:
        file = read_judgments(path, name)
    check_length(name, file.answers.frame["worker"], NAME_LENGTH)
    running.progress(gettext_noop("Looking for what is new"), 0.15)

    with running.completing() as result:
        lock_items_of(task)
        is_preview = running.params["preview"]
        questions, answers = fitted_answers(task, file.answers)
        result.update(file.notes | _describe(task, file, questions, answers))
        ids, new_items = _item_ids(task, file, store=not is_preview)
        sheets = sheets_of(answers, file.skips, ids)
        check_sheets(task, name, sheets)
        changes = changes_of(task, sheets)
        result.update(_figures(task, sheets, changes), new_items=len(new_items))
        if is_preview:
            head = answers[["item", "worker", "question", "label"]].head(PREVIEW_ROWS)
            result["preview"] = [[int(row), *cells] for row, *cells in head.itertuples()]
            return

        replace_questions(task, questions)
        store_changes(task, changes, new_items, portion(running.progress, 0.3, 0.7))
        running.progress(gettext_noop("Saving"), 0.7)
        log_action(
            running.lead,
            "Imported {added} judgments from {file} into {task}",
            file=name,
            task=task.name,
            added=result["added"],
        )
        discard_upload(running.job)


def _item_ids(task: Task, file: JudgmentFile, *, store: bool) -> tuple[dict[str, int], set[int]]:
    """The database id of each of the file's items, and the new ones among those."""
    if not task.spec.is_known_by_id:
        return stored_items(task, file), set()
    rows = item_rows(file)
    # A new item is stored with its slots taken, which saves writing each row twice.
    judges = file.answers.frame.drop_duplicates(["item", "worker"])["item"].value_counts()
    taken = judges.reindex(rows[task.spec.id_field], fill_value=0).to_numpy()
    comparison = items.compare(task, rows.assign(taken=taken), file.answers.name)
    ids = items.insert_new_items(task, comparison) if store else comparison.stored
    pairs = enumerate(zip(rows[task.spec.id_field].tolist(), comparison.keys, strict=True), 1)
    by_name = {item: ids.get(key, -place) for place, (item, key) in pairs}
    return by_name, set(by_name.values()) - set(comparison.stored.values())


def _describe(task: Task, file: JudgmentFile, questions: Sequence[Question], answers: pd.DataFrame) -> dict[str, Any]:
    counts, takes_questions = answers.value_counts(["question", "label"]).to_dict(), tuple(questions) != task.questions
    return {
        "repeated": len(file.answers.repeated_rows),
        "takes_questions": takes_questions,
        "doubtful_labels": list(file.answers.doubtful_labels())[:20] if takes_questions else [],
        "questions": [
            {
                "key": question.key,
                "ordinal": question.ordinal,
                "counts": [(key, int(counts.get((question.key, key), 0))) for key in question.option_keys],
            }
            for question in questions
        ],
    }


def _figures(task: Task, sheets: dict[Pair, Sheet], changes: Changes) -> dict[str, Any]:
    judged = Counter(item for (item, _), sheet in sheets.items() if sheet.answers)
    added = Counter(item for (item, _), sheet in changes.new.items() if sheet.answers)
    stored = task.items.filter(pk__any=list(judged))
    room = dict(stored.values_list("pk", F("wanted") - F("taken")))
    newcomers = [member for member in changes.members.values() if not member.pk]
    return {
        "added": added.total(),
        "revised": len(changes.revised),
        "existing": judged.total() - added.total() - len(changes.revised),
        "skips": len(sheets) - judged.total(),
        "item_count": len(judged),
        "workers": len({worker for _, worker in sheets}),
        "new_workers": len(newcomers),
        "namesakes": [member.name for member in newcomers if member.name != member.name_elsewhere][:20],
        "on_gold": sum(judged[item] for item in room.keys() - set(stored.work().values_list("pk", flat=True))),
        "overlap": task.opening,
        "short_items": sum(added[item] < room.get(item, task.opening) for item in judged),
    }
