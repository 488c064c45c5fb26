from candidates.job_kinds import READING_KEY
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
TRIALS = register(
    JobKind(
        "trials",
        gettext_noop("Trying a model"),
        "modeling.trial_job.answer_trials",
        "modeling/trials_result.html",
        "trials",
        loads_a_model=True,
    )
)
PROPAGATION = register(
    JobKind(
        "propagation",
        gettext_noop("Predicting bins"),
        "modeling.knowledge.jobs.run_propagation",
        "modeling/knowledge/propagation_result.html",
        "world-knowledge",
        queue="gpu",
    )
)
ERROR_ANALYSIS = register(
    JobKind(
        "error-analysis",
        gettext_noop("Error analysis"),
        "modeling.knowledge.jobs.run_error_analysis",
        "modeling/knowledge/analysis_result.html",
        "error-analysis",
        queue="gpu",
    )
)

READING = register(
    JobKind(
        READING_KEY,
        gettext_noop("Reading the text"),
        "modeling.triple_proposals.run_reading",
        "candidates/results/read.html",
        "mining",
        queue="gpu",
    )
)


def _application(key: str, title: str, handler: str) -> JobKind:
    path, template = f"modeling.application_jobs.{handler}", f"modeling/{key}_result.html"
    return register(JobKind(key, title, path, template, "applications", queue="gpu"))


SCORE = _application("score", gettext_noop("Scoring a file"), "score_file")
TAG = _application("tag", gettext_noop("Tagging titles"), "tag_file")
CLICKS = _application("clicks", gettext_noop("Comparison with clicks"), "correlate_file")
PREFERENCE = _application("preference", gettext_noop("Comparison with rankings"), "compare_rankings")
APPLICATIONS = (SCORE, TAG, CLICKS, PREFERENCE)

register_check("modeling.round_schedules.start_due_rounds")
