"""What a worker looks after every few seconds."""

from functools import partial

from annotation.adaptive_overlap import ask_where_in_doubt
from annotation.labels import refresh_labels
from annotation.models import Task
from annotation.upkeep import for_each


def deal_further_judgments() -> None:
    for_each(Task.objects.filter(budget__isnull=False, is_open=True), ask_where_in_doubt)


def refresh_all_labels() -> None:
    for_each(Task.objects.all(), partial(refresh_labels, rested=True))
