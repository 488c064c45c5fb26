"""Where the web server listens, and the URL under which people reach it."""

import errno
import os
import socket
import time
from dataclasses import dataclass
from typing import Any

from bsee.home import folder
from projects.errors import Refusal

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000
RELEASE_SECONDS = 2
LOOPBACK_OF_WILDCARD = {"0.0.0.0": "127.0.0.1", "::": "::1"}


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    @property
    def url(self) -> str:
        """A browser cannot open 0.0.0.0, so a server that listens everywhere goes by the machine's name."""
        host = socket.gethostname().lower() if self.host in LOOPBACK_OF_WILDCARD else self.host
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"

    @property
    def local_host(self) -> str:
        return LOOPBACK_OF_WILDCARD.get(self.host, self.host)

    def claimable_ip(self) -> str:
        """The host as an IP address, if the port is free there.

        Granian binds with SO_REUSEPORT, and so would silently share the port with another Granian.
        """
        try:
            options = socket.getaddrinfo(self.host, self.port, type=socket.SOCK_STREAM)
            family, _, _, _, target = min(options, key=lambda option: option[0] != socket.AF_INET)
            _await_free(target, family)
        except (OSError, UnicodeError) as error:
            if getattr(error, "errno", None) == errno.EADDRINUSE:
                raise Refusal("Port {port} is already in use. Choose another with --port.", port=self.port) from error
            raise Refusal(
                "Cannot listen on {host}, port {port}: {cause}", host=self.host, port=self.port, cause=error
            ) from error
        return str(target[0])

    def export(self) -> None:
        """Tell the settings, here and in the services, and the commands that run later."""
        os.environ["BSEE_HOST"] = self.host
        os.environ["BSEE_PUBLIC_URL"] = (os.environ.get("BSEE_PUBLIC_URL") or self.url).rstrip("/")
        (folder("run") / "url").write_text(os.environ["BSEE_PUBLIC_URL"])


def _await_free(target: tuple[Any, ...], family: socket.AddressFamily) -> None:
    """A killed server cannot be found once it has lost its memory, and it lets go of its port only after that."""
    deadline = time.monotonic() + RELEASE_SECONDS
    while True:
        try:
            return socket.create_server(target, family=family).close()
        except OSError as error:
            if error.errno != errno.EADDRINUSE or time.monotonic() > deadline:
                raise
        time.sleep(0.05)


def public_url() -> str:
    """BSEE_PUBLIC_URL, or else the URL under which this home was last served."""
    remembered = folder("run") / "url"
    url = os.environ.get("BSEE_PUBLIC_URL") or (remembered.exists() and remembered.read_text())
    return (url or Address(DEFAULT_HOST, DEFAULT_PORT).url).rstrip("/")
