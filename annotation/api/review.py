"""Reviewing, deciding, retiring and editing items. Bodies name an item by the id that files use."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView, ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation import adjudication, gold, item_changes
from annotation.access import led_task
from annotation.api.serializers import FlagSerializer, ItemSerializer, Plain, name_field
from annotation.bulk_changes import AT_ONCE
from annotation.cards import fields_of
from annotation.flags import flags_of, resolve_flags
from annotation.labels import refresh_labels
from annotation.models import Flag, Item, Task
from annotation.review import cases_of, queue_of
from projects.api.views import valid_data
from projects.errors import Refusal
from projects.tables.cells import excerpt


def _numbers(**options: Any) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=2**62), max_length=AT_ONCE, **options
    )


class ItemsSerializer(Plain):
    items = serializers.ListField(child=name_field(trim_whitespace=False), min_length=1, max_length=AT_ONCE)


class DecisionSerializer(ItemsSerializer):
    answers = serializers.DictField(child=serializers.CharField(), help_text="Empty, it withdraws the decision.")
    explanation = serializers.CharField(required=False, max_length=5000, help_text="Makes the one item gold.")
    flags = _numbers(required=False, help_text="Resolve only these of the items' flags.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "explanation" in attrs and len(attrs["items"]) > 1:
            raise serializers.ValidationError(gettext("An explanation is for one item."))
        return attrs


class RetirementSerializer(ItemsSerializer):
    retired = serializers.BooleanField(default=True, help_text="False brings the items back.")


class EditSerializer(Plain):
    item = name_field(trim_whitespace=False)
    content = serializers.DictField(child=serializers.CharField(trim_whitespace=False), help_text="The new fields.")
    same_meaning = serializers.BooleanField(
        default=None, allow_null=True, help_text="Whether its judgments still hold. If not, a new item replaces it."
    )


class ResolutionSerializer(Plain):
    flags = _numbers()
    is_resolved = serializers.BooleanField(default=True)


class ChangedSerializer(Plain):
    changed = serializers.IntegerField()


class CaseSerializer(Plain):
    id = serializers.IntegerField()
    item = serializers.DictField(help_text="The item's id and fields.")
    reading = serializers.DictField()
    gold = serializers.DictField(allow_null=True)
    is_retired = serializers.BooleanField()
    answers = serializers.DictField(help_text="Its label as it stands.")
    votes = serializers.ListField(child=serializers.DictField(), help_text="`worker`, `answers`, `counts`.")
    labels = serializers.ListField(child=serializers.DictField(), help_text="`source`, `answers`, `confidence`.")
    flags = serializers.ListField(child=serializers.DictField(), help_text="`id`, `worker`, `comment`, `is_resolved`.")


def _named(task: Task, names: list[str]) -> list[int]:
    found = dict(task.items.filter(external_id__any=names).values_list("external_id", "pk"))
    if missing := [name for name in names if name not in found]:
        raise Refusal("This task has no item “{id}”.", id=excerpt(missing[0]))
    return list(found.values())


class Queue(GenericAPIView[Item]):
    @extend_schema(
        parameters=[OpenApiParameter("id", int, many=True, description="Only these, if they are still in the queue.")],
        responses=CaseSerializer(many=True),
    )
    def get(self, request: Request, task_id: int) -> Response:
        """The flagged items and then the disputed ones, the most doubtful first, with all their votes."""
        _, task = led_task(request, task_id)
        ids = _numbers().run_validation(request.query_params.getlist("id"))
        if not ids:
            refresh_labels(task, only_if_quick=True)
        flagged, disputed = queue_of(task, task.items.filter(pk__any=ids) if ids else None)
        page: list[Any] = self.paginate_queryset([*flagged, *disputed]) or []
        return self.get_paginated_response(cases_of(task, page))


class Decisions(APIView):
    @extend_schema(request=DecisionSerializer, responses=ChangedSerializer)
    def post(self, request: Request, task_id: int) -> Response:
        """Decide items. That overrides their votes, erases none, and resolves their flags."""
        lead, task = led_task(request, task_id)
        data = valid_data(DecisionSerializer, request)
        ids = _named(task, data["items"])
        if "explanation" in data:
            gold.make_gold(lead, task.items.get(pk=ids[0]), data["answers"], data["explanation"])
            return Response({"changed": 1})
        if not data["answers"]:
            return Response({"changed": adjudication.withdraw_decisions(lead, task, ids)})
        return Response({"changed": adjudication.adjudicate(lead, task, ids, data["answers"], data.get("flags"))})


class Retirements(APIView):
    @extend_schema(request=RetirementSerializer, responses=ChangedSerializer)
    def post(self, request: Request, task_id: int) -> Response:
        """Take items out of the queue, the agreement and later releases, or bring them back."""
        lead, task = led_task(request, task_id)
        data = valid_data(RetirementSerializer, request)
        change = item_changes.retire if data["retired"] else item_changes.bring_back
        return Response({"changed": change(lead, task, _named(task, data["items"]))})


class Edits(APIView):
    @extend_schema(request=EditSerializer, responses=ItemSerializer)
    def post(self, request: Request, task_id: int) -> Response:
        """Change an item's fields. The reply is the item, or the new one that replaces it."""
        lead, task = led_task(request, task_id)
        data = valid_data(EditSerializer, request)
        item = task.items.get(pk__in=_named(task, [data["item"]]))
        return Response(fields_of(task, item_changes.edit_item(lead, item, data["content"], data["same_meaning"])))


class Flags(ListAPIView[Flag]):
    """Annotators' comments on items, the open ones first."""

    serializer_class = FlagSerializer

    def get_queryset(self) -> QuerySet[Flag]:
        return flags_of(led_task(self.request, self.kwargs["task_id"])[1])

    @extend_schema(request=ResolutionSerializer, responses=ChangedSerializer)
    def post(self, request: Request, task_id: int) -> Response:
        """Resolve flags without a decision, or open them again."""
        lead, task = led_task(request, task_id)
        data = valid_data(ResolutionSerializer, request)
        return Response({"changed": resolve_flags(lead, task, data["flags"], is_resolved=data["is_resolved"])})
