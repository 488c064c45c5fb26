from projects.errors import gettext_noop
from projects.jobs.checks import register_check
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
EXPERIMENT = register(
    JobKind(
        "experiment",
        gettext_noop("Experiment"),
        "modeling.experiment_job.run_experiment",
        "modeling/experiment_result.html",
        "experiments",
        queue="gpu",
        before_retry="modeling.experiments.forget_failures",
    )
)

register_check("modeling.round_schedules.start_due_rounds")
