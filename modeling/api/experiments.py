from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import led_task
from annotation.api.serializers import name_field
from modeling.access import led_experiment, led_run
from modeling.comparison import comparison_of
from modeling.experiments import MAX_SEEDS, MAX_VARIANTS, start_experiment
from modeling.models import Experiment, Run
from modeling.views.runs import model_archive, run_predictions
from projects.api.serializers import JobSerializer
from projects.api.views import valid_data


class NewExperimentSerializer(serializers.Serializer[Any]):
    release = serializers.IntegerField(required=False, help_text="By default the latest.")
    models = serializers.ListField(
        child=serializers.JSONField(),
        required=False,
        max_length=MAX_VARIANTS,
        help_text="Names, or objects with a `model` and settings of their own.",
    )
    study = serializers.CharField(required=False, max_length=32, help_text="A preset, in place of `models`.")
    settings = serializers.DictField(required=False, help_text="For every model that has them.")
    encoders = serializers.ListField(
        child=name_field(), required=False, max_length=MAX_VARIANTS, help_text="Each model runs on each."
    )
    seeds = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=2**31 - 1),
        required=False,
        min_length=1,
        max_length=MAX_SEEDS,
    )

    def validate_models(self, models: list[Any]) -> list[Any]:
        if not all(isinstance(each, str | dict) for each in models):
            raise serializers.ValidationError(gettext("Each model is a name or an object."))
        return models


class ExperimentJobSerializer(JobSerializer):
    experiment = serializers.IntegerField(source="experiment.pk")

    class Meta(JobSerializer.Meta):
        fields = [*JobSerializer.Meta.fields, "experiment"]


class RunSerializer(serializers.ModelSerializer[Run]):
    state = serializers.CharField()

    class Meta:
        model = Run
        fields = ["id", "experiment", "state", "error", "release", "tested_on", "variant", "seed", "metrics"]


class RunDetailSerializer(RunSerializer):
    class Meta(RunSerializer.Meta):
        fields = [*RunSerializer.Meta.fields, "settings", "versions", "trained_on", "seconds", "losses", "analysis"]


class ExperimentSerializer(serializers.ModelSerializer[Experiment]):
    job = JobSerializer()

    class Meta:
        model = Experiment
        fields = ["id", "release", "study", "job", "created_at"]


class ExperimentDetailSerializer(ExperimentSerializer):
    runs = serializers.SerializerMethodField()
    comparison = serializers.SerializerMethodField()

    class Meta(ExperimentSerializer.Meta):
        fields = [*ExperimentSerializer.Meta.fields, "runs", "comparison"]

    def get_runs(self, experiment: Experiment) -> list[dict[str, Any]]:
        return [RunSerializer(run).data for run in experiment.runs.select_related("job").order_by("pk")]

    def get_comparison(self, experiment: Experiment) -> list[dict[str, Any]]:
        return comparison_of(experiment)


class Experiments(ListAPIView[Experiment]):
    """The task's experiments."""

    serializer_class = ExperimentSerializer

    def get_queryset(self) -> QuerySet[Experiment]:
        _, task = led_task(self.request, self.kwargs["task_id"])
        return task.experiments.select_related("job").order_by("pk")

    @extend_schema(request=NewExperimentSerializer, responses={202: ExperimentJobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Train each model with each seed. Cancel the job to stop, and retry it to resume."""
        lead, task = led_task(request, task_id)
        experiment = start_experiment(lead, task, **valid_data(NewExperimentSerializer, request))
        return Response(ExperimentJobSerializer(experiment.job).data, status=202)


class ExperimentDetail(APIView):
    @extend_schema(responses=ExperimentDetailSerializer)
    def get(self, request: Request, experiment_id: int) -> Response:
        """Its runs, and a comparison of those that have finished."""
        return Response(ExperimentDetailSerializer(led_experiment(request, experiment_id)[2]).data)


class RunDetail(APIView):
    @extend_schema(responses=RunDetailSerializer)
    def get(self, request: Request, run_id: int) -> Response:
        """A run's settings, library versions, loss so far, and figures."""
        return Response(RunDetailSerializer(led_run(request, run_id)[2]).data)


class RunModel(APIView):
    @extend_schema(responses={(200, "application/zip"): bytes})
    def get(self, request: Request, run_id: int) -> FileResponse:
        """The model as a zip. Unpacked, it is a folder for `bsee predict`."""
        return model_archive(request, run_id)


class RunPredictions(APIView):
    @extend_schema(responses={(200, "application/jsonl"): bytes})
    def get(self, request: Request, run_id: int) -> FileResponse:
        """The test rows, each with its `label`, `score` and `predicted`."""
        return run_predictions(request, run_id)
