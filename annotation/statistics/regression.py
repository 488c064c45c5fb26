"""Ordinary least squares, as in appendix A of Qu et al., "Commonsense Knowledge Salience Evaluation with a Benchmark
Dataset in E-commerce", 2022."""

from typing import Any

import numpy as np
import pandas as pd

from annotation.statistics.ratings import Undefined
from projects.errors import gettext_noop

INTERCEPT = "intercept"
NO_RESIDUAL = 1e-12
EXACT_FIT = gettext_noop("The fit is exact, so no p-value or interval can be estimated.")


def regression(outcome: pd.Series, causes: pd.DataFrame) -> dict[str, Any]:
    # Importing statsmodels takes a second, which no other page or command should pay.
    from statsmodels.regression.linear_model import OLS

    design = causes.assign(**{INTERCEPT: 1.0})
    if len(design) <= design.shape[1]:
        raise Undefined(gettext_noop("There are too few judgments for a regression."))
    if outcome.nunique() < 2:
        raise Undefined(gettext_noop("Every judgment gives the same label, so there is nothing to explain."))
    if np.linalg.matrix_rank(design) < design.shape[1]:
        raise Undefined(gettext_noop("The other answers never vary apart, so their effects cannot be separated."))
    fit = OLS(outcome, design).fit()
    is_exact, intervals = fit.rsquared > 1 - NO_RESIDUAL, fit.conf_int()
    return {
        "r_squared": float(fit.rsquared),
        "p_value": None if is_exact else float(fit.f_pvalue),
        "terms": [
            {
                "term": term,
                "coefficient": float(fit.params[term]),
                "interval": None if is_exact else intervals.loc[term].tolist(),
                "p_value": None if is_exact else float(fit.pvalues[term]),
            }
            for term in design
        ],
        "reasons": {"p_value": EXACT_FIT} if is_exact else {},
    }
