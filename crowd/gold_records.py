"""How each person did on gold items. The work report and the annotators' pages both show these figures."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Count, Q

from annotation.gold_checks import checks_of
from annotation.models import Attempt, Task


@dataclass
class GoldRecord:
    checks: int = 0
    right: int = 0
    test_score: int | None = None
    """In their last graded test."""
    test_size: int | None = None

    @property
    def accuracy(self) -> float | None:
        """Of the hidden checks alone: a test is announced, and says little about the work after it."""
        return self.right / self.checks if self.checks else None


def gold_records(task: Task) -> defaultdict[int, GoldRecord]:
    """By member id."""
    records = defaultdict[int, GoldRecord](GoldRecord)
    by_member = checks_of(task).values("member").annotate(all=Count("pk"), right=Count("pk", filter=Q(is_correct=True)))
    for row in by_member:
        records[row["member"]] = GoldRecord(row["all"], row["right"])
    graded = Attempt.objects.filter(seat__task=task, score__isnull=False).order_by("pk")
    for member, score, size in graded.values_list("seat__member", "score", "size"):
        records[member].test_score, records[member].test_size = score, size
    return records
