from typing import Any

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import led_task
from annotation.api.serializers import UploadSerializer, name_field
from modeling.application_starts import start_on_titles, start_preference, start_scoring
from modeling.job_kinds import CLICKS, TAG
from modeling.models import Trial
from modeling.trials import start_trial
from modeling.views.applications import output_file
from modeling.views.trials import ItemForm
from projects.api.serializers import JobSerializer
from projects.api.views import accepted, valid_data


def _latest_run() -> serializers.IntegerField:
    return serializers.IntegerField(required=False, help_text="By default the task's latest model.")


class ScoringSerializer(UploadSerializer):
    run = _latest_run()


class TitlesSerializer(UploadSerializer):
    run = serializers.IntegerField(required=False, help_text="Without one, the task's labels alone are used.")
    predicates = serializers.ListField(child=name_field(), required=False, max_length=100)


class PreferenceSerializer(serializers.Serializer[Any]):
    ranking = serializers.IntegerField(help_text="A ranking task of the same project.")
    run = _latest_run()


class NewTrialSerializer(serializers.Serializer[Any]):
    item = serializers.DictField(child=serializers.CharField(), help_text="The fields of the task's items.")
    run = _latest_run()


class TrialSerializer(serializers.ModelSerializer[Trial]):
    item = serializers.JSONField(source="content")
    state = serializers.CharField()
    error = serializers.CharField(source="failure", allow_null=True)

    class Meta:
        model = Trial
        fields = ["id", "run", "item", "state", "result", "error"]


class Scores(APIView):
    @extend_schema(request={"multipart/form-data": ScoringSerializer}, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Score a file of items with a model. The job's result has `output`."""
        lead, task = led_task(request, task_id)
        return accepted(start_scoring(lead, task, **valid_data(ScoringSerializer, request)))


class Tags(APIView):
    @extend_schema(request={"multipart/form-data": TitlesSerializer}, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Tag a file of product titles with the task's salient triples. The job's result has `output`."""
        lead, task = led_task(request, task_id)
        return accepted(start_on_titles(lead, task, TAG, **valid_data(TitlesSerializer, request)))


class Clicks(APIView):
    @extend_schema(request={"multipart/form-data": TitlesSerializer}, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Correlate salience with a table of clicks. The job's result has `spearman`, `p` and `output`."""
        lead, task = led_task(request, task_id)
        return accepted(start_on_titles(lead, task, CLICKS, **valid_data(TitlesSerializer, request)))


class Preference(APIView):
    @extend_schema(request=PreferenceSerializer, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Measure a model against a ranking task's results. The job's result has `precision` and `pairs`."""
        lead, task = led_task(request, task_id)
        return accepted(start_preference(lead, task, **valid_data(PreferenceSerializer, request)))


class OutputFile(APIView):
    @extend_schema(responses={(200, "application/jsonl"): bytes})
    def get(self, request: Request, output_id: int) -> FileResponse:
        """An application's table, as JSON Lines."""
        return output_file(request, output_id, "jsonl")


class Trials(APIView):
    @extend_schema(request=NewTrialSerializer, responses={202: TrialSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Have a model score one item."""
        lead, task = led_task(request, task_id)
        asked = valid_data(NewTrialSerializer, request)
        form = ItemForm(task, asked["item"])
        if not form.is_valid():
            raise serializers.ValidationError({field: [str(errors[0])] for field, errors in form.errors.items()})
        return Response(TrialSerializer(start_trial(lead, task, form.cleaned_data, asked.get("run"))).data, status=202)


class TrialDetail(APIView):
    @extend_schema(responses=TrialSerializer)
    def get(self, request: Request, trial_id: int) -> Response:
        """Its state is as a job's. Its result has `score` and `predicted`."""
        trial = get_object_or_404(Trial, pk=trial_id)
        led_task(request, trial.task_id)
        return Response(TrialSerializer(trial).data)
