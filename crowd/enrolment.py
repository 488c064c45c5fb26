"""Entering a study, and coming back to it. An id is looked up among one study's participants and nowhere else."""

import secrets

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import F
from django.urls import reverse

from annotation import qualification
from annotation.leases import expire_leases
from annotation.models import Allowance
from crowd.models import Participant, Study
from crowd.numbering import numbered_name
from projects import members
from projects.credentials import digest
from projects.database import lock_until_commit
from projects.errors import Conflict, Forbidden
from projects.models import Membership, User
from projects.text import fold


def obstacle_to_entry(study: Study) -> Conflict | None:
    """Why a newcomer cannot begin now."""
    task = study.task
    if not study.is_open or not task.is_open:
        return Conflict("This study is closed to new participants.")
    if study.places_taken >= study.max_participants:
        return Conflict("All places in this study are taken.")
    if task.items.bank().exists() and qualification.planned_test(task) is None:
        return Conflict("The qualification test of this study is not ready yet.")
    expire_leases(task)
    if not task.items.filter(taken__lt=F("wanted")).exists():
        return Conflict("This study has no items left at the moment.")
    return None


def returning(study: Study, outside_id: str, session_id: str) -> Participant | None:
    """Every study that a person joins learns their Prolific id, so it opens nothing without their session id."""
    known = study.participants.select_related("member__user").filter(id_digest=digest(fold(outside_id))).first()
    if known is None:
        return None
    if known.session_digest and not secrets.compare_digest(known.session_digest, digest(session_id)):
        raise Forbidden(
            "This id has begun the study through another link. Open the study again from the site where you found it, "
            "or ask the researchers for a new link."
        )
    if known.withdrawn_at:
        raise Forbidden("You have withdrawn from this study, so you cannot go on.")
    if known.member.removed_at:
        raise Forbidden("The researchers have ended your part in this study.")
    return known


@transaction.atomic
def enrol(study: Study, outside_id: str, session_id: str, consent_text: str) -> Participant:
    """Someone has agreed to `consent_text`. Sending it twice makes one participant."""
    project = study.task.project
    lock_until_commit(f"members {project.pk}")
    study.refresh_from_db()
    if known := returning(study, outside_id, session_id):
        return known
    if obstacle := obstacle_to_entry(study):
        raise obstacle
    user = User.objects.create(
        username=f"participant-{secrets.token_hex(12)}", home_project=project, password=make_password(None)
    )
    number = project.members.filter(role=Membership.Role.PARTICIPANT).count() + 1
    member = members.join(project, user, numbered_name(project, "Participant", number), Membership.Role.PARTICIPANT)
    Allowance.objects.create(
        member=member,
        task=study.task,
        limit=study.items_per_participant,
        finish_path=reverse("study-finish", args=[study.task_id]),
    )
    return study.participants.create(
        member=member,
        outside_id=outside_id,
        id_digest=digest(fold(outside_id)),
        session_digest=session_id and digest(session_id),
        consent_text=consent_text,
    )
