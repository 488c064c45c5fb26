"""Whether someone's gold accuracy is clearly under a bar: Robbins's mixture likelihood ratio test."""

import numpy as np

FALSE_PAUSE_CHANCE = 0.01
# With a bar of 100%, a single slip of the finger would be proof.
HIGHEST_BAR = 0.9


def is_clearly_under(bar: float, right: int, wrong: int) -> bool:
    """However often this is asked, it is ever true of someone at or above the bar with a chance of at most 1%."""
    bar = min(bar, HIGHEST_BAR)
    lower = bar * (np.arange(20) + 0.5) / 20
    log_ratios = right * np.log(lower / bar) + wrong * np.log((1 - lower) / (1 - bar))
    return bool(np.logaddexp.reduce(log_ratios) >= np.log(len(lower) / FALSE_PAUSE_CHANCE))
