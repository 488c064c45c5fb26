from django.db import transaction
from django.utils import timezone

from crowd.models import Participant
from projects import members
from projects.audit import log_action
from projects.models import User


@transaction.atomic
def withdraw(participant: Participant) -> None:
    """Their answers stay, and their id too, for paying them. The account goes, so that no lead can bring them back."""
    member = participant.member
    if members.leave(member):
        Participant.objects.filter(pk=participant.pk).update(withdrawn_at=timezone.now())
        User.objects.filter(memberships=member).delete()
        log_action(member, "Withdrew from the study of {task}", task=participant.study.task.name)
