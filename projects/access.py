"""Who may see what. To an outsider a project does not exist; an annotator is told that a page is for leads."""

from typing import cast

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from projects.errors import Forbidden
from projects.models import Job, Membership, User


def user_of(request: HttpRequest) -> User:
    """The person behind a request that has passed the sign-in check."""
    return cast(User, request.user)


def require_lead(member: Membership) -> None:
    if not member.is_lead:
        raise Forbidden("Only a lead of this project can do that.")


def member_of(request: HttpRequest, project_id: int) -> Membership:
    members = Membership.objects.active().select_related("project")
    return get_object_or_404(members, project_id=project_id, user=user_of(request))


def lead_of(request: HttpRequest, project_id: int) -> Membership:
    member = member_of(request, project_id)
    require_lead(member)
    return member


def led_member(request: HttpRequest, project_id: int, member_id: int) -> tuple[Membership, Membership]:
    lead = lead_of(request, project_id)
    return lead, get_object_or_404(lead.project.members, pk=member_id)


def led_job(request: HttpRequest, job_id: int) -> tuple[Membership, Job]:
    job = get_object_or_404(Job, pk=job_id)
    return lead_of(request, job.project_id), job
