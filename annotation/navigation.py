from django.utils.translation import gettext as _

from annotation.kinds import CHOICE, LANDMARKS
from annotation.models import Task
from annotation.sections import Page, Section


def pages(task: Task) -> list[Page]:
    return [
        Page(Section.OVERVIEW, "task", _("Overview")),
        Page(Section.ITEMS, "items", _("Items")),
        Page(Section.ITEMS, "attributes", _("Attributes"), task.kind == LANDMARKS.key),
        Page(Section.ITEMS, "questions", _("Questions"), task.kind == CHOICE.key),
        Page(Section.ITEMS, "import-judgments", _("Import judgments"), task.spec.has_options, place=9),
        Page(Section.QUALITY, "flags", _("Review"), place=1),
        Page(Section.QUALITY, "qualification", _("Qualification"), task.spec.has_options, place=2),
        Page(Section.RESULTS, "results", _("Results")),
        Page(Section.SETTINGS, "task-settings", _("Settings")),
    ]
