from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import led_task
from modeling.rounds import MAX_BATCH, start_round
from modeling.strategies import DEFAULT_STRATEGY, STRATEGIES
from projects.api.serializers import JobSerializer
from projects.api.views import accepted, valid_data


class NewRoundSerializer(serializers.Serializer[Any]):
    size = serializers.IntegerField(default=200, min_value=1, max_value=MAX_BATCH)
    strategy = serializers.ChoiceField(list(STRATEGIES), default=DEFAULT_STRATEGY)
    seed = serializers.IntegerField(default=0, min_value=0, max_value=2**31 - 1)


class Rounds(APIView):
    @extend_schema(request=NewRoundSerializer, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Train on the labels so far and move a batch to the front. The result has `selected` and `metrics`."""
        lead, task = led_task(request, task_id)
        return accepted(start_round(lead, task, **valid_data(NewRoundSerializer, request)))
