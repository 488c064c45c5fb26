"""A real `bsee serve`, for the tests and benchmarks that go over HTTP.

with Server(tmp_path / "home") as server:
    httpx.get(f"{server.url}/api/v1/projects/", headers={"Authorization": f"Token {server.token('ada')}"})
"""

import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bsee.home import ROOT

BSEE = [sys.executable, str(ROOT / "manage.py")]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=60):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still false after {seconds} s: {condition}")
        time.sleep(0.05)
    return value


def bsee(*arguments, home, env=None):
    """Run one command to its end."""
    environment = os.environ | {"BSEE_HOME": str(home)} | (env or {})
    return subprocess.run([*BSEE, *map(str, arguments)], env=environment, capture_output=True, text=True, timeout=180)


class Server:
    def __init__(self, home, env=None, *, port=None, arguments=()):
        self.home = Path(home)
        self.env = env or {}
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.arguments = arguments
        self.process = None
        self._console = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()

    def start(self):
        """Returns when the server has said that it is ready."""
        self._console = tempfile.NamedTemporaryFile(prefix="bsee-console-")  # noqa: SIM115
        self.process = subprocess.Popen(
            [*BSEE, "serve", "--port", str(self.port), *self.arguments],
            env=os.environ | {"BSEE_HOME": str(self.home)} | self.env,
            stdin=subprocess.DEVNULL,
            stdout=self._console,
            stderr=subprocess.STDOUT,
        )
        try:
            wait_until(lambda: "Ctrl-C" in self.output or self.process.poll() is not None, seconds=180)
            assert self.process.poll() is None, self.output
        except BaseException:
            self.stop()
            raise
        return self

    def stop(self, number=signal.SIGTERM):
        """The exit status."""
        self.process.send_signal(number)
        return self.process.wait(timeout=60)

    @property
    def output(self):
        """All that this start has printed so far."""
        return Path(self._console.name).read_text()

    @property
    def setup_link(self):
        """The one-time link that creates the first lead, if one was printed."""
        link = re.search(r"^\s*(https?://\S+)$", self.output, re.MULTILINE)
        return link and link[1]

    def log(self, name):
        """The log of `web`, `worker-default`, `worker-gpu` or `postgres`."""
        return (self.home / "logs" / f"{name}.log").read_text()

    def command(self, *arguments):
        """What a command prints when it is run beside this server."""
        result = bsee(*arguments, home=self.home, env=self.env)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    def token(self, name):
        return self.command("token", name)

    def link(self, name):
        return self.command("link", name)
