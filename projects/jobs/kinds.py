"""Each app registers its kinds of job in a light module called `job_kinds`."""

from dataclasses import dataclass

JOB_KINDS: dict[str, "JobKind"] = {}


@dataclass(frozen=True)
class JobKind:
    key: str
    title: str
    handler: str
    """The dotted path of a function that takes a `RunningJob`. A path, so that only the worker imports it."""
    result_template: str
    page: str = "task"
    """The name of the task's page on which such a job is started."""
    queue: str = "default"
    loads_a_model: bool = False
    """Outside the gpu queue too, such a job gets a process of its own, which gives the memory back."""
    before_retry: str = ""
    """The dotted path of a function that takes the `Job`, when a lead tries it again."""


def register(kind: JobKind) -> JobKind:
    JOB_KINDS[kind.key] = kind
    return kind
