"""Triples as the quick salience model sees them, for a strategy."""

from functools import cached_property

import numpy as np
import pandas as pd

from modeling.calibration import calibrated
from modeling.salience.head import SMALLEST_SPREAD, UNTUNED_STATE_WEIGHT
from modeling.salience.model import SalienceModel
from modeling.salience.quick import QuickScorer
from modeling.selection.variance_reduction import principal_coordinates
from modeling.strategies import Pool
from projects.progress import Progress, silent


class EncodedTriples:
    """Nothing kept here depends on labels, so one of these serves every quick model with the same encoder."""

    def __init__(self, model: SalienceModel, triples: pd.DataFrame, progress: Progress = silent) -> None:
        self.features = _scorer(model).reader.features(triples, progress)

    def pool(self, model: SalienceModel, known: np.ndarray, open_: np.ndarray) -> Pool:
        scores = calibrated(_scorer(model).head.log_odds(self.features), model.calibration)
        return Pool(scores, lambda: self.coordinates, known, open_)

    @cached_property
    def coordinates(self) -> np.ndarray:
        rows = self.features.matrix()
        rows -= rows.mean(axis=0)
        rows /= np.maximum(rows.std(axis=0), SMALLEST_SPREAD)
        rows[:, self.features.links.shape[1] :] *= UNTUNED_STATE_WEIGHT
        return principal_coordinates(rows)


def _scorer(model: SalienceModel) -> QuickScorer:
    assert isinstance(model.scorer, QuickScorer)
    return model.scorer
