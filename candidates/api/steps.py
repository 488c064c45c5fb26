from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import led_task
from annotation.api.serializers import Plain
from candidates.steps import MAX_ITEMS_AT_ONCE, start_step
from projects.api.views import accepted, valid_data
from projects.jobs.kinds import JobKind


def count_field(default: int) -> serializers.IntegerField:
    return serializers.IntegerField(
        default=default, min_value=1, max_value=MAX_ITEMS_AT_ONCE, help_text="How many new items to add at most."
    )


def started(request: Request, task_id: int, kind: JobKind, options: type[Plain] = serializers.Serializer) -> Response:
    lead, task = led_task(request, task_id)
    return accepted(start_step(lead, task, kind, **valid_data(options, request)))
