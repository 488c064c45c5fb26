from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from adversarial import examples
from adversarial.models import Proposal
from annotation.access import led_task
from projects.api.serializers import JobSerializer
from projects.api.views import accepted, valid_data


class AdversarialProposalSerializer(serializers.ModelSerializer[Proposal]):
    class Meta:
        model = Proposal
        exclude = ["task", "is_dismissed"]


class AdversarialCountSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(default=examples.USUAL_COUNT, min_value=1, max_value=examples.MAX_COUNT)


class AdversarialDecisionSerializer(serializers.Serializer[Any]):
    send = serializers.ListField(child=serializers.IntegerField(), help_text="Ids of proposals to make items of.")
    dismiss = serializers.ListField(child=serializers.IntegerField(), default=list, help_text="Never proposed again.")


class AdversarialOutcomeSerializer(serializers.Serializer[Any]):
    added = serializers.IntegerField()
    existing = serializers.IntegerField(help_text="Not added, because they have become items meanwhile.")
    held_out = serializers.IntegerField(help_text="Not added, because a concept has gone to dev or test meanwhile.")
    dismissed = serializers.IntegerField()


class Proposals(ListAPIView[Proposal]):
    """The adversarial examples that await the lead."""

    serializer_class = AdversarialProposalSerializer

    def get_queryset(self) -> QuerySet[Proposal]:
        return examples.waiting_proposals(led_task(self.request, self.kwargs["task_id"])[1])

    @extend_schema(request=AdversarialCountSerializer, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Propose examples, in place of those that wait. The job's result has `proposed` and `cues`."""
        lead, task = led_task(request, task_id)
        return accepted(examples.start_proposing(lead, task, **valid_data(AdversarialCountSerializer, request)))


class Examples(APIView):
    @extend_schema(request=AdversarialDecisionSerializer, responses=AdversarialOutcomeSerializer)
    def post(self, request: Request, task_id: int) -> Response:
        """Send proposals to the annotators, or turn them down. 409 if one no longer waits."""
        lead, task = led_task(request, task_id)
        return Response(examples.decide(lead, task, **valid_data(AdversarialDecisionSerializer, request)))


class Audits(APIView):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Audit train without and with the confirmed examples.

        The job's result has `sent`, `judged`, `confirmed`, `before`, `after` and `cues`.
        """
        return accepted(examples.start_audit(*led_task(request, task_id)))
