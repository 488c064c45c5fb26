"""A task's pages, in sections. Each app lists its own as `pages(task)` in a module called `navigation`."""

from dataclasses import dataclass
from enum import Enum

from projects.errors import gettext_noop


class Section(Enum):
    OVERVIEW = gettext_noop("Overview")
    ITEMS = gettext_noop("Items")
    QUALITY = gettext_noop("Quality")
    RESULTS = gettext_noop("Results")
    RELEASES = gettext_noop("Releases")
    MODELS = gettext_noop("Models")
    STUDY = gettext_noop("Crowd study")
    SETTINGS = gettext_noop("Settings")


@dataclass(frozen=True)
class Page:
    section: Section
    view: str
    """The name of a route whose one argument is the task. Pages below it give this name as `section`."""
    title: str
    applies: bool = True
    place: int = 0
    """Orders a section's pages across the apps."""
