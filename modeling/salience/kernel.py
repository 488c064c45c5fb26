"""Kernel ridge regression with a Gaussian kernel.

A large training set is cut into parts whose fits are averaged (Zhang, Duchi and Wainwright), to save time.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve

from modeling.salience.head import FITTING
from projects.progress import Progress

RIDGE = 1.0
# The kernel matrix of one part takes 576 MB.
LARGEST_PART = 12_000
ROWS_AT_ONCE = 2_000


@dataclass(frozen=True)
class KernelRidge:
    anchors: np.ndarray
    """The training rows, in half precision, scaled so that the kernel is exp(-distance²)."""
    weights: np.ndarray
    scale: float

    def predict(self, rows: np.ndarray) -> np.ndarray:
        values = np.zeros(len(rows))
        for start in range(0, len(self.anchors), ROWS_AT_ONCE):
            some = slice(start, start + ROWS_AT_ONCE)
            values += gaussian(rows * self.scale, self.anchors[some].astype(np.float32)) @ self.weights[some]
        return values


def fit_kernel_ridge(rows: np.ndarray, targets: np.ndarray, progress: Progress) -> KernelRidge:
    """`rows` and `targets` are centred. The kernel's width is the mean squared distance between rows."""
    scale = 1 / math.sqrt(2 * float(np.square(rows).sum(axis=1).mean()) or 1)
    anchors, weights = (rows * scale).astype(np.float16), np.empty(len(rows))
    parts = math.ceil(len(rows) / LARGEST_PART)
    for done, part in enumerate(np.array_split(np.random.default_rng(0).permutation(len(rows)), parts)):
        progress(FITTING, done / parts)
        own = anchors[part].astype(np.float32)
        kernel = gaussian(own, own)
        kernel[np.diag_indices(len(part))] += RIDGE
        weights[part] = solve(kernel.T, targets[part].astype(np.float32), assume_a="pos", overwrite_a=True) / parts
    return KernelRidge(anchors, weights, scale)


def gaussian(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    exponents = left @ right.T
    exponents *= 2
    exponents -= np.square(left).sum(axis=1)[:, None]
    exponents -= np.square(right).sum(axis=1)
    return np.exp(exponents, out=exponents)
