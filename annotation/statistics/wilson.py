"""Wilson's score interval for a proportion."""

import math

from scipy.special import ndtri

from annotation.statistics.fleiss_kappa import CONFIDENCE

Z = float(ndtri((1 + CONFIDENCE) / 2))


def wilson_interval(right: int, total: int) -> list[float]:
    centre = (right + Z**2 / 2) / (total + Z**2)
    margin = Z * math.sqrt(right * (total - right) / total + Z**2 / 4) / (total + Z**2)
    return [max(centre - margin, 0.0), min(centre + margin, 1.0)]
