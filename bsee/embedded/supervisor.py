"""`bsee serve` and `bsee worker`: start everything, restart what dies, and stop everything on a signal."""

import http.client
import os
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from urllib.parse import urlsplit

import click
from filelock import FileLock, Timeout

from bsee import home
from bsee.embedded import broker, services, site
from bsee.embedded.address import Address, public_url
from bsee.embedded.postgres import Cluster
from bsee.embedded.services import Service
from bsee.embedded.stopping import StopSignals
from projects.errors import Refusal

READY_SECONDS = 120
WATCH_SECONDS = 0.5


def serve(address: Address, web_workers: int | None, *, web_only: bool = False) -> None:
    with only_server(), StopSignals() as stop:
        services.stop([])
        web = services.web(address.claimable_ip(), address.port, web_workers)
        address.export()
        children = [web, *([] if web_only else services.workers().values())]

        def announce() -> None:
            _await_ready(address, children, stop)
            _announce()

        _supervise(children, announce, stop)
    _say("Stopped.", err=True)


def work(queues: str) -> None:
    if not os.environ.get("DATABASE_URL"):
        raise Refusal("A worker needs the site's DATABASE_URL. On one machine, `bsee serve` runs the workers itself.")
    if not os.environ.get("BSEE_FILES"):
        raise Refusal("A worker needs the site's files. Set BSEE_FILES to the folder or the bucket that they share.")
    with only_server(), StopSignals() as stop:
        services.stop([])
        children = [worker for queue, worker in services.workers().items() if queues in ("all", queue)]
        _supervise(children, lambda: _say("The workers are running. Ctrl-C stops them."), stop)
    _say("Stopped.", err=True)


def _supervise(children: list[Service], announce: Callable[[], None], stop: StopSignals) -> None:
    with site.opened() as cluster:
        with site.starting_alone():
            broker.create_queues()
        try:
            for child in children:
                child.start()
            announce()
            site.disconnect()
            _watch(cluster, children, stop)
        finally:
            stop.shield()
            services.stop(children)


@contextmanager
def only_server() -> Iterator[None]:
    lock = FileLock(home.folder("run") / "serve.lock")
    try:
        lock.acquire(timeout=1)  # a server that was killed a moment ago may not have let go yet
    except Timeout:
        raise Refusal(
            "A server is already running on the data in {home}, at {url}. Stop it, or set another BSEE_HOME.",
            home=home.home(),
            url=public_url(),
        ) from None
    try:
        yield
    finally:
        lock.release()


def _await_ready(address: Address, children: list[Service], stop: StopSignals) -> None:
    deadline = time.monotonic() + READY_SECONDS
    while not _is_healthy(address):
        failed = next((child for child in children if child.has_died), None)
        if failed or time.monotonic() > deadline:
            failed = failed or children[0]
            raise Refusal("The {name} service did not start:\n{log}", name=failed.name, log=failed.log.last_words())
        stop.sleep(0.1)


def _is_healthy(address: Address) -> bool:
    public = urlsplit(public_url())
    with closing(http.client.HTTPConnection(address.local_host, address.port, timeout=5)) as connection:
        try:
            connection.request("GET", "/healthz", headers={"Host": public.netloc, "X-Forwarded-Proto": public.scheme})
            return connection.getresponse().status == 200
        except (OSError, http.client.HTTPException):
            return False


def _announce() -> None:
    from projects.accounts import setup_path

    lines = ["", f"  BSEE Workbench is running at {click.style(public_url(), bold=True)}", ""]
    if path := setup_path():
        link = click.style(public_url() + path, bold=True)
        lines += ["  Create the first lead with this link. It works once.", f"  {link}", ""]
    _say("\n".join([*lines, f"  Data and logs: {home.home()}", "  Ctrl-C stops everything.", ""]))


def _watch(cluster: Cluster | None, children: list[Service], stop: StopSignals) -> None:
    while True:
        stop.sleep(WATCH_SECONDS)
        try:
            if cluster:
                _keep_database_running(cluster)
            for child in children:
                _keep_running(child)
        except (Refusal, OSError) as error:  # a full disk, say, which may pass
            _say(str(error), err=True)
            stop.sleep(services.LONGEST_PAUSE_SECONDS)


def _keep_database_running(cluster: Cluster) -> None:
    if not cluster.postmaster():
        _say(f"The database stopped, and is starting again. See {cluster.log.path}", err=True)
        cluster.ensure_running()
    cluster.log.rotate()


def _keep_running(child: Service) -> None:
    if child.has_died:
        _say(f"The {child.name} service stopped, and is starting again. See {child.log.path}", err=True)
        child.schedule_restart()
    child.start_if_due()
    child.log.rotate()


def _say(text: str, *, err: bool = False) -> None:
    with suppress(OSError):  # the terminal may be gone
        click.echo(text, err=err)
