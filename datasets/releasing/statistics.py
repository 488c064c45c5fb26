"""The figures of a release, for its page and its card."""

from typing import Any

import pandas as pd

from annotation.agreement import is_measured_on_sample, task_agreement
from annotation.frames import judgment_frame
from annotation.kinds import RANKING
from annotation.models import Task
from datasets.concepts import concepts_of, folded
from datasets.releasing.rows import REASONS, Selection
from datasets.splitting.split import SPLITS

CUES_ON_THE_CARD = 10


def size_statistics(task: Task, selection: Selection) -> dict[str, Any]:
    released = selection.released
    splits = {name: released[released["split"] == name] for name in SPLITS}
    positive = task.spec.question(task.spec.target).ascending_keys[-1]
    return {
        "sizes": {name: len(rows) for name, rows in splits.items()},
        "positives": {name: int((rows["label"] == positive).sum()) for name, rows in splits.items() if "label" in rows},
        "left_out": {reason: int((selection.rows["left_out"] == reason).sum()) for reason in REASONS},
        "unfinished": selection.unfinished,
        "sources": {str(source): int(count) for source, count in released["source"].value_counts().items()},
        "adversarial": int(released["adversarial"].sum()),
        "placed_earlier": selection.placed_earlier,
        "is_planned": selection.is_planned,
        "digest": selection.digest,
    }


def card_statistics(task: Task, selection: Selection, train: pd.DataFrame) -> dict[str, Any]:
    """What only a citable release has time for."""
    from datasets.cues.audit import audit_cues

    released = selection.released
    parts = {name: released[released["split"] == name] for name in SPLITS} | {"all": released}
    judgments = judgment_frame(task)
    simulated = list(task.project.members.filter(is_simulated=True).values_list("pk", flat=True))
    is_simulated = judgments["worker"].isin(simulated)
    figures = {
        "concepts": {name: len(concepts_of(rows)) for name, rows in parts.items()},
        "predicates": {name: folded(rows["predicate"]).nunique() for name, rows in parts.items()},
        "judgments": {
            who: {"judgments": len(theirs), "annotators": theirs["worker"].nunique()}
            for who, theirs in (("people", judgments[~is_simulated]), ("simulated", judgments[is_simulated]))
        },
        "agreement": {key: found for key, found in task_agreement(task).items() if found["judgments"]},
        "is_agreement_sampled": is_measured_on_sample(task),
    }
    if task.kind == RANKING.key:
        return figures | {"reliability": selection.reliability}
    return figures | {"cues": audit_cues(train.assign(label=train[task.spec.target]), top=CUES_ON_THE_CARD)}
