from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import led_task
from annotation.api.serializers import Plain, name_field
from candidates import job_kinds
from candidates.api.steps import count_field, started
from candidates.mining.files import MAX_TYPE_LENGTH
from candidates.mining.sentences import PAIRS_TO_SEND, examples_of
from candidates.models import Pair
from candidates.standing import mined_so_far
from projects.api.serializers import JobSerializer


def two_types() -> serializers.ListField:
    return serializers.ListField(child=name_field(), min_length=2, max_length=2)


class ConceptListSerializer(Plain):
    file = serializers.FileField(allow_empty_file=True, help_text="A table of `concept` and `type`, or one to a line.")
    type = serializers.CharField(
        default="", allow_blank=True, max_length=MAX_TYPE_LENGTH, help_text="For concepts that the file gives none."
    )


class FreeTextSerializer(Plain):
    file = serializers.FileField(allow_empty_file=True, help_text="Plain text, or a table with a `text` column.")
    column = serializers.CharField(
        default="", allow_blank=True, max_length=200, help_text="The text's column, if it has another heading."
    )


class SourceRemovalSerializer(Plain):
    type = name_field(required=False, help_text="Remove the concepts of this type.")
    text_file = serializers.IntegerField(required=False, help_text="Remove the text file with this id.")


class PairChoiceSerializer(Plain):
    types = serializers.ListField(
        child=two_types(),
        required=False,
        allow_empty=False,
        help_text="Each is the subject's type and the object's. By default the last choice, or the usual ones.",
    )
    count = count_field(PAIRS_TO_SEND)


class ConceptTypeSerializer(Plain):
    type = serializers.CharField()
    concepts = serializers.IntegerField()


class TextFileSerializer(Plain):
    id = serializers.IntegerField()
    name = serializers.CharField()
    sentences = serializers.IntegerField()
    new_sentences = serializers.IntegerField()


class TypePairSerializer(Plain):
    types = two_types()
    pairs = serializers.IntegerField()


class MiningSerializer(Plain):
    types = ConceptTypeSerializer(many=True)
    files = TextFileSerializer(many=True)
    type_pairs = TypePairSerializer(many=True)


class MinedPairSerializer(Plain):
    concepts = serializers.ListField(child=serializers.CharField())
    types = two_types()
    count = serializers.IntegerField(help_text="The distinct sentences that hold both.")
    evidence = serializers.ListField(child=serializers.CharField())


class Overview(APIView):
    @extend_schema(responses=MiningSerializer)
    def get(self, request: Request, task_id: int) -> Response:
        """The project's concept lists and text, and how many pairs each two types have."""
        _, task = led_task(request, task_id)
        return Response(mined_so_far(task.project_id))


class Concepts(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=ConceptListSerializer, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Add concepts to the project, and match them in its text."""
        return started(request, task_id, job_kinds.CONCEPTS, ConceptListSerializer)


class Texts(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=FreeTextSerializer, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Add text to the project, and match its concepts in it."""
        return started(request, task_id, job_kinds.TEXT, FreeTextSerializer)


class Removals(APIView):
    @extend_schema(request=SourceRemovalSerializer, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Remove a concept list or a text file, and match the rest again. Items stay in their tasks."""
        return started(request, task_id, job_kinds.REMOVAL, SourceRemovalSerializer)


class Pairs(GenericAPIView[Pair]):
    def get_queryset(self) -> QuerySet[Pair]:
        _, task = led_task(self.request, self.kwargs["task_id"])
        return task.project.pairs.order_by("pk")

    @extend_schema(responses=MinedPairSerializer(many=True))
    def get(self, request: Request, task_id: int) -> Response:
        """The concepts that share sentences, in the order in which they are sent."""
        pairs = self.paginate_queryset(self.get_queryset()) or []
        rows = [
            {
                "concepts": [pair.first, pair.second],
                "types": [pair.first_type, pair.second_type],
                "count": pair.count,
                "evidence": evidence,
            }
            for pair, evidence in zip(pairs, examples_of(pairs), strict=True)
        ]
        return self.get_paginated_response(rows)


class Sentences(APIView):
    @extend_schema(request=PairChoiceSerializer, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Send the next pairs to the relation task, each in a sentence. The job's result has `added` and `task`."""
        return started(request, task_id, job_kinds.SENTENCES, PairChoiceSerializer)


class Triples(APIView):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Make salience items of the relations that annotators confirmed."""
        return started(request, task_id, job_kinds.CONFIRMED)
