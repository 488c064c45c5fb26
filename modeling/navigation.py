from django.utils.translation import gettext as _

from annotation.kinds import SALIENCE
from annotation.models import Task
from annotation.sections import Page, Section


def pages(task: Task) -> list[Page]:
    return [Page(Section.MODELS, "rounds", _("Rounds"), task.kind == SALIENCE.key)]
