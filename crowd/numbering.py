from itertools import count

from projects.models import Project
from projects.text import fold


def numbered_name(project: Project, word: str, start: int) -> str:
    """The first name like "WORD 17", from `start` on, that no member has. Hold the project's members lock."""
    names = (f"{word} {number}" for number in count(start))
    return next(name for name in names if not project.members.filter(folded_name=fold(name)).exists())
