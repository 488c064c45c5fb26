from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import led_task
from annotation.api.serializers import Plain, UploadSerializer, name_field
from candidates import job_kinds
from candidates.api.steps import count_field, started
from candidates.events.building import EVENTS, MAX_SEED
from candidates.events.vocabulary import MAX_WORDS, NOUNS, THRESHOLD, VERBS, choose_vocabulary
from projects.api.serializers import JobSerializer


class VocabularyChoiceSerializer(Plain):
    threshold = serializers.FloatField(default=THRESHOLD, help_text="The least concreteness, on the table's scale.")
    verbs = serializers.IntegerField(default=VERBS, min_value=1, max_value=MAX_WORDS)
    nouns = serializers.IntegerField(default=NOUNS, min_value=0, max_value=MAX_WORDS)
    without = serializers.ListField(child=name_field(), default=list, help_text="Words to leave out.")


class VocabularySerializer(Plain):
    verbs = serializers.ListField(child=serializers.CharField())
    nouns = serializers.ListField(child=serializers.CharField())


class JoiningSerializer(Plain):
    count = count_field(EVENTS)
    seed = serializers.IntegerField(default=0, min_value=0, max_value=MAX_SEED)
    only_vocabulary = serializers.BooleanField(default=False, help_text="Use only the vocabulary's nouns.")


class Ratings(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=UploadSerializer, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Import a table of `word`, `concreteness` and `pos`, in place of the project's last one."""
        return started(request, task_id, job_kinds.RATINGS, UploadSerializer)


class Vocabulary(APIView):
    @extend_schema(parameters=[VocabularyChoiceSerializer], responses=VocabularySerializer)
    def get(self, request: Request, task_id: int) -> Response:
        """The words that these options would choose."""
        _, task = led_task(request, task_id)
        options = VocabularyChoiceSerializer().run_validation(request.query_params)
        verbs, nouns = ([each.word for each in part.words] for part in choose_vocabulary(task.project_id, **options))
        return Response({"verbs": verbs, "nouns": nouns})

    @extend_schema(request=VocabularyChoiceSerializer, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Send the verbs to the elicitation task, and the nouns to the landmark task if the project has one."""
        return started(request, task_id, job_kinds.VOCABULARY, VocabularyChoiceSerializer)


class Events(APIView):
    @extend_schema(request=JoiningSerializer, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Join the elicited subjects and objects at random into items of the plausibility task."""
        return started(request, task_id, job_kinds.EVENTS, JoiningSerializer)
