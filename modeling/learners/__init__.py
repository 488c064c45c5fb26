"""What runs, experiments and rounds need to know about one kind of task.

A kind has models when this package has a module named for its key, with a `Learner` called `LEARNER`. The web process
imports these modules, so each imports torch and scikit-learn only inside the methods that a worker calls.
"""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from projects.errors import Refusal

if TYPE_CHECKING:
    from annotation.models import Task
    from modeling.learners.base import Learner


@cache
def has_learner(kind: str) -> bool:
    return find_spec(f"{__name__}.{kind}") is not None


def learner_of(task: "Task") -> "Learner":
    if not has_learner(task.kind):
        raise Refusal("This kind of task has no models.")
    learner: Learner = import_module(f"{__name__}.{task.kind}").LEARNER
    return learner
