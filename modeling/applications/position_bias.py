"""How often each position is looked at, in the position-based click model (Craswell et al., 2008).

Clicks are Poisson, at impressions × the position's share of attention × the pair's own appeal. Appeal has an
exponential prior and is integrated out. So a pair that was shown at several positions tells attention from appeal,
and where no pair was, the result is that of comparing each with its position's mean rate.
"""

import numpy as np
from scipy.optimize import minimize

# Keeps a position that nobody clicked from having no attention at all.
PRIOR_CLICKS = 0.5


def attention(pairs: np.ndarray, positions: np.ndarray, clicks: np.ndarray, impressions: np.ndarray) -> np.ndarray:
    """For each position, relative to the first. `pairs` and `positions` are codes from 0."""
    prior_impressions = PRIOR_CLICKS * impressions.sum() / max(clicks.sum(), 1)
    at_position, of_pair = np.bincount(positions, clicks) + PRIOR_CLICKS, np.bincount(pairs, clicks) + 1
    # In these units the loss curves alike along every position.
    unit = 1 / np.sqrt(at_position)

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        rates = np.exp(scaled * unit)
        expected = impressions * rates[positions]
        exposure = np.bincount(pairs, expected) + 1
        explained = np.bincount(positions, expected * (of_pair / exposure)[pairs]) + prior_impressions * rates
        value = of_pair @ np.log(exposure) + prior_impressions * rates.sum() - at_position @ (scaled * unit)
        return value, (explained - at_position) * unit

    start = np.log(at_position / (np.bincount(positions, impressions) + prior_impressions)) / unit
    rates = np.exp(minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-13}).x * unit)
    return rates / rates[0]
