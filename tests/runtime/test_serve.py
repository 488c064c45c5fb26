import signal
import subprocess
import sys
import time
from contextlib import suppress

import httpx
import psutil
import pytest

from bsee.embedded import processes
from tests.server import Server, bsee, free_port, wait_until


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("closed") / "my 数据") as server:
        yield server


@pytest.fixture
def server(shared_server):
    """One server for all these tests, since a start takes seconds. It is started again if a test stopped it."""
    return shared_server if shared_server.process.poll() is None else shared_server.start()


def is_healthy(server):
    with suppress(httpx.TransportError):
        return httpx.get(f"{server.url}/healthz", trust_env=False).status_code == 200
    return False


def family(server):
    return psutil.Process(server.process.pid).children(recursive=True)


def child(server, word):
    for process in psutil.Process(server.process.pid).children():
        with suppress(psutil.Error):
            if word in " ".join(process.cmdline()):
                return process
    return None


def survivors(members):
    return [process for process in members if processes.is_alive(process)]


def kill(members):
    for process in members:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def test_it_listens_on_one_loopback_port_only(server):
    addresses = set()
    for process in family(server):
        with suppress(psutil.Error):
            addresses |= {tuple(found.laddr) for found in process.net_connections("tcp") if found.status == "LISTEN"}
    assert addresses == {("127.0.0.1", server.port)}


def test_the_printed_link_opens_and_static_files_are_served(server):
    assert server.setup_link.startswith(server.url)
    assert httpx.get(server.setup_link, trust_env=False).status_code == 200
    assert httpx.get(f"{server.url}/static/admin/css/base.css", trust_env=False).status_code == 200


def test_a_second_server_on_the_same_home_is_refused_and_harms_nothing(server):
    members = psutil.Process(server.process.pid).children()
    result = bsee("serve", "--port", free_port(), home=server.home)
    assert result.returncode == 2
    assert "already running" in result.stderr
    assert server.url in result.stderr
    assert survivors(members) == members


def test_a_port_that_another_home_serves_is_refused(server, tmp_path):
    result = bsee("serve", "--port", server.port, home=tmp_path)
    assert result.returncode == 2
    assert f"Port {server.port} is already in use" in result.stderr
    assert is_healthy(server)


def test_token_and_link_work_beside_the_server(server):
    headers = {"Authorization": f"Token {server.token('ada')}"}
    assert httpx.get(f"{server.url}/api/v1/projects/", headers=headers, trust_env=False).status_code == 200
    assert server.link("ada").startswith(f"{server.url}/")


@pytest.mark.parametrize("word", ["granian", "--queues=default", "--queues=gpu", "bin/postgres"])
def test_a_child_that_dies_is_replaced_and_leaves_no_orphans(server, word):
    victim = wait_until(lambda: child(server, word))
    members = [victim, *victim.children(recursive=True)]
    victim.kill()
    wait_until(lambda: child(server, word) not in (None, victim) and is_healthy(server))
    assert not survivors(members)


@pytest.mark.parametrize("everything", [False, True], ids=["supervisor", "everything"])
def test_a_start_after_kill_9_recovers_with_the_data(server, everything):
    headers = {"Authorization": f"Token {server.token('ada')}"}
    members = family(server)
    services = processes.carrying({"BSEE_SERVICE_OF": str(server.home)})
    assert len(services) >= 3
    server.stop(signal.SIGKILL)
    if everything:
        kill(members)
    try:
        server.start()
        assert httpx.get(f"{server.url}/api/v1/projects/", headers=headers, trust_env=False).status_code == 200
        assert not survivors(services)
    except BaseException:
        kill(members)
        raise


def test_sigterm_stops_everything_even_what_a_worker_spawned(server):
    stubborn = "import signal, time; signal.signal(signal.SIGTERM, signal.SIG_IGN); time.sleep(60)"
    inherited = child(server, "--queues=gpu").environ()
    model_job = subprocess.Popen([sys.executable, "-c", stubborn], env=inherited, start_new_session=True)
    members = family(server)
    started = time.monotonic()
    assert server.stop() == 0
    assert time.monotonic() - started < 15
    assert not survivors(members)
    assert model_job.poll() == -signal.SIGKILL
    assert not (server.home / "postgres/data/postmaster.pid").exists()
    assert "Traceback" not in server.output


def test_a_service_that_cannot_start_ends_the_server_with_its_last_words(shared_server):
    shared_server.stop()
    home = shared_server.home
    result = bsee("serve", "--port", free_port(), home=home, env={"GRANIAN_HTTP": "nonsense"})
    assert result.returncode == 2
    assert "The web service did not start" in result.stderr
    assert "nonsense" in result.stderr
    assert not processes.carrying({"BSEE_SERVICE_OF": str(home)})
    assert not (home / "postgres/data/postmaster.pid").exists()
