"""What a worker looks after every few seconds."""

from annotation.adaptive_overlap import ask_where_in_doubt
from annotation.labels import refresh_labels
from annotation.models import Task


def deal_further_judgments() -> None:
    for task in Task.objects.filter(budget__isnull=False, is_open=True):
        ask_where_in_doubt(task)


def refresh_all_labels() -> None:
    for task in Task.objects.all():
        refresh_labels(task, rested=True)
