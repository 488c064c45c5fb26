from projects.errors import gettext_noop
from projects.jobs.kinds import JobKind, register

PROPOSING = register(
    JobKind(
        "adversarial_proposals",
        gettext_noop("Adversarial examples"),
        "adversarial.proposing.run_proposing",
        "adversarial/proposed.html",
        "adversarial",
        queue="gpu",
    )
)
EFFECT = register(
    JobKind(
        "adversarial_audit",
        gettext_noop("Audit before and after"),
        "adversarial.effect.run_audit",
        "adversarial/audited.html",
        "adversarial",
    )
)
