from django.utils.translation import gettext as _

from annotation.models import Task
from annotation.sections import Page, Section


def pages(task: Task) -> list[Page]:
    return [
        Page(Section.QUALITY, "agreement", _("Agreement"), task.spec.has_options, place=-2),
        Page(Section.QUALITY, "annotators", _("Annotators"), place=-1),
    ]
