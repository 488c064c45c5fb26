from django.utils.translation import gettext as _

from annotation.models import Task
from annotation.sections import Page, Section
from datasets.releasing.options import LABELLED_KINDS, RELEASABLE_KINDS


def pages(task: Task) -> list[Page]:
    return [
        Page(Section.RELEASES, "releases", _("Releases"), task.kind in RELEASABLE_KINDS),
        Page(Section.RELEASES, "split-plan", _("Planned split"), task.kind in LABELLED_KINDS, place=1),
        Page(Section.RELEASES, "cues", _("Cue audit"), task.kind in LABELLED_KINDS, place=2),
    ]
