"""Gives each test run a home of its own. Loaded with `-p`, since pytest-django reads the settings before conftest."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("BSEE_")]:
    if name not in {"BSEE_SHARED_DATA", "BSEE_CHROMIUM", "BSEE_CONDA_CHANNEL"} and not name.startswith("BSEE_TEST_"):
        del os.environ[name]
for name in ("DATABASE_URL", "CELERY_BROKER_URL"):
    os.environ.pop(name, None)

os.environ["BSEE_HOME"] = tempfile.mkdtemp(prefix="bsee-test-")
atexit.register(shutil.rmtree, os.environ["BSEE_HOME"], ignore_errors=True)
# Each core has a test process of its own.
os.environ["OMP_NUM_THREADS"] = "1"
os.environ["DJANGO_SETTINGS_MODULE"] = "bsee.settings"
