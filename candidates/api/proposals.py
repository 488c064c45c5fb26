from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import led_task
from annotation.api.serializers import Plain
from candidates import job_kinds
from candidates.api.steps import started
from candidates.mining.proposals import LOWEST_SCORE, MOST_SENTENCES_TO_READ, SENTENCES_TO_READ, proposals_of
from candidates.models import ProposedTriple
from projects.api.serializers import JobSerializer
from projects.jobs.kinds import JOB_KINDS


class ProposedTripleSerializer(serializers.ModelSerializer[ProposedTriple]):
    class Meta:
        model = ProposedTriple
        exclude = ["id", "project"]


class ReadingSerializer(Plain):
    count = serializers.IntegerField(default=SENTENCES_TO_READ, min_value=1, max_value=MOST_SENTENCES_TO_READ)
    run = serializers.IntegerField(required=False, help_text="A run of the relation task. By default the latest.")


class AcceptanceSerializer(Plain):
    min_score = serializers.FloatField(default=LOWEST_SCORE, min_value=0, max_value=1)


class Proposals(ListAPIView[ProposedTriple]):
    """The triples that the relation classifier proposes, the surest first."""

    serializer_class = ProposedTripleSerializer

    def get_queryset(self) -> QuerySet[ProposedTriple]:
        return proposals_of(led_task(self.request, self.kwargs["task_id"])[1].project_id)

    @extend_schema(request=ReadingSerializer, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Have the classifier read up to `count` sentences. Its proposals take the place of the earlier ones."""
        return started(request, task_id, JOB_KINDS[job_kinds.READING_KEY], ReadingSerializer)


class Acceptances(APIView):
    @extend_schema(request=AcceptanceSerializer, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Make salience items of the proposals that have at least this score."""
        return started(request, task_id, job_kinds.ACCEPTED, AcceptanceSerializer)
