"""The site's own PostgreSQL cluster. It runs for as long as any `bsee` process uses it."""

import fcntl
import locale
import os
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from filelock import FileLock

from bsee import home
from bsee.embedded import binaries, processes
from bsee.embedded.account import Account
from bsee.embedded.logs import Log
from projects.errors import Refusal

SETTINGS = {
    "listen_addresses": "",
    "port": home.DATABASE_PORT,
    "max_connections": 200,
    "jit": "off",  # compiling costs more than any of our queries takes
    # With the defaults, the sorts and joins of 600,000 judgments spill to the disk. Only what is used is taken.
    "shared_buffers": "512MB",
    "work_mem": "64MB",
    "max_wal_size": "2GB",
}
START_SECONDS = 300  # recovery after a crash replays the log first
STOP_SECONDS = 20


class Cluster:
    def __init__(self) -> None:
        self.folder = home.home() / "postgres"
        self.data = self.folder / "data"
        self.sockets = home.socket_folder()
        self.account = Account.for_cluster(self.folder)
        self.log = Log("postgres")
        self._turn = FileLock(home.folder("run") / "postgres.lock")
        self._child: subprocess.Popen[bytes] | None = None

    @contextmanager
    def in_use(self) -> Iterator["Cluster"]:
        """Every user holds a shared lock, which the kernel drops if the user is killed. The last to leave stops it."""
        with (home.folder("run") / "postgres.users").open("a") as users:
            with self._turn:
                fcntl.flock(users, fcntl.LOCK_SH)
            try:
                self.ensure_running()
                yield self
            finally:
                with self._turn:
                    fcntl.flock(users, fcntl.LOCK_UN)
                    with suppress(BlockingIOError):
                        fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
                        self._stop()
                    fcntl.flock(users, fcntl.LOCK_UN)

    def ensure_running(self) -> None:
        with self._turn:
            if self._status() == "stopping":
                self._stop()
            if not self.postmaster():
                self._start()
            self._await_ready()

    def postmaster(self) -> psutil.Process | None:
        """The cluster's main process. The pid file alone proves nothing: its number may have been given out again."""
        if self._child:
            self._child.poll()
        with suppress(IndexError, ValueError, psutil.Error):
            pid, _, started, *_ = self._pid_file()
            process = psutil.Process(int(pid))
            if process.name() == "postgres" and processes.is_alive(process):
                try:
                    return process if Path(process.cwd()) == self.data else None
                except psutil.AccessDenied:  # as for root in a container
                    return process if abs(process.create_time() - int(started)) < 60 else None
        return None

    def _pid_file(self) -> list[str]:
        try:
            return (self.data / "postmaster.pid").read_text(errors="replace").splitlines()
        except FileNotFoundError:
            return []

    def _status(self) -> str:
        return "".join(self._pid_file()[7:8]).strip()

    def _start(self) -> None:
        self.account.own_folder(self.folder)
        self.account.own_folder(self.sockets)
        self.log.begin()
        version = self.data / "PG_VERSION"
        programs = binaries.find(self.account, int(version.read_text()) if version.exists() else None)
        if not version.exists():
            self._create(programs)
        self._clear_remains()
        # PostgreSQL works in its data folder, so ".." needs no quoting and no way through closed parents.
        settings = {**SETTINGS, "unix_socket_directories": ".." if self.sockets == self.folder else self.sockets}
        options = [f"--{name}={value}" for name, value in settings.items()]
        with self._entrance() as (folder, descriptor), self.log.path.open("ab") as log:
            command = [str(programs / "postgres"), "-D", f"{folder}/data", *options]
            self._child = self.account.start(command, output=log, keep=[descriptor])

    def _create(self, programs: Path) -> None:
        """Built aside and renamed, so that an interrupted first start leaves no half-made cluster."""
        draft = self.folder / f"draft-{os.getpid()}"
        for abandoned in self.folder.glob("draft-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        initdb = ["initdb", f"--username={home.DATABASE_USER}", "--auth-local=trust", "--auth-host=reject"]
        initdb += ["--encoding=UTF8", "--locale=C", f"--lc-ctype={_unicode_locale()}"]
        self._run(programs, initdb, draft)
        self._run(programs, ["postgres", "--single", "postgres"], draft, f"CREATE DATABASE {home.DATABASE_NAME}\n")
        draft.rename(self.data)

    def _run(self, programs: Path, command: list[str], data: Path, script: str = "") -> None:
        with self._entrance() as (folder, descriptor), self.log.path.open("ab") as log:
            program, mode, *options = command
            arguments = [str(programs / program), mode, "-D", f"{folder}/{data.name}", *options]
            process = self.account.start(arguments, output=log, keep=[descriptor])
            try:
                process.communicate(script.encode())
            finally:
                process.terminate()
        if process.returncode != 0:
            raise Refusal("The database could not be created:\n{log}", log=self.log.last_words())

    @contextmanager
    def _entrance(self) -> Iterator[tuple[str, int]]:
        """A path to the cluster's folder that its account can follow, and the descriptor that keeps the path valid.

        Root's home is closed to other accounts. An inherited descriptor leads straight in, so that no folder
        above has to be opened up.
        """
        descriptor = os.open(self.folder, os.O_RDONLY | os.O_DIRECTORY)
        shortcut = Path(f"/proc/self/fd/{descriptor}")
        try:
            yield str(shortcut if self.account.is_another and shortcut.is_dir() else self.folder), descriptor
        finally:
            os.close(descriptor)

    def _clear_remains(self) -> None:
        """Backends that outlive their postmaster, and its lock files, each keep a new one from starting."""
        backends = [
            process
            for process in psutil.process_iter(["name"])
            if process.info["name"] == "postgres" and processes.works_in(process, self.data)
        ]
        processes.end(backends, signal.SIGQUIT, patience=5)
        (self.data / "postmaster.pid").unlink(missing_ok=True)
        for stale in self.sockets.glob(".s.PGSQL.*"):
            stale.unlink()

    def _await_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while self._status() != "ready":
            starting = self.postmaster() or (self._child and self._child.poll() is None)
            if not starting or time.monotonic() > deadline:
                raise Refusal("The database did not start:\n{log}", log=self.log.last_words())
            time.sleep(0.02)

    def _stop(self) -> None:
        # Just after its start, our own child has not yet written the pid file.
        just_started = self._child and self._child.poll() is None and psutil.Process(self._child.pid)
        if postmaster := self.postmaster() or just_started:
            processes.end([postmaster], signal.SIGINT, patience=STOP_SECONDS)  # PostgreSQL's "fast" shutdown
        if self._child:
            self._child.poll()
        if self.sockets != self.folder:
            with suppress(OSError):
                self.sockets.rmdir()


def _unicode_locale() -> str:
    """A locale in which a search that ignores case does so beyond ASCII."""
    current = locale.setlocale(locale.LC_CTYPE)
    try:
        for name in ("C.UTF-8", "en_US.UTF-8"):
            with suppress(locale.Error):
                locale.setlocale(locale.LC_CTYPE, name)
                return name
        return "C"
    finally:
        locale.setlocale(locale.LC_CTYPE, current)
