"""A ranking task's scores, calibrated on the direct labels of the project's salience tasks."""

import pandas as pd

from annotation.kinds import SALIENCE
from annotation.kinds.ranking import OBJECT_FIELDS
from annotation.labels import labelled_items
from annotation.models import Judgment, Task
from annotation.ranking.scoring import PICK_COLUMNS, Rankings, score_rankings
from annotation.ranking.sets import pivot_of
from projects.text import fold


def rankings_of(task: Task) -> tuple[pd.DataFrame, Rankings]:
    """The scores with each triple's own words, by subject and best first; and how far they can be trusted."""
    judgments = Judgment.objects.counted(task).order_by("assignment")
    picks, words = [], {}
    for item, content, worker, answers in judgments.values_list(
        "assignment__item", "assignment__item__content", "assignment__member", "answers"
    ):
        pivot, objects = pivot_of(content), {field: fold(content[field]) for field in OBJECT_FIELDS if content[field]}
        picks.append(
            (pivot, item, worker, tuple(objects.values()), objects[answers["most"]], objects[answers["least"]])
        )
        for field, folded in objects.items():
            words[pivot, folded] = (content["subject"], content["predicate"], content[field])
    frame = pd.DataFrame(picks, columns=list(PICK_COLUMNS))
    rankings = score_rankings(frame, _direct_labels(task) if picks else {})

    scores = rankings.scores.astype({"salient": "Int64"}).reset_index(drop=True)
    triples = [words[key] for key in zip(scores["pivot"], scores["object"], strict=True)]
    table = pd.DataFrame(triples, columns=list(SALIENCE.fields)).join(scores.drop(columns=["pivot", "object"]))
    return table.sort_values(["subject", "predicate", "score"], ascending=[True, True, False]), rankings


def _direct_labels(task: Task) -> dict[tuple[str, str], int]:
    direct = {}
    for salience_task in task.project.tasks.filter(kind=SALIENCE.key).order_by("pk"):
        items = labelled_items(salience_task).dropna(subset=SALIENCE.target)
        for subject, predicate, thing, label in items[[*SALIENCE.fields, SALIENCE.target]].to_numpy().tolist():
            direct[pivot_of({"subject": subject, "predicate": predicate}), fold(thing)] = int(label == "salient")
    return direct
