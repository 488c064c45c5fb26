import os
import stat
import subprocess
import sys

import environ
import psutil
import psycopg
import pytest
import sqlalchemy

from bsee import home
from bsee.embedded import binaries, processes
from bsee.embedded.postgres import Cluster
from projects.errors import Refusal
from tests.server import wait_until


def ask(statement):
    with psycopg.connect(home.database_url()) as connection:
        cursor = connection.execute(statement)
        return cursor.description and cursor.fetchone()[0]


@pytest.mark.parametrize("name", ["my 数据 & 100% 'é'", "a,b", "long" * 30], ids=["odd", "comma", "long"])
def test_django_and_sqlalchemy_reach_the_cluster_whatever_the_home_is_called(use_home, name):
    use_home(name)
    with Cluster().in_use():
        config = environ.Env.db_url_config(home.database_url())
        psycopg.connect(dbname=config["NAME"], user=config["USER"], **config["OPTIONS"]).close()
        engine = sqlalchemy.create_engine(home.database_url().replace("postgresql:", "postgresql+psycopg:"))
        engine.connect().close()
        engine.dispose()
        assert stat.S_IMODE(home.socket_folder().stat().st_mode) == 0o700


def test_the_cluster_is_durable_unprivileged_off_the_network_and_opens_no_folder(use_home, monkeypatch):
    folder = use_home()
    monkeypatch.setenv("PGPORT", "1")
    with Cluster().in_use() as cluster:
        assert ask("SHOW fsync") == "on"
        assert ask("SHOW listen_addresses") == ""
        assert ask("SELECT 'É' ILIKE 'é'")
        assert cluster.postmaster().uids().effective != 0
    assert {stat.S_IMODE(path.stat().st_mode) for path in (folder.parent, folder, folder / "postgres")} == {0o700}


def test_the_last_user_stops_the_cluster_even_if_another_started_it(use_home):
    use_home()
    command, server = Cluster().in_use(), Cluster().in_use()
    postmaster = command.__enter__().postmaster()
    with server:
        command.__exit__(None, None, None)
        assert ask("SELECT 1") == 1
    assert not processes.is_alive(postmaster)


def test_a_killed_cluster_recovers_and_spares_the_stranger_who_got_its_pid(use_home):
    use_home()
    with Cluster().in_use() as cluster:
        ask("CREATE TABLE kept AS SELECT 42")
        postmaster = cluster.postmaster()
        victims = [postmaster, *postmaster.children()]
        for victim in victims:
            victim.kill()
        wait_until(lambda: not any(map(processes.is_alive, victims)))

        with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as stranger:
            pid_file = cluster.data / "postmaster.pid"
            pid_file.write_text(pid_file.read_text().replace(str(postmaster.pid), str(stranger.pid), 1))
            cluster.ensure_running()
            assert ask("SELECT * FROM kept") == 42
            assert processes.is_alive(psutil.Process(stranger.pid))
            stranger.communicate(b"\n")


def test_a_cluster_gets_programs_of_its_own_major_version_or_a_message(use_home, monkeypatch, tmp_path):
    folder = use_home()
    (folder / "postgres/data").mkdir(parents=True)
    (folder / "postgres/data/PG_VERSION").write_text("99\n")
    (tmp_path / "empty-channel").mkdir()
    monkeypatch.setenv("BSEE_CONDA_CHANNEL", (tmp_path / "empty-channel").as_uri())
    monkeypatch.setattr(binaries, "_downloads", lambda: tmp_path / "downloads")
    with pytest.raises(Refusal, match=r"(?s)PostgreSQL 99 could not be downloaded.*DATABASE_URL"), Cluster().in_use():
        pass


@pytest.mark.skipif(os.geteuid() != 0, reason="only root runs the database under another account")
def test_a_home_that_root_copied_into_place_starts(use_home):
    original = use_home("original")
    with Cluster().in_use():
        ask("CREATE TABLE kept AS SELECT 42")
    subprocess.run(["cp", "-r", original, use_home("copy")], check=True)
    with Cluster().in_use():
        assert ask("SELECT * FROM kept") == 42
