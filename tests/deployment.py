"""The services of docker-compose.yml as plain processes: its commands and settings, on real PostgreSQL and Redis."""

import os
import re
import secrets
import signal
import subprocess
from contextlib import ExitStack, suppress
from unittest import mock

import httpx
import psutil
import yaml

from bsee import home
from bsee.embedded import processes
from bsee.embedded.postgres import Cluster
from tests.server import BSEE, bsee, free_port, wait_until


def compose_services(**variables):
    def filled(found):
        name, operator, fallback = found.groups()
        return variables[name] if operator == "?" else variables.get(name, fallback)

    text = (home.ROOT / "docker-compose.yml").read_text()
    return yaml.safe_load(re.sub(r"\$\{(\w+):([?-])([^}]*)\}", filled, text))["services"]


class Deployment:
    """Each service has a home of its own, as it has in its container. Only the addresses differ from the file's."""

    def __init__(self, folder, workers=("worker",), env=None):
        self.folder, self.port, self.broker_port = folder, free_port(), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.names = ("postgres", "valkey", "web", *workers)
        secret = {"POSTGRES_PASSWORD": "unused", "BSEE_SECRET_KEY": secrets.token_urlsafe(50)}
        self.services = compose_services(BSEE_PUBLIC_URL=self.url, **secret)
        self.env = {"BSEE_FILES": str(folder / "files"), "CELERY_BROKER_URL": f"redis://127.0.0.1:{self.broker_port}"}
        self.env |= {"BSEE_JOB_QUIET_SECONDS": "4"} | (env or {})
        self.running = {}

    def __enter__(self):
        with ExitStack() as stack:
            with mock.patch.dict(os.environ, BSEE_HOME=str(self.folder / "postgres")):
                self.cluster = stack.enter_context(Cluster().in_use())
                self.env["DATABASE_URL"] = home.database_url()
            stack.callback(self._stop)
            self.start(*self.names)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *exception):
        self._stack.close()

    def start(self, *names):
        """What `restart: unless-stopped` does. Returns when the site answers."""
        for name in names:
            if name == "postgres":
                self.cluster.ensure_running()
                continue
            with (self.folder / f"{name}.log").open("ab") as log:
                self.running[name] = psutil.Popen(
                    self._command(name),
                    env=os.environ
                    | self._env(name)
                    | {"BSEE_HOME": str(self.folder / name), "BSEE_LOG_TO_CONSOLE": "1"},
                    cwd=self.folder,
                    stdout=log,
                    stderr=subprocess.STDOUT,
                )
        wait_until(self._is_healthy, seconds=180)

    def kill(self, *names):
        """As when a container is killed: all its processes at once."""
        leaders = [self.cluster.postmaster() if name == "postgres" else self.running[name] for name in names]
        victims = [each for leader in leaders for each in (leader, *leader.children(recursive=True))]
        processes.end(victims, signal.SIGKILL, patience=10)

    def bsee(self, name, *arguments):
        """As `docker compose exec`."""
        return bsee(*arguments, home=self.folder / name, env=self._env(name))

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def _service(self, name):
        return self.services[name.rstrip("0123456789")]

    def _env(self, name):
        return self._service(name).get("environment", {}) | self.env

    def _command(self, name):
        command = self._service(name)["command"]
        if name == "valkey":
            return ["redis-server", *command[1:], "--bind", "127.0.0.1", "--port", str(self.broker_port)]
        return [*BSEE, *({"0.0.0.0": "127.0.0.1", "8000": str(self.port)}.get(word, word) for word in command)]

    def _is_healthy(self):
        assert self.running["web"].poll() is None, self.log("web")
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/healthz", trust_env=False, timeout=15).is_success
        return False

    def _stop(self):
        # The broker goes last, or the workers would wait for it.
        for names in (self.running.keys() - {"valkey"}, self.running.keys() & {"valkey"}):
            processes.end([self.running[name] for name in names], signal.SIGTERM, patience=20)
        for process in self.running.values():
            process.poll()
