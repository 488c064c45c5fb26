from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import led_task
from crowd import erasure, links, studies
from crowd.models import Study
from crowd.views.leads import work_csv
from crowd.work_report import Status, work_report
from projects.access import led_member
from projects.api.serializers import MemberSerializer
from projects.api.views import valid_data


class StudySerializer(serializers.ModelSerializer[Study]):
    link = serializers.SerializerMethodField(help_text="Asks for the id, unless `?participant=ID` is added.")
    prolific_link = serializers.SerializerMethodField(help_text="With Prolific's placeholders.")
    places_taken = serializers.IntegerField(read_only=True)

    class Meta:
        model = Study
        fields = ["link", "prolific_link", "places_taken", *studies.SETTINGS]

    def get_link(self, study: Study) -> str:
        return links.plain_link(self.context["request"], study)

    def get_prolific_link(self, study: Study) -> str:
        return links.prolific_link(self.context["request"], study)


class WorkSerializer(serializers.Serializer[Any]):
    member = serializers.IntegerField()
    name = serializers.CharField(help_text="The `worker` of the judgments export.")
    role = serializers.CharField()
    participant_id = serializers.CharField(allow_null=True, help_text="Null for an invited or erased person.")
    status = serializers.ChoiceField(Status.choices)
    items = serializers.IntegerField(help_text="Answered, not counting the test.")
    skipped = serializers.IntegerField()
    active_seconds = serializers.IntegerField()
    gold_checks = serializers.IntegerField(help_text="Hidden checks that they answered.")
    gold_accuracy = serializers.FloatField(allow_null=True, help_text="Of those checks, from 0 to 1.")
    test_score = serializers.IntegerField(allow_null=True, help_text="In their last qualification test.")
    test_size = serializers.IntegerField(allow_null=True)
    consented_at = serializers.DateTimeField(allow_null=True)
    completed_at = serializers.DateTimeField(allow_null=True)
    is_erased = serializers.BooleanField()


class StudyDetail(APIView):
    @extend_schema(responses=StudySerializer)
    def get(self, request: Request, task_id: int) -> Response:
        """The task's study and its links. 404 until it is set up."""
        _, task = led_task(request, task_id)
        return Response(StudySerializer(get_object_or_404(Study, task=task), context={"request": request}).data)

    @extend_schema(request=StudySerializer, responses=StudySerializer)
    def patch(self, request: Request, task_id: int) -> Response:
        """Set up the task's study, or change it. Every setting has a default."""
        lead, task = led_task(request, task_id)
        study = studies.set_up_study(lead, task, **valid_data(StudySerializer, request, partial=True))
        return Response(StudySerializer(study, context={"request": request}).data)


class WorkReport(GenericAPIView[Any]):
    serializer_class = WorkSerializer

    @extend_schema(responses=WorkSerializer(many=True))
    def get(self, request: Request, task_id: int) -> Response:
        """What each participant and invited annotator did in the task, for paying them."""
        _, task = led_task(request, task_id)
        report: Any = work_report(task)
        return self.get_paginated_response(WorkSerializer(self.paginate_queryset(report), many=True).data)


class WorkReportFile(APIView):
    @extend_schema(responses={(200, "text/csv"): str})
    def get(self, request: Request, task_id: int) -> HttpResponseBase:
        """The whole work report, with its text verbatim."""
        return work_csv(request, task_id)


class MemberErasure(APIView):
    @extend_schema(request=None, responses=MemberSerializer)
    def post(self, request: Request, project_id: int, member_id: int) -> Response:
        """Erase who a participant or an invited person was. Their judgments are kept. This cannot be undone."""
        lead, member = led_member(request, project_id, member_id)
        erasure.erase(lead, member)
        member.refresh_from_db()
        return Response(MemberSerializer(member).data)
