from tests.releases.helpers import quick_releases  # noqa: F401
