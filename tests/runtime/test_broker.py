import os

import psycopg
import pytest
import sqlalchemy
from celery import Celery, beat

from bsee import home
from bsee.embedded import broker
from bsee.embedded.postgres import Cluster


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BSEE_HOME", str(tmp_path_factory.mktemp("broker")))
        url = home.database_url().replace("postgresql:", "sqla+postgresql+psycopg:")
        app = Celery(broker=url, set_as_current=False, fixups=[])
        app.conf.update(beat_schedule={"tick": {"task": "tick", "schedule": 1}}, result_expires=None)
        app.conf.broker_transport_options = {"pool_pre_ping": True}
        yield app


def messages_sent():
    with psycopg.connect(home.database_url()) as connection:
        return connection.execute("SELECT count(*) FROM kombu_message").fetchone()[0]


@pytest.mark.parametrize(
    ("scheduler_class", "sent_afterwards"),
    [(broker.Scheduler, 1), (beat.PersistentScheduler, 0)],
    ids=["ours", "control: Celery's own"],
)
def test_periodic_tasks_are_sent_again_after_a_database_outage(app, tmp_path, scheduler_class, sent_afterwards):
    scheduler = scheduler_class(app, schedule_filename=str(tmp_path / "beat"))

    def tick():
        scheduler.apply_entry(scheduler.schedule["tick"], producer=scheduler.producer)

    with Cluster().in_use():
        tick()
        before = messages_sent()
    tick()
    with Cluster().in_use():
        tick()
        assert messages_sent() - before == sent_afterwards
    scheduler.close()


def test_a_forked_worker_does_not_share_its_parents_broker_connection(app):
    with Cluster().in_use(), app.connection_for_write() as connection:
        engine = connection.default_channel.session.bind

        def backend():
            with engine.connect() as database:
                return database.scalar(sqlalchemy.text("SELECT pg_backend_pid()"))

        engine.dispose()
        parents = backend()
        if not (child := os.fork()):
            try:
                os._exit(backend() == parents)
            finally:
                os._exit(2)
        assert os.waitpid(child, 0)[1] == 0
        assert backend() == parents
