from functools import cache
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from projects import credentials, members
from projects.access import lead_of, led_job, led_member, member_of, user_of
from projects.api.serializers import InvitationSerializer, JobSerializer, MemberSerializer, ProjectSerializer
from projects.jobs.queueing import cancel_job, retry_job
from projects.links import shareable_url
from projects.models import Job, Membership, Project


def valid_data(serializer_class: type[Serializer[Any]], request: Request, *, partial: bool = False) -> dict[str, Any]:
    return dict(_validator(serializer_class, partial).run_validation(request.data))


@cache
def _validator(serializer_class: type[Serializer[Any]], partial: bool) -> Serializer[Any]:
    """Validation keeps no state, and building a serializer's fields takes a fifth of a whole answer's time."""
    return serializer_class(partial=partial)


def accepted(job: Job) -> Response:
    job.refresh_from_db()
    return Response(JobSerializer(job).data, status=202)


class Projects(ListAPIView[Project]):
    """Your projects."""

    serializer_class = ProjectSerializer

    def get_queryset(self) -> QuerySet[Project]:
        return Project.objects.filter(members__in=user_of(self.request).memberships.active()).order_by("pk")

    @extend_schema(description="Create a project, with you as its lead.", responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        lead = members.create_project(user_of(request), **valid_data(ProjectSerializer, request))
        return Response(ProjectSerializer(lead.project).data, status=201)


class ProjectDetail(APIView):
    @extend_schema(responses=ProjectSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        return Response(ProjectSerializer(member_of(request, project_id).project).data)


class Members(ListAPIView[Membership]):
    """Everyone who is or was in the project."""

    serializer_class = MemberSerializer

    def get_queryset(self) -> QuerySet[Membership]:
        return lead_of(self.request, self.kwargs["project_id"]).project.members.order_by("pk")

    @extend_schema(responses={201: InvitationSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Make a new account that belongs to this project only."""
        lead = lead_of(request, project_id)
        person = valid_data(MemberSerializer, request)
        with transaction.atomic():
            member, path = members.invite(lead, **person)
            token = credentials.issue_token(members.invited_account(lead, member))
        return Response({"id": member.pk, **person, "link": shareable_url(request, path), "token": token}, status=201)


class MemberDetail(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, project_id: int, member_id: int) -> Response:
        """Remove a member. Their leases are freed, and their judgments are kept."""
        members.remove_member(*led_member(request, project_id, member_id))
        return Response(status=204)


class JobDetail(APIView):
    @extend_schema(responses=JobSerializer)
    def get(self, request: Request, job_id: int) -> Response:
        """A job's state, its progress from 0 to 1, and its result or error."""
        _, job = led_job(request, job_id)
        return Response(JobSerializer(job).data)


class JobRetry(APIView):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, job_id: int) -> Response:
        """Run a failed or cancelled job again."""
        lead, job = led_job(request, job_id)
        retry_job(lead, job)
        return accepted(job)


class JobCancel(APIView):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, job_id: int) -> Response:
        """Stop a job. It leaves nothing half done."""
        lead, job = led_job(request, job_id)
        cancel_job(lead, job)
        return accepted(job)
