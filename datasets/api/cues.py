from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import led_task
from datasets.cue_audits import start_cue_audit
from datasets.models import CueAudit
from projects.api.serializers import JobSerializer
from projects.api.views import accepted


class CueAuditSerializer(serializers.ModelSerializer[CueAudit]):
    class Meta:
        model = CueAudit
        fields = ["id", "result", "created_at"]


class CueAudits(ListAPIView[CueAudit]):
    """The task's cue audits, newest first."""

    serializer_class = CueAuditSerializer

    def get_queryset(self) -> QuerySet[CueAudit]:
        _, task = led_task(self.request, self.kwargs["task_id"])
        return task.cue_audits.order_by("-pk")

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Audit the labelled items. The job's result is as `bsee cues --top 100 --json`."""
        return accepted(start_cue_audit(*led_task(request, task_id)))
