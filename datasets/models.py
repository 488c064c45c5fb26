from django.db import models
from django.db.models import F
from django.db.models.functions import MD5
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from annotation.models import Task
from projects.models import Membership


class SplitMethod(models.TextChoices):
    CONCEPT = "concept", _("By concept")
    RANDOM = "random", _("At random")


class Placement(models.Model):
    """The split that a concept (or, at random, an item) has been given. Only splitting afresh changes it."""

    task = models.ForeignKey(Task, on_delete=models.PROTECT, related_name="placements", db_index=False)
    method = models.CharField(max_length=8, choices=SplitMethod)
    unit = models.TextField()
    split = models.CharField(max_length=8)

    class Meta:
        # Hashed, because a long concept would not fit in an index.
        constraints = [models.UniqueConstraint(F("task"), F("method"), MD5("unit"), name="one_split_per_unit")]

    def __str__(self) -> str:
        return f"{self.unit} in {self.split}"


class SplitPlan(models.Model):
    """The task's candidates were split by concept before they were labelled."""

    task = models.OneToOneField(Task, on_delete=models.PROTECT, related_name="split_plan")
    ratios = models.JSONField()
    seed = models.IntegerField()
    judgments = models.JSONField()
    statistics = models.JSONField(default=dict)
    # The newest item that has joined the plan, or that a job has been started for.
    last_item = models.BigIntegerField(default=0)
    updated_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"plan of {self.task}"


class CueAudit(models.Model):
    task = models.ForeignKey(Task, on_delete=models.PROTECT, related_name="cue_audits")
    result = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"cue audit of {self.task}"


class Pseudonym(models.Model):
    """The number under which a member's judgments appear in a task's releases."""

    task = models.ForeignKey(Task, on_delete=models.PROTECT, related_name="pseudonyms", db_index=False)
    member = models.ForeignKey(Membership, on_delete=models.PROTECT, related_name="+")
    number = models.PositiveIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["task", "member"], name="one_pseudonym_per_member"),
            models.UniqueConstraint(fields=["task", "number"], name="pseudonyms_differ"),
        ]

    def __str__(self) -> str:
        return f"annotator-{self.number}"


class ReleaseQuerySet(models.QuerySet["Release"]):
    def citable(self) -> "ReleaseQuerySet":
        return self.exclude(version="")


class Release(models.Model):
    """Written once. The releases that rounds make for themselves have no version."""

    task = models.ForeignKey(Task, on_delete=models.PROTECT, related_name="releases")
    version = models.CharField(max_length=32, blank=True)
    method = models.CharField(max_length=8, choices=SplitMethod)
    seed = models.IntegerField()
    options = models.JSONField(default=dict)
    statistics = models.JSONField()
    # Since the version before it, if there is one.
    changes = models.JSONField(null=True)
    # The task has since been split afresh, so this release's test set may overlap a later train set.
    is_superseded = models.BooleanField(default=False)
    archive = models.FileField()
    sha256 = models.CharField(max_length=64)
    created_by = models.ForeignKey(Membership, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    objects = ReleaseQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["task", "version"], condition=~models.Q(version=""), name="versions_differ")
        ]

    def __str__(self) -> str:
        return f"{self.task} {self.version}"

    @property
    def file_name(self) -> str:
        return f"{slugify(self.task.project.name, allow_unicode=True)[:60] or 'release'}-{self.version or self.pk}.zip"
