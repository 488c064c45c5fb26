from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import led_task
from datasets.api.releases import SplitSerializer
from datasets.models import SplitPlan
from datasets.plans import drop_plan, start_plan
from datasets.releasing.options import MOST_JUDGMENTS
from projects.api.serializers import JobSerializer
from projects.api.views import accepted, valid_data


class NewPlanSerializer(SplitSerializer):
    judgments = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=MOST_JUDGMENTS),
        min_length=3,
        max_length=3,
        required=False,
        help_text="For an item of train, dev and test; 1, 3, 3.",
    )


class SplitPlanSerializer(serializers.ModelSerializer[SplitPlan]):
    class Meta:
        model = SplitPlan
        fields = ["ratios", "seed", "judgments", "statistics", "updated_at"]


class Plan(APIView):
    @extend_schema(responses=SplitPlanSerializer)
    def get(self, request: Request, task_id: int) -> Response:
        """The planned split, with the judgments `needed` and `saved`; 404 if there is none."""
        _, task = led_task(request, task_id)
        return Response(SplitPlanSerializer(get_object_or_404(SplitPlan, task=task)).data)

    @extend_schema(request=NewPlanSerializer, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Split the candidates by concept and order the queue. Settings that are not given stay as they are."""
        lead, task = led_task(request, task_id)
        return accepted(start_plan(lead, task, **valid_data(NewPlanSerializer, request)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, task_id: int) -> Response:
        """Go back to the task's own order and overlap. Concepts keep their splits."""
        drop_plan(*led_task(request, task_id))
        return Response(status=204)
