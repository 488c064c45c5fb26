from django.utils.translation import gettext as _

from annotation.kinds import PLAUSIBILITY
from annotation.models import Task
from annotation.sections import Page, Section
from modeling.learners import has_learner


def pages(task: Task) -> list[Page]:
    return [
        Page(Section.MODELS, "rounds", _("Rounds"), has_learner(task.kind)),
        Page(Section.MODELS, "experiments", _("Experiments"), has_learner(task.kind)),
        Page(Section.MODELS, "world-knowledge", _("World knowledge"), task.kind == PLAUSIBILITY.key),
        Page(Section.MODELS, "error-analysis", _("Error analysis"), task.kind == PLAUSIBILITY.key),
        Page(Section.MODELS, "trials", _("Try a model"), has_learner(task.kind)),
        Page(Section.MODELS, "applications", _("Applications"), has_learner(task.kind)),
    ]
