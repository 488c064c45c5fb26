"""What became of the examples that were sent, and the cue audit of train without and with the confirmed ones."""

from typing import Any

import pandas as pd

from adversarial.held_out import held_out_concepts
from annotation.labels import labelled_items
from annotation.models import Task
from datasets.adversarial_rule import ADVERSARIAL, is_unconfirmed, mark_adversarial
from datasets.concepts import holds_any
from datasets.cues.audit import audit_cues
from projects.errors import Refusal, gettext_noop
from projects.jobs.running import RunningJob
from projects.progress import portion

CUES_KEPT = 30


def run_audit(running: RunningJob) -> None:
    task = Task.objects.get(pk=running.params["task"])
    running.progress(gettext_noop("Collecting labels"), 0.02)
    items = mark_adversarial(task, labelled_items(task)).assign(label=pd.col(task.spec.target))
    items["counts"] = items["label"].notna() & ~is_unconfirmed(items)
    train = items[items["counts"] & ~holds_any(items, held_out_concepts(task))]
    if train[~train["adversarial"]].empty:
        raise Refusal("There is nothing to audit yet: no item has a label or all of its judgments.")
    before = audit_cues(train[~train["adversarial"]], progress=portion(running.progress, 0.1, 0.55))
    after = audit_cues(train, progress=portion(running.progress, 0.55, 1))

    cue_of = dict(task.items.filter(provenance__source=ADVERSARIAL).values_list("pk", "provenance__cue"))
    examples = items[items["adversarial"]].assign(cue=lambda rows: rows.index.map(cue_of))
    is_judged = examples["label"].notna() | examples["finished"]
    with running.completing() as result:
        result.update(sent=len(examples), judged=int(is_judged.sum()), confirmed=int(examples["counts"].sum()))
        result.update(before=_summary(before), after=_summary(after), cues=_by_cue(examples, before, after))


def _summary(audit: dict[str, Any]) -> dict[str, Any]:
    guessed = audit["partial_input"]
    return {
        "triples": audit["triples"],
        "highest_coverage": max((audit["highest_coverage"] or {}).values(), default=None),
        "over_bound": audit["over_bound"],
        "skewed": len(audit["skewed"]),
        **{f"{side}_auc": guessed and guessed[side]["unseen"]["auc"] for side in ("subject", "object")},
    }


def _by_cue(examples: pd.DataFrame, before: dict[str, Any], after: dict[str, Any]) -> list[dict[str, Any]]:
    was, now = ({each["cue"]: each["coverage"] for each in audit["cues"]} for audit in (before, after))
    rows: list[dict[str, Any]] = [
        {"cue": cue, "sent": len(group), "confirmed": int(group["counts"].sum())}
        | {"before": was.get(cue, 0), "after": now.get(cue, 0)}
        for cue, group in examples.groupby("cue")
    ]
    return sorted(rows, key=lambda row: -row["before"])[:CUES_KEPT]
