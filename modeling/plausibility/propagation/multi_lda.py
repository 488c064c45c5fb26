"""Multi-LDA, after Wang, Roller and Erk: topics that emit both a word's contexts and its properties.

A pair is a document. Without a corpus, a noun's contexts are its nearest nouns, kept apart for the two places. A
labelled pair also holds its label as a property. A wanted pair's topics are inferred from its contexts alone, and it
gets the label that those topics emit most. The topics are fitted by expectation-maximisation with Dirichlet smoothing.
"""

import numpy as np

from modeling.plausibility.propagation.pairs import Pairs

TOPICS = (10, 40)
CONTEXTS = 15
PROPERTY_COUNT = 30
PASSES = 40
SMOOTHING = 0.05


def multi_lda(labelled: Pairs, wanted: np.ndarray, topics: float) -> np.ndarray:
    pairs = labelled.both_ways()
    classes, codes = np.unique(pairs.labels, return_inverse=True)
    near = np.zeros((len(pairs.vectors),) * 2, dtype=np.float32)
    np.put_along_axis(near, np.argsort(-pairs.vectors @ pairs.vectors.T, axis=1)[:, :CONTEXTS], 1, axis=1)
    contexts, properties = near[pairs.nouns].reshape(len(pairs), -1), PROPERTY_COUNT * np.eye(len(classes))[codes]

    random, counts = np.random.default_rng(0), (contexts, properties.astype(np.float32))
    emissions = [_shares(random.random((int(topics), each.shape[1]), dtype=np.float32)) for each in counts]
    mixtures = np.ones((len(pairs), int(topics)), dtype=np.float32)
    for _ in range(PASSES):
        ratios = [count / (mixtures @ emission) for count, emission in zip(counts, emissions, strict=True)]
        both = list(zip(ratios, emissions, strict=True))
        emissions = [_shares(emission * (mixtures.T @ ratio)) for ratio, emission in both]
        mixtures = _shares(mixtures * sum(ratio @ emission.T for ratio, emission in both))

    contexts, mixtures = near[wanted].reshape(len(wanted), -1), np.ones((len(wanted), int(topics)), dtype=np.float32)
    for _ in range(PASSES // 4):
        mixtures = _shares(mixtures * ((contexts / (mixtures @ emissions[0])) @ emissions[0].T))
    return classes[(mixtures @ emissions[1]).argmax(axis=1)]


def _shares(counts: np.ndarray) -> np.ndarray:
    return (counts + SMOOTHING) / (counts + SMOOTHING).sum(axis=1, keepdims=True)
