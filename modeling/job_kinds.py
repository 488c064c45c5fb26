from projects.errors import gettext_noop
from projects.jobs.kinds import JobKind, register

ROUND = register(
    JobKind(
        "round",
        gettext_noop("Round"),
        "modeling.round_job.run_round",
        "modeling/round_result.html",
        "rounds",
        queue="gpu",
    )
)
