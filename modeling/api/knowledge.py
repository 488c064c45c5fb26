from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import led_task
from annotation.results import bins_of_project
from modeling.knowledge.bins import predicted_bins
from modeling.knowledge.nouns import MAX_ASKED
from modeling.knowledge.starts import start_error_analysis, start_propagation
from projects.api.serializers import JobSerializer
from projects.api.views import accepted, valid_data


class NewPropagationSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(default=20, min_value=0, max_value=MAX_ASKED, help_text="Nouns to ask next.")


class PredictedBinSerializer(serializers.Serializer[Any]):
    noun = serializers.CharField()
    attribute = serializers.CharField()
    bin = serializers.CharField(help_text="An option's key.")
    confidence = serializers.FloatField()


class NewErrorAnalysisSerializer(serializers.Serializer[Any]):
    seed = serializers.IntegerField(default=0, min_value=0, max_value=2**31 - 1)


class PredictedBinList(ListAPIView[Any]):
    """A model's bins for the project's nouns that people have not binned."""

    serializer_class = PredictedBinSerializer

    def get_queryset(self) -> Any:
        _, task = led_task(self.request, self.kwargs["task_id"])
        return predicted_bins(task.project_id, bins_of_project(task.project_id)).to_dict("records")

    @extend_schema(request=NewPropagationSerializer, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Predict the missing bins again, and move the least certain nouns to the front of the landmark tasks."""
        lead, task = led_task(request, task_id)
        return accepted(start_propagation(lead, task, **valid_data(NewPropagationSerializer, request)))


class ErrorAnalyses(APIView):
    @extend_schema(request=NewErrorAnalysisSerializer, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Analyse a plausibility model's errors over many shuffles. The job's result holds the findings."""
        lead, task = led_task(request, task_id)
        return accepted(start_error_analysis(lead, task, **valid_data(NewErrorAnalysisSerializer, request)))
