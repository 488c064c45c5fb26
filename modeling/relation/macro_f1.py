"""The official score of SemEval-2010 Task 8 (Hendrickx et al., 2010), for any relations."""

from collections.abc import Callable, Sequence

import numpy as np

from modeling.measures.binary import Statistic


def macro_f1(
    labels: Sequence[str], predicted: Sequence[str], no_relation: str, relation_of: Callable[[str], str] = str
) -> Statistic:
    """The mean F1 of the relations that the labels hold, without `no_relation`.

    `relation_of` takes the direction off a label. A relation's two directions share one F1, and an answer in the wrong
    direction is both a false alarm and a miss.
    """
    is_right = np.array(labels, dtype=object) == np.array(predicted, dtype=object)
    true, said = (np.array([relation_of(label) for label in each], dtype=object) for each in (labels, predicted))
    relations = np.array(sorted(set(true) - {no_relation}), dtype=object)[:, None]
    is_true, is_said = true == relations, said == relations

    def statistic(weights: np.ndarray) -> float | None:
        hits, held, claimed = (is_true & is_right) @ weights, is_true @ weights, is_said @ weights
        return float(np.mean(2 * hits[held > 0] / (held + claimed)[held > 0])) if held.any() else None

    return statistic
