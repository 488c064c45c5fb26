"""Task kinds as data. What differs between kinds is in the kind's module here, and in its template."""

from annotation.kinds.choice import CHOICE
from annotation.kinds.elicitation import ELICITATION
from annotation.kinds.landmarks import LANDMARKS
from annotation.kinds.plausibility import PLAUSIBILITY
from annotation.kinds.ranking import RANKING
from annotation.kinds.relation import RELATION
from annotation.kinds.salience import SALIENCE
from annotation.kinds.spec import FIELD_NAMES, Kind, Option, Question

__all__ = [
    "CHOICE",
    "ELICITATION",
    "FIELD_NAMES",
    "KINDS",
    "LANDMARKS",
    "PLAUSIBILITY",
    "RANKING",
    "RELATION",
    "SALIENCE",
    "Kind",
    "Option",
    "Question",
]

KINDS = {kind.key: kind for kind in (SALIENCE, PLAUSIBILITY, LANDMARKS, ELICITATION, RELATION, RANKING, CHOICE)}
