from django.utils.translation import gettext as _

from annotation.kinds import ELICITATION, PLAUSIBILITY, RELATION, SALIENCE
from annotation.models import Task
from annotation.sections import Page, Section


def pages(task: Task) -> list[Page]:
    return [
        Page(Section.ITEMS, "mining", _("Mine text"), task.kind in (SALIENCE.key, RELATION.key), place=1),
        Page(Section.ITEMS, "knowledge", _("Knowledge bases"), task.kind == SALIENCE.key, place=2),
        Page(Section.ITEMS, "events", _("Build events"), task.kind in (PLAUSIBILITY.key, ELICITATION.key), place=1),
    ]
