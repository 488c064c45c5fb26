from projects.errors import gettext_noop
from projects.jobs.checks import register_check
from projects.jobs.kinds import JobKind, register


def _job(key: str, title: str, handler: str, template: str, page: str) -> JobKind:
    return register(JobKind(key, title, f"datasets.{handler}", f"datasets/jobs/{template}.html", page))


RELEASE = _job("release", gettext_noop("Release"), "releases.run_release", "released", "releases")
RELEASE_CHECK = _job("release_check", gettext_noop("Release check"), "releases.run_check", "checked", "releases")
COMPARISON = _job("release_comparison", gettext_noop("Comparison"), "releases.run_comparison", "compared", "releases")
PLAN = _job("split_plan", gettext_noop("Planned split"), "plans.run_plan", "planned", "split-plan")
CUE_AUDIT = _job("cue_audit", gettext_noop("Cue audit"), "cue_audits.run_cue_audit", "audited", "cues")

register_check("datasets.plans.start_due_jobs")
