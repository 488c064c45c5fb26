import gc
import os
import random
import shutil
from pathlib import Path

import psycopg
import pytest
from django.conf import settings as django_settings
from hypothesis import settings

from bsee import home
from bsee.embedded.postgres import Cluster

pytest_plugins = ["tests.fixtures"]

settings.register_profile("repeatable", derandomize=True, database=None, deadline=None)
settings.load_profile("repeatable")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """In a parallel run a file's tests stay together, and so do all that share the browser tests' server."""
    for item in items:
        folder = item.path.parent.name
        item.add_marker(pytest.mark.xdist_group(folder if folder == "browser" else f"{folder}.{item.path.stem}"))


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings):
    """pytest-django asks for this just before it creates the test database, so only then does PostgreSQL start."""
    with Cluster().in_use():
        # This cluster is never killed, and waiting for the disk is much of its time. Real servers have their own.
        with psycopg.connect(home.database_url(), autocommit=True) as database:
            database.execute("ALTER SYSTEM SET fsync = off")
            database.execute("SELECT pg_reload_conf()")
        yield


@pytest.fixture(scope="session", autouse=True)
def quick_clients():
    """Every test client would scan all static files, and the collector would keep walking through the libraries."""
    django_settings.WHITENOISE_AUTOREFRESH = True
    gc.freeze()


@pytest.fixture(autouse=True)
def repeatable_chance():
    """Such as where the hidden checks fall."""
    random.seed(0)


@pytest.fixture(scope="session")
def shared_data():
    folder = os.environ.get("BSEE_SHARED_DATA")
    if not folder:
        pytest.skip("set BSEE_SHARED_DATA to the folder with the reference data")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def chromium_path():
    """For Playwright's `executable_path`. `./run test` finds or installs a Chromium, and names it in BSEE_CHROMIUM."""
    path = shutil.which(os.environ.get("BSEE_CHROMIUM") or "chromium")
    if not path:
        pytest.skip("install Chromium, or name it in BSEE_CHROMIUM")
    return path
