import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from annotation.kinds import PLAUSIBILITY, RANKING, SALIENCE
from annotation.models import Task
from datasets.models import SplitMethod, SplitPlan
from datasets.splitting.split import DEFAULT_RATIOS, target_shares
from projects.errors import Refusal

LABELLED_KINDS = (SALIENCE.key, PLAUSIBILITY.key)
"""Their items are triples, each with one label."""
RELEASABLE_KINDS = (*LABELLED_KINDS, RANKING.key)
EXTRA_FORMATS = ("csv", "parquet")
MOST_SEED, MOST_JUDGMENTS, MOST_AUTHORS, TEXT_LENGTH = 2**31 - 1, 100, 100, 200
CREDITS = ("licence", "authors", "homepage")
"""The options that a release takes over from the one before, unless they are given."""
JOINED_EVENTS = "elicited pairs"
"""The source, in its provenance, of an event that was joined at random."""


@dataclass(frozen=True)
class Options:
    split: str = SplitMethod.CONCEPT
    seed: int = 0
    ratios: Sequence[float] = DEFAULT_RATIOS
    afresh: bool = False
    min_agreement: int | None = None
    balance: bool = False
    formats: Sequence[str] = ()
    judgments: bool = True
    licence: str = ""
    authors: Sequence[str] = ()
    homepage: str = ""
    version: str = ""

    def check(self, task: Task) -> None:
        target_shares(self.ratios)
        if task.kind not in RELEASABLE_KINDS:
            raise Refusal("This kind of task has no train, dev and test splits. Download its results instead.")
        if task.kind not in LABELLED_KINDS and (self.balance or self.min_agreement):
            raise Refusal("A ranking has scores, not labels to balance or to agree on.")
        if self.version and not re.fullmatch(r"(0|[1-9][0-9]{0,5})(\.(0|[1-9][0-9]{0,5})){2}", self.version):
            raise Refusal("A version is three numbers, such as 2.1.0.")
        if self.afresh and self.split == SplitMethod.CONCEPT and hasattr(task, "split_plan"):
            raise Refusal("This task follows a planned split. Split afresh on the plan, which also reorders the queue.")


def usual_selection(task: Task) -> dict[str, Any]:
    """Events joined at random are released as in the paper: a majority agrees, and the labels are balanced.

    Nothing of any other task is left out unasked.
    """
    if task.kind != PLAUSIBILITY.key or not task.items.work().filter(provenance__source=JOINED_EVENTS).exists():
        return {}
    plan = SplitPlan.objects.filter(task=task).first()
    return {"min_agreement": (min(plan.judgments) if plan else task.opening) // 2 + 1, "balance": True}
