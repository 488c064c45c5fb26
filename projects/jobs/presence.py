"""Whether anybody is listening on a queue, so that a waiting job can say why it waits."""

import time
from datetime import timedelta

from django.db import Error, connection
from django.utils import timezone

from projects.models import WorkerSighting

INTERVAL = timedelta(seconds=5)


def announce(queues: list[str]) -> None:
    WorkerSighting.objects.bulk_create(
        [WorkerSighting(queue=queue, seen_at=timezone.now()) for queue in queues],
        update_conflicts=True,
        unique_fields=["queue"],
        update_fields=["seen_at"],
    )


def announce_forever(queues: list[str]) -> None:
    while True:
        try:
            announce(queues)
        except Error:
            connection.close()
        time.sleep(INTERVAL.total_seconds())


def has_worker(queue: str) -> bool:
    return WorkerSighting.objects.filter(queue=queue, seen_at__gt=timezone.now() - 3 * INTERVAL).exists()
