from django.db import transaction
from django.utils.translation import gettext

from bsee.job_kinds import DEMO
from projects.jobs.queueing import start_job
from projects.members import create_project
from projects.models import Job, User


@transaction.atomic
def start_demo(user: User) -> Job:
    plausibility = create_project(user, gettext("Demo: physical plausibility"), is_demo=True)
    salience = create_project(user, gettext("Demo: salience"), is_demo=True)
    return start_job(salience, DEMO, {"plausibility_lead": plausibility.pk})
