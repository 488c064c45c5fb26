"""Erasing who someone was. Their work stays, under a name that says nothing."""

from axes.models import AccessAttempt, AccessFailureLog, AccessLog
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.models import Session
from django.db import transaction

from annotation.job_kinds import JUDGMENTS
from annotation.workbooks import discard_workbooks
from crowd.models import Erasure, Participant
from crowd.numbering import numbered_name
from projects import members
from projects.access import require_lead
from projects.audit import log_action
from projects.database import lock_until_commit
from projects.errors import Refusal
from projects.models import Membership, User
from projects.text import fold


@transaction.atomic
def erase(lead: Membership, member: Membership) -> None:
    """Doing it again changes nothing."""
    require_lead(lead)
    lock_until_commit(f"members {lead.project_id}")
    member.refresh_from_db()
    if member == lead:
        raise Refusal("You cannot erase yourself. Ask another lead.")
    if member.is_simulated or (member.user and member.user.home_project_id != lead.project_id):
        raise Refusal("{name} has no invited account in this project.", name=member.name)
    if not Erasure.objects.get_or_create(member=member)[1]:
        return
    _strike_from_imports(member)
    discard_workbooks(lead.project)
    members.leave(member)
    Participant.objects.filter(member=member).update(outside_id="", id_digest="", session_digest="")
    if member.user:
        _delete_account(member.user)
    _delete_sign_in_attempts(members.invited_username(member), member.name)
    number = Erasure.objects.filter(member__project=lead.project).count()
    _rename(member, numbered_name(lead.project, "Erased person", number))
    log_action(lead, "Erased the identity of a member, now called {name}", name=member.name)


def _delete_account(user: User) -> None:
    # A session names its user only inside its encoded data.
    sessions = Session.objects.iterator()
    theirs = [session.pk for session in sessions if session.get_decoded().get("_auth_user_id") == str(user.pk)]
    Session.objects.filter(pk__in=theirs).delete()
    LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(User), object_id=str(user.pk)).delete()
    user.delete()


def _delete_sign_in_attempts(*names: str) -> None:
    """People also try their bare name. That may be another's sign-in name, whose lockout must stand."""
    for name in names:
        for records in (AccessAttempt, AccessFailureLog, AccessLog):
            records.objects.filter(username__iexact=name).exclude(username__in=User.objects.values("username")).delete()


def _strike_from_imports(member: Membership) -> None:
    """The summary of an import of judgments names some workers, and its preview shows some rows."""
    names = {member.name, member.name_elsewhere}
    for job in member.project.jobs.filter(kind=JUDGMENTS.key, result__isnull=False):
        result = dict(job.result or {})
        result["namesakes"] = [name for name in result.get("namesakes", []) if name not in names]
        if "preview" in result:
            result["preview"] = [
                [row, item, worker, *answer] for row, item, worker, *answer in result["preview"] if worker not in names
            ]
        member.project.jobs.filter(pk=job.pk, result=job.result).update(result=result)


def _rename(member: Membership, name: str) -> None:
    entries = member.project.audit_entries
    entries.filter(actor=member.name).update(actor=name)
    for entry in entries.filter(values__contains={"name": member.name}):
        entry.values["name"] = name
        entry.save(update_fields=["values"])
    member.name, member.folded_name, member.user = name, fold(name), None
    member.save(update_fields=["name", "folded_name"])
