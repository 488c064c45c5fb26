import os
import subprocess
import sys
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

from bsee.home import ROOT


@pytest.fixture(scope="module")
def site_packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site-packages")
    return folder / "site-packages"


def test_only_bsee_goes_to_the_top_of_site_packages(site_packages):
    assert [path.name for path in site_packages.iterdir() if path.suffix != ".dist-info"] == ["bsee"]


def test_the_installed_site_finds_its_own_files_beside_hugging_faces_datasets(site_packages, tmp_path):
    (tmp_path / "datasets.py").write_text("raise SystemExit('the other datasets was imported')")
    script = """
import bsee.wsgi, bsee.urls, datasets
from django.conf import settings
from django.contrib.staticfiles import finders
from django.template.loader import get_template
print(datasets.__file__)
print(get_template(settings.AXES_LOCKOUT_TEMPLATE).origin.name)
print(next(storage.path(name) for name, storage in finders.FileSystemFinder().list([])))
"""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(site_packages)])}
    command = [sys.executable, "-c", script]
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    found = result.stdout.splitlines()
    assert [path.startswith(str(site_packages / "bsee/bundled")) for path in found] == [True] * 3, result.stderr
