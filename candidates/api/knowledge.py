from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import led_task
from annotation.api.serializers import Plain, name_field
from candidates import job_kinds
from candidates.access import led_knowledge_file
from candidates.api.steps import count_field, started
from candidates.knowledge.importing import remove_file, start_edges
from candidates.knowledge.selection import MIN_WEIGHT, TRIPLES
from candidates.models import KnowledgeFile
from projects.api.serializers import JobSerializer
from projects.api.views import accepted, valid_data


class DumpSerializer(Plain):
    file = serializers.FileField(allow_empty_file=True, help_text="ConceptNet assertions or ATOMIC tuples, or a gzip.")


class KnowledgeFileSerializer(serializers.ModelSerializer[KnowledgeFile]):
    class Meta:
        model = KnowledgeFile
        fields = ["id", "name", "format", "groups", "unusable"]


class EdgeChoiceSerializer(Plain):
    relations = serializers.ListField(child=name_field(), allow_empty=False)
    language = name_field(default="en")
    min_weight = serializers.FloatField(default=MIN_WEIGHT, help_text="Every ATOMIC tuple has the weight 1.")
    count = count_field(TRIPLES)


class Files(ListAPIView[KnowledgeFile]):
    """The uploaded knowledge bases, with the counts of each language and relation."""

    parser_classes = [MultiPartParser]
    serializer_class = KnowledgeFileSerializer

    def get_queryset(self) -> QuerySet[KnowledgeFile]:
        _, task = led_task(self.request, self.kwargs["task_id"])
        return task.project.knowledge_files.order_by("pk")

    @extend_schema(request=DumpSerializer, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Upload a knowledge base and count what it holds. The job's result has `knowledge_file`, its id."""
        return started(request, task_id, job_kinds.SURVEY, DumpSerializer)


class FileDetail(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, task_id: int, knowledge_file_id: int) -> Response:
        """Remove the upload. Items that came from it stay."""
        lead, _, file = led_knowledge_file(request, task_id, knowledge_file_id)
        remove_file(lead, file)
        return Response(status=204)


class Imports(APIView):
    @extend_schema(request=EdgeChoiceSerializer, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int, knowledge_file_id: int) -> Response:
        """Add the heaviest triples of these relations that the salience task lacks."""
        lead, task, file = led_knowledge_file(request, task_id, knowledge_file_id)
        return accepted(start_edges(lead, task, file, **valid_data(EdgeChoiceSerializer, request)))
