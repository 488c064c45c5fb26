from django.db import models
from django.utils import timezone

from annotation.models import Task
from datasets.models import Release


class Run(models.Model):
    """One trained model."""

    release = models.ForeignKey(Release, on_delete=models.PROTECT, related_name="runs")
    tested_on = models.ForeignKey(Release, on_delete=models.PROTECT, related_name="+")
    settings = models.JSONField()
    metrics = models.JSONField()
    archive = models.FileField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"run {self.pk}"


class Round(models.Model):
    task = models.ForeignKey(Task, on_delete=models.PROTECT, related_name="rounds")
    number = models.PositiveIntegerField()
    run = models.ForeignKey(Run, null=True, on_delete=models.PROTECT, related_name="rounds")
    strategy = models.CharField(max_length=32)
    pool = models.PositiveIntegerField()
    selected = models.PositiveIntegerField()
    # Why no model chose the batch.
    reason = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "number"], name="round_numbers_differ")]

    def __str__(self) -> str:
        return f"round {self.number}"
