from django.utils.translation import gettext as _

from annotation.models import Task
from annotation.sections import Page, Section
from datasets.releasing.options import LABELLED_KINDS


def pages(task: Task) -> list[Page]:
    return [Page(Section.RELEASES, "adversarial", _("Adversarial examples"), task.kind in LABELLED_KINDS, place=3)]
