from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone

from annotation.models import Task
from datasets.models import Release
from projects.models import Job, Membership, Project


class Experiment(models.Model):
    """Runs that share their data and are compared. Its job and that job's assistants share them out."""

    task = models.ForeignKey(Task, on_delete=models.PROTECT, related_name="experiments")
    release = models.ForeignKey(Release, null=True, on_delete=models.PROTECT, related_name="experiments")
    # For a kind of task that has no releases: its splits as they were when the first run began.
    splits = models.FileField(blank=True)
    study = models.CharField(max_length=32, blank=True)
    job = models.OneToOneField(Job, on_delete=models.PROTECT, related_name="experiment")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"experiment {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("experiment", args=[self.pk])


class RunQuerySet(models.QuerySet["Run"]):
    def trained(self) -> "RunQuerySet":
        return self.exclude(archive="")

    def waiting(self) -> "RunQuerySet":
        return self.filter(archive="", error="")

    def free_for(self, job: Job) -> "RunQuerySet":
        """The waiting ones that no other job is training."""
        return self.waiting().filter(models.Q(job=job) | ~models.Q(job__state=Job.State.RUNNING))


class Run(models.Model):
    """One model, of an experiment or a round. It is trained once it has an archive."""

    task = models.ForeignKey(Task, on_delete=models.PROTECT, related_name="runs")
    experiment = models.ForeignKey(Experiment, null=True, on_delete=models.PROTECT, related_name="runs")
    # None for a kind of task that has no releases.
    release = models.ForeignKey(Release, null=True, on_delete=models.PROTECT, related_name="runs")
    tested_on = models.ForeignKey(Release, null=True, on_delete=models.PROTECT, related_name="+")
    # What was asked for, apart from the seed. An experiment's runs with the same variant are averaged.
    variant = models.JSONField(default=dict)
    seed = models.PositiveIntegerField(default=0)
    # Every setting, as the model resolved it.
    settings = models.JSONField(default=dict)
    versions = models.JSONField(default=dict)
    trained_on = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(default=0)
    # [step, loss] pairs.
    losses = models.JSONField(default=list)
    # By split, as `bsee evaluate` gives them.
    metrics = models.JSONField(default=dict)
    # Of test: `intervals`, `curves`, `groups` and `mistakes`.
    analysis = models.JSONField(default=dict)
    # The test rows with their `label`, `score` and `predicted`, as JSON Lines.
    predictions = models.FileField(blank=True)
    archive = models.FileField(blank=True)
    error = models.TextField(blank=True)
    # The job that last took it up: its experiment's, or an assistant.
    job = models.ForeignKey(Job, null=True, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    objects = RunQuerySet.as_manager()

    def __str__(self) -> str:
        return f"run {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.pk])

    @property
    def state(self) -> str:
        """As a job's."""
        if self.archive or self.error or self.experiment is None:
            return Job.State.FAILED if self.error else Job.State.DONE
        if self.job and self.job.state == Job.State.RUNNING:
            return Job.State.RUNNING
        return Job.State.QUEUED if self.experiment.job.is_unfinished else self.experiment.job.state

    def get_state_display(self) -> Any:
        return Job.State(self.state).label


class Round(models.Model):
    task = models.ForeignKey(Task, on_delete=models.PROTECT, related_name="rounds")
    number = models.PositiveIntegerField()
    run = models.ForeignKey(Run, null=True, on_delete=models.PROTECT, related_name="rounds")
    # The run whose test rows this round's model was measured on. None while the test set is too small to freeze.
    test_set = models.ForeignKey(Run, null=True, on_delete=models.PROTECT, related_name="+")
    # `measures.plateau.judge_gain`, with the number of the `earlier` round and its `labels`.
    gain = models.JSONField(null=True)
    strategy = models.CharField(max_length=32)
    pool = models.PositiveIntegerField()
    # How many of the pool the model looked at.
    considered = models.PositiveIntegerField(default=0)
    selected = models.PositiveIntegerField()
    # The learner's own, for its `round_template`.
    details = models.JSONField(default=dict)
    # Why no model chose the batch.
    reason = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "number"], name="round_numbers_differ")]

    def __str__(self) -> str:
        return f"round {self.number}"


class RoundSchedule(models.Model):
    """A task's rounds start by themselves while it has one of these."""

    task = models.OneToOneField(Task, on_delete=models.PROTECT, related_name="round_schedule")
    every = models.PositiveIntegerField()
    size = models.PositiveIntegerField()
    strategy = models.CharField(max_length=32)
    set_by = models.ForeignKey(Membership, on_delete=models.PROTECT, related_name="+")
    language = models.CharField(max_length=16)
    set_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"a round every {self.every} judgments"


class Output(models.Model):
    """The table that an application made."""

    task = models.ForeignKey(Task, on_delete=models.PROTECT, related_name="outputs")
    job = models.OneToOneField(Job, on_delete=models.PROTECT, related_name="output")
    data = models.FileField(upload_to="outputs")
    workbook = models.FileField(upload_to="outputs")

    def __str__(self) -> str:
        return f"output of {self.job}"


class Trial(models.Model):
    """One item that a lead typed, and what a model made of it."""

    task = models.ForeignKey(Task, on_delete=models.PROTECT, related_name="trials")
    run = models.ForeignKey(Run, on_delete=models.PROTECT, related_name="trials")
    job = models.ForeignKey(Job, on_delete=models.PROTECT, related_name="trials")
    content = models.JSONField()
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"trial {self.pk}"

    @property
    def state(self) -> str:
        return Job.State.DONE if self.result else Job.State.FAILED if self.error else self.job.state

    @property
    def is_waiting(self) -> bool:
        return self.state in (Job.State.QUEUED, Job.State.RUNNING)

    @property
    def failure(self) -> str | None:
        return None if self.result else self.error or self.job.error or None


class PredictedBins(models.Model):
    """A model's latest bins for nouns that people had not binned. They are never labels."""

    project = models.OneToOneField(Project, on_delete=models.PROTECT, related_name="+")
    # [folded noun, attribute, option key, confidence] for each.
    rows = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"predicted bins of project {self.project_id}"
