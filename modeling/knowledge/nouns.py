"""Choosing the nouns to bin next, predicting the rest, and putting the chosen ones first in their tasks."""

from dataclasses import dataclass
from math import ceil
from typing import TYPE_CHECKING, Any

import pandas as pd
from django.db.models import F, Max, Q

from annotation.demand import lock_items_of
from annotation.frames import item_frame
from annotation.items import add_candidates
from annotation.kinds import LANDMARKS
from annotation.models import Task
from annotation.results import scales_of_project
from modeling.models import PredictedBins
from modeling.rounds import MAX_BATCH, move_to_front
from projects.progress import Progress
from projects.text import fold

if TYPE_CHECKING:
    from modeling.plausibility.lexicon import Lexicon

MOST_NOUNS = 5_000
"""The commonest nouns get a stored prediction, and can be chosen. A model predicts the others as it meets them."""
MAX_ASKED = 1_000
FEWEST_EXAMPLES = 10
"""With fewer binned nouns, a confidence would be a guess."""


@dataclass(frozen=True)
class NounPlan:
    nouns: dict[int, list[str]]
    """For each landmark task, most needed first."""
    predicted: list[tuple[str, str, str, float]]


def landmark_tasks(task: Task) -> list[Task]:
    """The project's first landmark task, and those that extend it."""
    tasks = list(Task.objects.filter(project=task.project_id, kind=LANDMARKS.key).order_by("pk"))
    return [each for each in tasks if tasks[0].pk in (each.pk, each.extends_id)]


def noun_uses(task: Task) -> pd.DataFrame:
    """By folded noun, commonest first: a `noun` as the events spell it, and its number of `uses`."""
    events = item_frame(task)
    spellings = pd.concat([events["subject"], events["object"]]).value_counts()
    table = pd.DataFrame({"noun": spellings.index, "uses": spellings.to_numpy()}, list(map(fold, spellings.index)))
    by_noun = table.groupby(level=0).agg({"noun": "first", "uses": "sum"})
    return by_noun.sort_values("uses", ascending=False, kind="stable")


def plan_nouns(task: Task, lexicon: "Lexicon", count: int, progress: Progress) -> NounPlan:
    from modeling.plausibility.coverage import nouns_to_bin

    nouns, places = noun_uses(task).head(MOST_NOUNS), lexicon.bins.places
    vectors, scales = lexicon.noun_vectors(nouns.index, progress), scales_of_project(task.project_id)
    predicted = []
    for name, predictor in lexicon.predictors.items():
        if places[name].count() >= FEWEST_EXAMPLES:
            keys, is_open = scales[name].ascending_keys, ~nouns.index.isin(places[name].dropna().index)
            found = zip(nouns.index[is_open], *predictor.likeliest(vectors[is_open]), strict=True)
            predicted += [(noun, name, keys[place], round(float(chance), 2)) for noun, place, chance in found]

    chosen = {}
    for landmarks in (each for each in landmark_tasks(task) if each.is_open):
        binned = places.reindex(columns=landmarks.spec.label_keys).dropna().index
        begun = Q(round_rank__gt=0) | Q(taken__gte=F("wanted")) | Q(gold__isnull=False) | Q(is_retired=True)
        taken = pd.Index(
            [fold(content["noun"]) for content in landmarks.items.filter(begun).values_list("content", flat=True)]
        )
        picks = nouns_to_bin(lexicon, nouns["uses"], binned.union(taken), min(count, MAX_ASKED))
        chosen[landmarks.pk] = nouns.loc[picks, "noun"].tolist()
    return NounPlan(chosen, predicted)


def carry_out(task: Task, plan: NounPlan, count: int) -> list[dict[str, Any]]:
    """Stores the predictions, and returns the `nouns` that each landmark `task` now asks first."""
    PredictedBins.objects.update_or_create(project=task.project, defaults={"rows": plan.predicted})
    asked = []
    for landmarks in Task.objects.filter(pk__in=plan.nouns).order_by("pk"):
        if nouns := plan.nouns[landmarks.pk][:count]:
            lock_items_of(landmarks)
            origin = {"source": "least certain nouns", "task": task.pk}
            ids, _ = add_candidates(landmarks, pd.DataFrame({"noun": nouns, "provenance": [origin] * len(nouns)}))
            highest = landmarks.items.aggregate(rank=Max("round_rank"))["rank"]
            move_to_front(landmarks, ids, ceil(highest / MAX_BATCH) + 1)
            asked.append({"task": landmarks.pk, "nouns": nouns})
    return asked
