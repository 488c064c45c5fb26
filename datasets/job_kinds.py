from projects.errors import gettext_noop
from projects.jobs.kinds import JobKind, register

RELEASE = register(
    JobKind("release", gettext_noop("Release"), "datasets.releases.run_release", "datasets/released.html", "releases")
)
