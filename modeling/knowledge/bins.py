"""A project's landmark bins for the models, and the models' predicted bins for the pages."""

import json
import zipfile

import pandas as pd

from annotation.models import Task
from annotation.results import bins_of_project, scales_of_project
from datasets.models import Release
from modeling.models import PredictedBins
from modeling.plausibility.bins import Bins

RELEASED_BINS = "noun_bins.jsonl"
PREDICTED_COLUMNS = ["noun", "attribute", "bin", "confidence"]


def current_bins(task: Task) -> Bins:
    return _in_order(task, bins_of_project(task.project_id))


def released_bins(release: Release) -> Bins:
    with release.archive.open("rb") as file, zipfile.ZipFile(file) as archive:
        if RELEASED_BINS not in archive.namelist():
            return Bins()
        return _in_order(release.task, pd.DataFrame(map(json.loads, archive.read(RELEASED_BINS).splitlines())))


def predicted_bins(project_id: int, placed: pd.DataFrame) -> pd.DataFrame:
    """`PREDICTED_COLUMNS`, commonest nouns first, but for the bins that people have since given in `placed`.

    `placed` is as `bins_of_project` gives it.
    """
    stored = PredictedBins.objects.filter(project=project_id).values_list("rows", flat=True).first()
    rows = pd.DataFrame(stored or [], columns=PREDICTED_COLUMNS).astype({"confidence": float})
    stands = pd.Series(False, rows.index)
    for key, scale in scales_of_project(project_id).items():
        by_people = rows["noun"].isin(placed[key].dropna().index)
        stands |= (rows["attribute"] == key) & rows["bin"].isin(scale.option_keys) & ~by_people
    return rows[stands]


def _in_order(task: Task, table: pd.DataFrame) -> Bins:
    scales = scales_of_project(task.project_id)
    return Bins.from_keys(table, {key: scale.ascending_keys for key, scale in scales.items()})
