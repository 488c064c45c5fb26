"""./run in a miniature checkout, which has no dependencies and so needs no package index."""

import json
import os
import shutil
import subprocess

import pytest

from bsee.home import ROOT

PYPROJECT = """
[project]
name = "miniature"
version = "1"
dependencies = []
optional-dependencies = { test = [] }

[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
"""
BACKEND = """
import zipfile

def build_editable(folder, *_, **__):
    name = "miniature-1-py3-none-any.whl"
    with zipfile.ZipFile(f"{folder}/{name}", "w") as wheel:
        wheel.writestr("miniature-1.dist-info/METADATA", "Metadata-Version: 2.1\\nName: miniature\\nVersion: 1\\n")
        wheel.writestr("miniature-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n")
        wheel.writestr("miniature-1.dist-info/RECORD", "")
    return name
"""
MANAGE = "import json, os, sys; print(json.dumps({'arguments': sys.argv[1:], 'cwd': os.getcwd(), 'venv': sys.prefix}))"


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run") / "my checkout"
    shutil.copytree(ROOT / "tools", folder / "tools")
    shutil.copy(ROOT / "run", folder)
    files = {"pyproject.toml": PYPROJECT, "backend.py": BACKEND, "manage.py": MANAGE, "constraints.txt": ""}
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def run(script, *arguments, cwd=None):
    environment = os.environ | {"PIP_NO_INDEX": "1"}
    return subprocess.run([script, *arguments], cwd=cwd, env=environment, capture_output=True, text=True)


def test_it_works_through_a_link_from_any_folder_and_prints_only_the_commands_output(checkout, tmp_path):
    (tmp_path / "bsee").symlink_to(checkout / "run")
    assert json.loads(run("./bsee", "token", "Ada L", cwd=tmp_path).stdout) == {
        "arguments": ["token", "Ada L"],
        "cwd": str(tmp_path),
        "venv": str(checkout / ".venv"),
    }


@pytest.mark.parametrize(
    ("given", "passed_on"),
    [([], ["serve"]), (["--port", "9000"], ["serve", "--port", "9000"]), (["--help"], ["--help"])],
)
def test_without_a_command_it_serves(checkout, given, passed_on):
    assert json.loads(run(checkout / "run", *given).stdout)["arguments"] == passed_on


def test_it_installs_only_when_the_dependencies_have_changed(checkout):
    run(checkout / "run")
    assert run(checkout / "run").stderr == ""
    (checkout / "constraints.txt").write_text("click==8.2.0\n")
    assert "Installing" in run(checkout / "run").stderr


def test_a_failed_installation_is_tried_again(checkout):
    (checkout / "constraints.txt").write_text("not a requirement\n")
    try:
        for _ in range(2):
            result = run(checkout / "run")
            assert (result.returncode, result.stdout) == (1, "")
            assert "The installation failed" in result.stderr
    finally:
        (checkout / "constraints.txt").write_text("")
