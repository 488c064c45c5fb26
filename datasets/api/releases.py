from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import led_task
from datasets.models import Release, SplitMethod
from datasets.releases import start_comparison, start_release
from datasets.releasing.options import EXTRA_FORMATS, MOST_AUTHORS, MOST_JUDGMENTS, MOST_SEED, TEXT_LENGTH
from datasets.views.releases import led_release, release_archive
from projects.api.serializers import JobSerializer
from projects.api.views import accepted, valid_data


class SplitSerializer(serializers.Serializer[Any]):
    seed = serializers.IntegerField(required=False, min_value=0, max_value=MOST_SEED)
    ratios = serializers.ListField(
        child=serializers.FloatField(min_value=0), required=False, help_text="Train, dev and test; 70, 15, 15."
    )
    afresh = serializers.BooleanField(required=False, help_text="Forget the split that each concept was given.")


class NewReleaseSerializer(SplitSerializer):
    split = serializers.ChoiceField(SplitMethod.choices, default=SplitMethod.CONCEPT)
    min_agreement = serializers.IntegerField(
        required=False,
        allow_null=True,
        min_value=1,
        max_value=MOST_JUDGMENTS,
        help_text="Keep a voted label only if this many votes agree with it.",
    )
    balance = serializers.BooleanField(required=False, help_text="As many of one label as of the other, in each split.")
    formats = serializers.ListField(
        child=serializers.ChoiceField(EXTRA_FORMATS), required=False, max_length=10, help_text="Besides JSON Lines."
    )
    judgments = serializers.BooleanField(default=True, help_text="Include the raw judgments, under pseudonyms.")
    licence = serializers.CharField(required=False, allow_blank=True, max_length=TEXT_LENGTH)
    authors = serializers.ListField(
        child=serializers.CharField(max_length=TEXT_LENGTH), required=False, max_length=MOST_AUTHORS
    )
    homepage = serializers.URLField(required=False, allow_blank=True, max_length=TEXT_LENGTH)
    version = serializers.CharField(
        required=False, allow_blank=True, max_length=TEXT_LENGTH, help_text="In place of the suggested one."
    )


class ReleaseSerializer(serializers.ModelSerializer[Release]):
    split = serializers.CharField(source="method")

    class Meta:
        model = Release
        fields = ["id", "version", "split", "seed", "options", "statistics", "changes", "sha256", "created_at"]


class ComparisonSerializer(serializers.Serializer[Any]):
    other = serializers.IntegerField(min_value=0, max_value=2**63 - 1, help_text="Another release of the same task.")


class Releases(ListAPIView[Release]):
    """The task's citable releases."""

    serializer_class = ReleaseSerializer

    def get_queryset(self) -> QuerySet[Release]:
        _, task = led_task(self.request, self.kwargs["task_id"])
        return task.releases.citable().order_by("pk")

    @extend_schema(request=NewReleaseSerializer, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Build the next version. The job's result has `release` and `version`: the latest, if it is `unchanged`."""
        lead, task = led_task(request, task_id)
        return accepted(start_release(lead, task, **valid_data(NewReleaseSerializer, request)))


class Checks(APIView):
    @extend_schema(request=NewReleaseSerializer, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Try a release and keep nothing. The job's result has `checklist`, `changes` and the suggested `version`."""
        lead, task = led_task(request, task_id)
        return accepted(start_release(lead, task, check_only=True, **valid_data(NewReleaseSerializer, request)))


class OneRelease(APIView):
    @extend_schema(responses=ReleaseSerializer)
    def get(self, request: Request, release_id: int) -> Response:
        """A release, with its `changes` since the version before."""
        return Response(ReleaseSerializer(led_release(request, release_id)[1]).data)


class Comparisons(APIView):
    @extend_schema(request=ComparisonSerializer, responses={202: JobSerializer})
    def post(self, request: Request, release_id: int) -> Response:
        """What changed from the older to the newer of two versions."""
        lead, release = led_release(request, release_id)
        return accepted(start_comparison(lead, release, valid_data(ComparisonSerializer, request)["other"]))


class Archive(APIView):
    @extend_schema(responses={(200, "application/zip"): bytes})
    def get(self, request: Request, release_id: int) -> FileResponse:
        """The release as a zip, the same bytes every time."""
        return release_archive(request, release_id)
