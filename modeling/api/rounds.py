from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import led_task
from modeling.models import Round, RoundSchedule
from modeling.round_schedules import MAX_INTERVAL, schedule_rounds, stop_scheduled_rounds
from modeling.rounds import MAX_BATCH, start_round
from modeling.strategies import DEFAULT_STRATEGY, STRATEGIES
from projects.api.serializers import JobSerializer
from projects.api.views import accepted, valid_data


class BatchSerializer(serializers.Serializer[Any]):
    size = serializers.IntegerField(default=200, min_value=1, max_value=MAX_BATCH)
    strategy = serializers.CharField(default=DEFAULT_STRATEGY, max_length=32, help_text=", ".join(STRATEGIES))


class NewRoundSerializer(BatchSerializer):
    seed = serializers.IntegerField(default=0, min_value=0, max_value=2**31 - 1)
    new_test_set = serializers.BooleanField(default=False, help_text="Begin a new learning curve on today's test set.")


class ScheduleSerializer(BatchSerializer):
    every = serializers.IntegerField(min_value=1, max_value=MAX_INTERVAL, help_text="Judgments between rounds.")


class RoundSerializer(serializers.ModelSerializer[Round]):
    labels = serializers.IntegerField(source="run.trained_on", allow_null=True, help_text="In train.")
    metrics = serializers.JSONField(source="run.metrics.test", allow_null=True, help_text="On test.")

    class Meta:
        model = Round
        fields = ["number", "strategy", "pool", "considered", "selected", "reason", "details", "created_at"]
        fields += ["run", "test_set", "labels", "metrics", "gain"]


class Rounds(ListAPIView[Round]):
    """The task's rounds. Those with the same `test_set` are one learning curve."""

    serializer_class = RoundSerializer

    def get_queryset(self) -> QuerySet[Round]:
        _, task = led_task(self.request, self.kwargs["task_id"])
        return task.rounds.select_related("run").order_by("number")

    @extend_schema(request=NewRoundSerializer, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Train on the labels so far and move a batch to the front. The result has `selected` and `metrics`."""
        lead, task = led_task(request, task_id)
        return accepted(start_round(lead, task, **valid_data(NewRoundSerializer, request)))


class Schedule(APIView):
    @extend_schema(responses=ScheduleSerializer)
    def get(self, request: Request, task_id: int) -> Response:
        """404 while rounds start by hand only."""
        _, task = led_task(request, task_id)
        return Response(ScheduleSerializer(get_object_or_404(RoundSchedule, task=task)).data)

    @extend_schema(request=ScheduleSerializer, responses=ScheduleSerializer)
    def put(self, request: Request, task_id: int) -> Response:
        """Start a round after every so many judgments."""
        lead, task = led_task(request, task_id)
        return Response(ScheduleSerializer(schedule_rounds(lead, task, **valid_data(ScheduleSerializer, request))).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, task_id: int) -> Response:
        """Start rounds by hand only."""
        stop_scheduled_rounds(*led_task(request, task_id))
        return Response(status=204)
