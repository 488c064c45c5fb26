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
from datasets.releases import start_release
from datasets.views import release_archive
from projects.api.serializers import JobSerializer
from projects.api.views import accepted, valid_data


class NewReleaseSerializer(serializers.Serializer[Any]):
    split = serializers.ChoiceField(SplitMethod.choices, default=SplitMethod.CONCEPT)
    seed = serializers.IntegerField(required=False, min_value=0, max_value=2**31 - 1)
    ratios = serializers.ListField(
        child=serializers.FloatField(min_value=0), required=False, help_text="Train, dev and test; 70, 15, 15."
    )
    licence = serializers.CharField(required=False, allow_blank=True, max_length=200)


class ReleaseSerializer(serializers.ModelSerializer[Release]):
    split = serializers.CharField(source="method")

    class Meta:
        model = Release
        fields = ["id", "version", "split", "seed", "statistics", "sha256", "created_at"]


class Releases(ListAPIView[Release]):
    """The task's citable releases."""

    serializer_class = ReleaseSerializer

    def get_queryset(self) -> QuerySet[Release]:
        _, task = led_task(self.request, self.kwargs["task_id"])
        return task.releases.citable().order_by("pk")

    @extend_schema(request=NewReleaseSerializer, responses={202: JobSerializer})
    def post(self, request: Request, task_id: int) -> Response:
        """Build the next version. The job's result has `release` and `version`."""
        lead, task = led_task(request, task_id)
        return accepted(start_release(lead, task, **valid_data(NewReleaseSerializer, request)))


class Archive(APIView):
    @extend_schema(responses={(200, "application/zip"): bytes})
    def get(self, request: Request, release_id: int) -> FileResponse:
        """The release as a zip, the same bytes every time."""
        return release_archive(request, release_id)
