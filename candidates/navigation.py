from annotation.models import Task
from annotation.sections import Page


def pages(task: Task) -> list[Page]:
    return []
