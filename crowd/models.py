import secrets
from dataclasses import dataclass

from django.core.validators import URLValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.models import Task, between
from crowd.consent import default_consent
from projects.models import Membership

ID_LENGTH = 200
WEB_ADDRESS = URLValidator(["http", "https"], message=_("Paste a whole address that starts with http:// or https://."))


def new_slug() -> str:
    return secrets.token_hex(16)


def new_code() -> str:
    return secrets.token_hex(4).upper()


@dataclass(frozen=True)
class Exit:
    """What someone takes back to the crowd platform. Either part may be empty."""

    code: str
    url: str


class Study(models.Model):
    task = models.OneToOneField(Task, on_delete=models.PROTECT, related_name="study")
    slug = models.CharField(max_length=32, unique=True, default=new_slug)
    is_open = models.BooleanField(
        _("Open to new participants"), default=True, help_text=_("Those who have begun can finish either way.")
    )
    consent_text = models.TextField(_("consent text"), max_length=50_000, default=default_consent)
    items_per_participant = models.PositiveIntegerField(
        _("items per participant"),
        default=50,
        validators=between(1, 100_000),
        help_text=_("Not counting the test. Those who have begun get a lower number too, but not a higher one."),
    )
    max_participants = models.PositiveIntegerField(
        _("places"),
        default=100,
        validators=between(1, 100_000),
        help_text=_("The most participants. Someone who fails the test or leaves early frees their place."),
    )
    completion_code = models.CharField(_("completion code"), max_length=100, blank=True, default=new_code)
    completion_url = models.CharField(_("completion redirect"), max_length=2000, blank=True, validators=[WEB_ADDRESS])
    failed_code = models.CharField(_("code after a failed test"), max_length=100, blank=True)
    failed_url = models.CharField(
        _("redirect after a failed test"), max_length=2000, blank=True, validators=[WEB_ADDRESS]
    )
    declined_code = models.CharField(_("code without consent"), max_length=100, blank=True)
    declined_url = models.CharField(
        _("redirect without consent"), max_length=2000, blank=True, validators=[WEB_ADDRESS]
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return f"study of {self.task}"

    def get_absolute_url(self) -> str:
        return reverse("study-entry", args=[self.slug])

    @property
    def completion_exit(self) -> Exit:
        return Exit(self.completion_code, self.completion_url)

    @property
    def failed_exit(self) -> Exit:
        return Exit(self.failed_code, self.failed_url)

    @property
    def declined_exit(self) -> Exit:
        return Exit(self.declined_code, self.declined_url)

    @property
    def places_taken(self) -> int:
        return self.participants.holding_a_place().count()


class ParticipantQuerySet(models.QuerySet["Participant"]):
    def holding_a_place(self) -> "ParticipantQuerySet":
        return self.filter(Q(completed_at__isnull=False) | Q(failed_at=None, member__removed_at=None))


class Participant(models.Model):
    """The only row that knows a participant's id on the crowd platform."""

    study = models.ForeignKey(Study, on_delete=models.PROTECT, related_name="participants")
    member = models.OneToOneField(Membership, on_delete=models.PROTECT, related_name="participant")
    # These three are emptied by an erasure.
    outside_id = models.CharField(max_length=ID_LENGTH)
    id_digest = models.CharField(max_length=64)
    session_digest = models.CharField(max_length=64, blank=True)
    consent_text = models.TextField()
    consented_at = models.DateTimeField(default=timezone.now)
    completed_at = models.DateTimeField(null=True)
    failed_at = models.DateTimeField(null=True)
    withdrawn_at = models.DateTimeField(null=True)

    objects = ParticipantQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "id_digest"], condition=~Q(id_digest=""), name="one_entry_per_id")
        ]

    def __str__(self) -> str:
        return str(self.member)


class Erasure(models.Model):
    """Marks a member of whom nothing is left but their work."""

    member = models.OneToOneField(Membership, on_delete=models.PROTECT, related_name="erasure")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"erasure of {self.member}"
