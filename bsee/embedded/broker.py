"""What Celery needs in order to be dependable with the database as its broker."""

import os
from typing import Any

from celery import beat
from kombu.transport.sqlalchemy import Channel

from bsee.celery import app

QUEUES = ("default", "gpu")


def create_queues() -> None:
    """kombu makes its tables and rows on first use, and of two processes that get there together, one fails."""
    with app.connection_for_write() as connection:
        if connection.transport.driver_type == "sql":
            channel = connection.default_channel
            for queue in QUEUES:
                channel.queue_declare(queue)
            channel.session.close()
            channel.session.bind.dispose()


class Scheduler(beat.PersistentScheduler):
    """Celery's own keeps one channel, and never sends again once a database outage has closed it."""

    def apply_entry(self, entry: beat.ScheduleEntry, producer: Any = None) -> None:
        with self.app.connection_for_write() as connection:
            super().apply_entry(entry, producer=self.Producer(connection, auto_declare=False))


def _forget_inherited_connections() -> None:
    """A pool process that replaces a dead one would otherwise share its parent's connection to the broker."""
    for engine, _ in Channel._engines.values():
        engine.dispose(close=False)


os.register_at_fork(after_in_child=_forget_inherited_connections)
