"""The lead's side of the API."""

from django.db.models import Q, QuerySet
from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.generics import GenericAPIView, ListAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation import importing, job_kinds, tasks
from annotation.access import joined_task, led_task
from annotation.agreement import task_agreement
from annotation.api.serializers import (
    AgreementSerializer,
    ItemSerializer,
    NewTaskSerializer,
    TaskDetailSerializer,
    TaskSerializer,
    TemplateSerializer,
    UploadSerializer,
)
from annotation.cards import fields_of
from annotation.models import Item, Judgment, Task
from annotation.project_templates import apply_template
from annotation.ranking.sets import start_sets
from annotation.views.downloads import judgments_csv, results_csv
from projects.access import lead_of, user_of
from projects.api.serializers import JobSerializer
from projects.api.views import accepted, valid_data


class Tasks(ListAPIView[Task]):
    """The tasks of your projects."""

    serializer_class = TaskSerializer

    def get_queryset(self) -> QuerySet[Task]:
        memberships = user_of(self.request).memberships.active()
        in_projects = Q(project__in=memberships.filter(allowance=None).values("project"))
        return Task.objects.filter(in_projects | Q(pk__in=memberships.values("allowance__task"))).order_by("pk")

    @extend_schema(request=NewTaskSerializer, responses={201: TaskSerializer})
    def post(self, request: Request) -> Response:
        """Create a task. It is open at once, with no qualification test until it has gold items."""
        settings = valid_data(NewTaskSerializer, request)
        task = tasks.create_task(lead_of(request, settings.pop("project")), **settings)
        return Response(TaskSerializer(task).data, status=201)


class TaskDetail(APIView):
    @extend_schema(responses=TaskDetailSerializer)
    def get(self, request: Request, task_id: int) -> Response:
        """A task's questions and settings, and what adaptive overlap has spent and saved."""
        member, task = joined_task(request, task_id)
        return Response(TaskDetailSerializer(task, context={"member": member}).data)

    @extend_schema(request=TaskSerializer, responses=TaskSerializer)
    def patch(self, request: Request, task_id: int) -> Response:
        """Change settings. No judgment is lost by it."""
        lead, task = led_task(request, task_id)
        tasks.change_settings(lead, task, **valid_data(TaskSerializer, request, partial=True))
        return Response(TaskSerializer(task).data)


class Imports(APIView):
    """Add the file's new items. Label columns become imported labels."""

    parser_classes = [MultiPartParser]
    job_kind = job_kinds.ITEMS

    @extend_schema(request=UploadSerializer, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        lead, task = led_task(request, task_id)
        upload = valid_data(UploadSerializer, request)["file"]
        return accepted(importing.start_import(lead, task, self.job_kind, upload, preview=False))


class GoldImports(Imports):
    """Add gold items, with their answers and explanations. From then on newcomers take the qualification test."""

    job_kind = job_kinds.GOLD


class JudgmentImports(Imports):
    """Add judgments from an `item,worker,label` table or a Label Studio JSON export."""

    job_kind = job_kinds.JUDGMENTS


class Items(GenericAPIView[Item]):
    @extend_schema(responses=ItemSerializer(many=True))
    def get(self, request: Request, task_id: int) -> Response:
        """The task's items in the order of their import, without the gold ones."""
        _, task = led_task(request, task_id)
        page = self.paginate_queryset(task.items.work().order_by("pk")) or []
        return self.get_paginated_response([fields_of(task, item) for item in page])


class Agreement(APIView):
    @extend_schema(responses=AgreementSerializer)
    def get(self, request: Request, task_id: int) -> Response:
        """Agreement for each question. An undefined statistic is null, with its reason."""
        _, task = led_task(request, task_id)
        simulated = Judgment.objects.counted(task).filter(assignment__member__is_simulated=True).exists()
        return Response({"questions": task_agreement(task), "simulated": simulated})


class Judgments(APIView):
    @extend_schema(
        parameters=[OpenApiParameter("surplus", bool, description="Add late answers that count for nothing.")],
        responses={(200, "text/csv"): str},
    )
    def get(self, request: Request, task_id: int) -> HttpResponseBase:
        """`item,worker,question,label`: the judgments that count, in their latest revision."""
        return judgments_csv(request, task_id)


class Results(APIView):
    @extend_schema(responses={(200, "text/csv"): str})
    def get(self, request: Request, task_id: int) -> HttpResponseBase:
        """What the task has found: labels, landmark bins, elicited words or ranking scores."""
        return results_csv(request, task_id)


class Sets(APIView):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Make a ranking task's sets from the triples of the project's salience tasks."""
        return accepted(start_sets(*led_task(request, task_id)))


class Template(APIView):
    @extend_schema(request=TemplateSerializer, responses={201: TaskSerializer(many=True)})
    def post(self, request: Request, project_id: int) -> Response:
        """Add the tasks of a project template."""
        made = apply_template(lead_of(request, project_id), **valid_data(TemplateSerializer, request))
        return Response(TaskSerializer(made, many=True).data, status=201)
