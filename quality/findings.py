"""A task's quality figures: computed in the request if it is small, and else from a snapshot that a worker keeps."""

from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta
from functools import cached_property, partial
from typing import Any

import pandas as pd
from django.db.models.fields.json import KeyTextTransform
from django.utils import timezone

from annotation.agreement import agreement_sample, is_measured_on_sample
from annotation.frames import judgment_frame
from annotation.labels import fit_question
from annotation.models import Assignment, Task
from annotation.polls import polls_of
from annotation.tallies import tally
from annotation.upkeep import fingerprint, for_each, keep_up
from projects.errors import Conflict, TooLarge
from quality.analysis.ballots import Ballots
from quality.analysis.people import habits, profiles
from quality.analysis.questions import question_figures
from quality.models import Snapshot

QUICK_ANSWERS = 20_000
ATTENTION = timedelta(minutes=10)


class Analysis:
    """Each part is computed when it is first asked for, and all from one reading of the judgments."""

    def __init__(self, task: Task) -> None:
        self.task, self.as_of, self.fingerprint = task, timezone.now(), fingerprint(task)

    @cached_property
    def _judgments(self) -> pd.DataFrame:
        return judgment_frame(self.task, details=True)

    @cached_property
    def ballots(self) -> Ballots:
        task, judgments = self.task, self._judgments
        judged = judgments["item"].unique().tolist() if "predicate" in task.spec.fields else []
        predicates = task.items.filter(pk__any=judged).values_list("pk", KeyTextTransform("predicate", "content"))
        return Ballots.of(
            [question for question in task.questions if question.options],
            judgments,
            judgments.index.isin(agreement_sample(task, judgments).index),
            pd.Series(dict(predicates), dtype=object).sort_index(),
        )

    @cached_property
    def figures(self) -> dict[str, Any]:
        return {
            "tally": asdict(tally(self.task)),
            "is_sampled": is_measured_on_sample(self.task),
            "questions": {each.key: question_figures(self.ballots, each) for each in self.ballots.questions},
        }

    @cached_property
    def profiles(self) -> list[dict[str, Any]]:
        return profiles(self.ballots, self._judgments)

    @cached_property
    def habits(self) -> dict[str, dict[str, Any]]:
        polls = polls_of(self.task, self._judgments) if self.task.has_labels else {}
        confusions = {}
        for key, poll in polls.items():
            # The other figures need no model of the annotators.
            with suppress(TooLarge):
                confusions[key] = fit_question(poll).confusion
        return habits(self.ballots, confusions)


Findings = Analysis | Snapshot


def findings_of(task: Task) -> Findings | None:
    """None while a large task's first snapshot is being computed. Asking is what keeps a snapshot fresh."""
    most = QUICK_ANSWERS // len(task.questions)
    if not task.assignments.filter(state=Assignment.State.ANSWERED)[most:].exists():
        return Analysis(task)
    looked = [Snapshot(task=task, looked_at=timezone.now())]
    Snapshot.objects.bulk_create(looked, update_conflicts=True, unique_fields=["task"], update_fields=["looked_at"])
    return Snapshot.objects.only("as_of", "fingerprint").filter(task=task, as_of__isnull=False).first()


def ready_findings(task: Task) -> Findings:
    if findings := findings_of(task):
        return findings
    raise Conflict("The figures of this large task are being computed. Ask again in a few seconds.")


def is_current(task: Task, findings: Findings) -> bool:
    return isinstance(findings, Analysis) or findings.fingerprint == fingerprint(task)


def refresh_snapshots() -> None:
    watched = Snapshot.objects.filter(looked_at__gt=timezone.now() - ATTENTION)
    tasks = Task.objects.filter(pk__in=watched.values("task"))
    for_each(tasks, lambda task: keep_up(task, "dashboard", partial(_store, task), rested=True))


def _store(task: Task) -> None:
    found = Analysis(task)
    parts = {name: getattr(found, name) for name in ("as_of", "fingerprint", "figures", "profiles", "habits")}
    Snapshot.objects.filter(task=task).update(**parts, packed_ballots=found.ballots.packed())
