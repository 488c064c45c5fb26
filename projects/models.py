from datetime import timedelta

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.db.models import Exists, OuterRef
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

NAME_LENGTH = 100


class User(AbstractBaseUser, PermissionsMixin):
    username = models.CharField(_("sign-in name"), max_length=150, unique=True)
    home_project = models.ForeignKey(
        "Project",
        null=True,
        blank=True,
        on_delete=models.PROTECT,
        related_name="+",
        help_text=_("Set for an invited account, which belongs to that project only."),
    )
    is_active = models.BooleanField(_("active"), default=True)
    is_staff = models.BooleanField(_("may use the admin site"), default=False)

    USERNAME_FIELD = "username"
    objects = BaseUserManager["User"]()

    @property
    def can_create_projects(self) -> bool:
        return self.home_project_id is None


class Project(models.Model):
    name = models.CharField(_("name"), max_length=200)
    is_demo = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.pk])


class MembershipQuerySet(models.QuerySet["Membership"]):
    def active(self) -> "MembershipQuerySet":
        return self.filter(removed_at=None)

    def leads(self) -> "MembershipQuerySet":
        return self.active().filter(role=Membership.Role.LEAD)

    def annotators(self) -> "MembershipQuerySet":
        return self.active().exclude(role__in=[Membership.Role.LEAD, Membership.Role.IMPORTED])


class Membership(models.Model):
    """A person in a project. Judgments belong to this row, which outlives the account."""

    class Role(models.TextChoices):
        ANNOTATOR = "annotator", _("Annotator")
        LEAD = "lead", _("Lead")
        PARTICIPANT = "participant", _("Study participant")
        IMPORTED = "imported", _("Imported")

    project = models.ForeignKey(Project, on_delete=models.PROTECT, related_name="members")
    user = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="memberships")
    name = models.CharField(_("name"), max_length=NAME_LENGTH)
    folded_name = models.TextField()
    role = models.CharField(_("role"), max_length=16, choices=Role, default=Role.ANNOTATOR)
    # What the files of judgments call an imported worker, until they are erased.
    name_elsewhere = models.TextField(blank=True, db_default="", default="")
    is_simulated = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    removed_at = models.DateTimeField(null=True)

    objects = MembershipQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "user"], name="one_membership_per_person"),
            models.UniqueConstraint(fields=["project", "folded_name"], name="member_names_differ"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_lead(self) -> bool:
        return self.role == self.Role.LEAD

    @property
    def is_participant(self) -> bool:
        return self.role == self.Role.PARTICIPANT

    @property
    def is_imported(self) -> bool:
        return self.role == self.Role.IMPORTED


INVITED_ROLES = [(role.value, role.label) for role in (Membership.Role.ANNOTATOR, Membership.Role.LEAD)]


class ApiToken(models.Model):
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    prefix = models.CharField(max_length=12)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.prefix}…"


class SignInLink(models.Model):
    """Works once. A link without a user creates the first lead."""

    user = models.ForeignKey(User, null=True, on_delete=models.CASCADE, related_name="links")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"link for {self.user}"


class AuditEntry(models.Model):
    project = models.ForeignKey(Project, on_delete=models.PROTECT, related_name="audit_entries")
    actor = models.CharField(max_length=150)
    message = models.TextField()
    values = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return gettext(self.message).format(**self.values)


class JobQuerySet(models.QuerySet["Job"]):
    def unfinished(self) -> "JobQuerySet":
        return self.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])

    def needing_attention(self, *kinds: str) -> "JobQuerySet":
        """Those under way, and those that failed in the last day, unless their lead has started another since."""
        since = Job.objects.filter(
            created_by=OuterRef("created_by"),
            kind__in=kinds or [OuterRef("kind")],
            params__task=OuterRef("params__task"),
            created_at__gt=OuterRef("touched_at"),
        )
        failed = self.filter(~Exists(since), state=Job.State.FAILED, touched_at__gt=timezone.now() - timedelta(days=1))
        jobs = (self.unfinished() | failed).filter(assists=None)
        return (jobs.filter(kind__in=kinds) if kinds else jobs).order_by("-pk")


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    project = models.ForeignKey(Project, on_delete=models.PROTECT, related_name="jobs")
    created_by = models.ForeignKey(Membership, on_delete=models.PROTECT, related_name="+")
    kind = models.CharField(max_length=32)
    queue = models.CharField(max_length=16)
    # An assistant lets an idle worker take steps of that job. It has no page of its own.
    assists = models.ForeignKey("self", null=True, on_delete=models.PROTECT, related_name="assistants")
    params = models.JSONField(default=dict)
    upload = models.FileField(blank=True)
    language = models.CharField(max_length=16)
    state = models.CharField(max_length=16, choices=State, default=State.QUEUED)
    # Counts every claim, so that a worker which was given up on can tell that the job is no longer its own.
    claim = models.PositiveIntegerField(default=0)
    interruptions = models.PositiveSmallIntegerField(default=0)
    progress = models.FloatField(default=0)
    stage = models.TextField(blank=True)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    # When it was last sent to the queue, or its worker last gave a sign of life.
    touched_at = models.DateTimeField(default=timezone.now)

    objects = JobQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(
                fields=["touched_at"], condition=models.Q(state__in=["queued", "running"]), name="unfinished_jobs"
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    @property
    def is_unfinished(self) -> bool:
        return self.state in (self.State.QUEUED, self.State.RUNNING)

    @property
    def is_quiet(self) -> bool:
        return self.state == self.State.RUNNING and timezone.now() - self.touched_at > timedelta(seconds=15)


class WorkerSighting(models.Model):
    queue = models.CharField(max_length=16, primary_key=True)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.queue
