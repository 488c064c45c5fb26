from functools import cached_property

from django.db import models

from annotation.models import Task
from quality.analysis.ballots import Ballots


class Snapshot(models.Model):
    """A large task's `Analysis`, stored. It names people and items by id only, so an erased name is in none."""

    task = models.OneToOneField(Task, on_delete=models.CASCADE, primary_key=True, related_name="+")
    looked_at = models.DateTimeField()
    # None until a worker has computed the rest.
    as_of = models.DateTimeField(null=True)
    fingerprint = models.TextField(blank=True)
    figures = models.JSONField(default=dict)
    profiles = models.JSONField(default=list)
    habits = models.JSONField(default=dict)
    packed_ballots = models.BinaryField()

    def __str__(self) -> str:
        return f"snapshot of {self.task}"

    @cached_property
    def ballots(self) -> Ballots:
        return Ballots.unpacked(bytes(self.packed_ballots))
