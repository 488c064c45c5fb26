from projects.errors import gettext_noop
from projects.jobs.kinds import JobKind, register

DEMO = register(JobKind("demo", gettext_noop("Demo projects"), "bsee.demo.building.run_demo", "site/demo_result.html"))
