"""ROC and precision-recall curves, thinned to what a chart can show."""

import numpy as np

MOST_POINTS = 60


def curves(labels: np.ndarray, scores: np.ndarray) -> dict[str, list[list[float]]]:
    """`roc` has (false positive rate, recall) points, and `pr` (recall, precision). Empty without both labels."""
    if len(np.unique(labels)) < 2:
        return {}
    _, ranks = np.unique(-scores, return_inverse=True)
    hits, accepted = np.bincount(ranks, labels).cumsum(), np.bincount(ranks).cumsum()
    false_alarms = accepted - hits
    recall, fallout = hits / hits[-1], false_alarms / false_alarms[-1]
    # Evenly along the ROC curve, so that its steep start keeps its detail.
    travelled = recall + fallout
    kept = np.unique(np.searchsorted(travelled, np.linspace(0, travelled[-1], MOST_POINTS)))
    return {
        "roc": [[0.0, 0.0], *np.column_stack([fallout, recall])[kept].round(4).tolist()],
        "pr": np.column_stack([recall, hits / accepted])[kept[recall[kept] > 0]].round(4).tolist(),
    }
