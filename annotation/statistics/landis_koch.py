"""Words for a kappa. Landis and Koch, "The measurement of observer agreement for categorical data", 1977."""

from projects.errors import gettext_noop

UPPER_BOUNDS = (
    (-0.01, gettext_noop("Poor")),
    (0.20, gettext_noop("Slight")),
    (0.40, gettext_noop("Fair")),
    (0.60, gettext_noop("Moderate")),
    (0.80, gettext_noop("Substantial")),
    (1.00, gettext_noop("Almost perfect")),
)


def landis_koch_band(kappa: float) -> str:
    """The bands are stated to two decimals (0.21 to 0.40, 0.41 to 0.60), so kappa is rounded first."""
    return next(band for bound, band in UPPER_BOUNDS if round(kappa, 2) <= bound)
