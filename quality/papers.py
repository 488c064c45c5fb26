"""The papers' own figures, as reference marks."""

from django.utils.translation import gettext as _

from annotation.kinds import LANDMARKS, SALIENCE
from annotation.statistics.tiers import PAPERS_PANEL
from projects.charts import Mark

# Qu et al., "Commonsense Knowledge Salience Evaluation with a Benchmark Dataset in E-commerce", 4.3 and appendix A.
KAPPAS = {"sufficiency": 0.47, "necessity": 0.45, "salience": 0.42}
R_SQUARED = 0.566
COEFFICIENTS = {"sufficiency": 0.62, "necessity": 0.39}
# Wang, Durrett and Erk, "Modeling Semantic Plausibility by Injecting World Knowledge", sections 3 and 4.
EVENT_TIERS = {3: 1.0, 4: 0.95, 5: 0.90}
LANDMARK_TIERS = {3: 0.93, 4: 0.85, 5: 0.79}


def kappa_mark(question_key: str) -> Mark:
    """Any other question is set beside the paper's main one."""
    key = question_key if question_key in KAPPAS else SALIENCE.target
    label = _("BSEE paper, {question}: {kappa}").format(question=_(SALIENCE.question(key).title), kappa=KAPPAS[key])
    return Mark(KAPPAS[key], label)


def r_squared_mark() -> Mark:
    return Mark(R_SQUARED, _("BSEE paper: {figure}").format(figure=R_SQUARED))


def tier_shares(kind: str, panel: int) -> tuple[dict[int, float], str]:
    """By how many agree, and what they are the shares of."""
    if panel != PAPERS_PANEL:
        return {}, ""
    if kind == LANDMARKS.key:
        return LANDMARK_TIERS, _("The plausibility paper, on landmarks")
    return EVENT_TIERS, _("The plausibility paper, on the events that it kept")
