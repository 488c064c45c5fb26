"""What `./run` does once it has found a Python: bring .venv up to date, then hand over. Standard library only."""

import fcntl
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tomllib
import venv
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
IN_PARALLEL = ("--numprocesses=logical", "--maxprocesses=4", "--dist=loadgroup", "--no-loadscope-reorder")


def main(arguments: list[str]) -> None:
    match arguments:
        case ["setup", *extras]:
            set_up(extras)
        case ["test", *options]:
            set_up(["test"])
            if chromium := find_chromium() or obtain_chromium():
                os.environ["BSEE_CHROMIUM"] = chromium
            os.chdir(ROOT)
            hand_over("-m", "pytest", *IN_PARALLEL, *options)
        case _:
            set_up([])
            first = arguments[0] if arguments else "--"
            serves = first.startswith("-") and first not in ("-h", "--help", "--version")
            hand_over(str(ROOT / "manage.py"), *(["serve"] if serves else []), *arguments)


def hand_over(*arguments: str) -> NoReturn:
    os.execv(PYTHON, [str(PYTHON), *arguments])


def set_up(extras: Sequence[str]) -> None:
    if not outdated(extras):
        return
    if not os.access(VENV if VENV.exists() else ROOT, os.W_OK):
        sys.exit(f"{VENV} has to be set up, and you cannot write there. Use a checkout of your own.")
    VENV.mkdir(exist_ok=True)
    with (VENV / "bsee.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # `./run token` may be typed while `./run` is still installing
        if stamps := outdated(extras):
            create_environment()
            install(extras)
            for path, digest in stamps.items():
                path.write_text(digest)


def outdated(extras: Sequence[str]) -> dict[Path, str]:
    """The stamp files that do not record today's dependencies, each with what it should say."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    groups = {"base": [], **project["optional-dependencies"]}
    if unknown := set(extras) - set(groups):
        sys.exit(f"No such extra: {', '.join(sorted(unknown))}. There are: {', '.join(list(groups)[1:])}.")
    common = [str(ROOT), sys.version_info[:2], project["dependencies"], (ROOT / "constraints.txt").read_text("utf-8")]
    stamps = {}
    for name in ("base", *extras):
        path = VENV / f"bsee-{name}.stamp"
        digest = hashlib.sha256(json.dumps([*common, project["version"], groups[name]]).encode()).hexdigest()
        if not (os.access(PYTHON, os.X_OK) and path.exists() and path.read_text() == digest):
            stamps[path] = digest
    return stamps


def create_environment() -> None:
    if succeeds(PYTHON, "-m", "pip", "--version"):
        return
    say(f"Making a virtual environment in {VENV}")
    if Path(sys.prefix).resolve() != VENV.resolve():
        for remains in [*VENV.glob("bin/python*"), *VENV.glob("*.stamp")]:
            remains.unlink()
        venv.create(VENV, symlinks=True)
    if succeeds(PYTHON, "-m", "ensurepip"):
        return
    # Debian and Ubuntu leave ensurepip out of Python, but any pip can put one into the new environment.
    if succeeds(Path(sys.executable).resolve(), "-m", "pip", "--python", PYTHON, "install", "pip"):
        return
    sys.exit(
        "This Python comes without pip. Add it, and run this again. On Debian or Ubuntu:\n"
        f"    sudo apt install python{sys.version_info.major}.{sys.version_info.minor}-venv"
    )


def install(extras: Sequence[str]) -> None:
    say("Installing what is missing. The first time, this takes a few minutes.")
    target = f".[{','.join(extras)}]" if extras else "."
    quiet = [] if sys.stderr.isatty() else ["--quiet"]
    pip = [str(PYTHON), "-I", "-m", "pip", "--disable-pip-version-check", "install", *quiet]
    if not shown(*pip, "--constraint", "constraints.txt", "--editable", target):
        sys.exit("The installation failed for the reason above. Running this again goes on from there.")


def find_chromium() -> str | None:
    if chosen := os.environ.get("BSEE_CHROMIUM"):
        return shutil.which(chosen) or sys.exit(f"BSEE_CHROMIUM is {chosen}, which is not a program.")
    for name in CHROMIUM_NAMES:
        if (path := shutil.which(name)) and succeeds(path, "--version"):  # Ubuntu's may be a stub that asks for snap
            return path
    script = "from playwright.sync_api import sync_playwright as p\nwith p() as w: print(w.chromium.executable_path)"
    playwrights = subprocess.run([PYTHON, "-c", script], capture_output=True, text=True).stdout.strip()
    return shutil.which(playwrights)


def obtain_chromium() -> str | None:
    say("Installing Chromium for the browser tests.")
    # Playwright's build needs system libraries that a server seldom has; the system's package brings its own.
    if os.geteuid() == 0 and shutil.which("apt-get"):
        unattended = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        shown("apt-get", "update", "-qq", env=unattended)
        shown("apt-get", "install", "-qq", "--no-install-recommends", "chromium", env=unattended)
        if path := find_chromium():
            return path
    shown(PYTHON, "-m", "playwright", "install", "--no-shell", "chromium")
    if not (path := find_chromium()):
        say("No Chromium, so the browser tests cannot run. Install it, or name yours in BSEE_CHROMIUM.")
    return path


def succeeds(*command: str | Path) -> bool:
    try:
        return subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0
    except OSError:
        return False


def shown(*command: str | Path, env: Mapping[str, str] | None = None) -> bool:
    """Run a step with all its output on standard error, which leaves standard output to the command asked for."""
    return subprocess.run(command, cwd=ROOT, env=env, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode == 0


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
