import pandas as pd
from django.core.files.base import ContentFile

from annotation.models import Task
from modeling.experiments import start_experiment
from modeling.learners.salience import LEARNER
from modeling.models import Output
from modeling.runs import analysis_of, measure
from modeling.trials import start_trial
from projects.models import Job, Membership


def route_ids(site, ids, hostile):
    """A finished run, whose test rows are hostile."""
    lead = Membership.objects.get(project=site.project, user=site.ada.user)
    experiment = start_experiment(lead, Task.objects.get(pk=ids["task_id"]), models=["quick"])
    fields = dict.fromkeys(["subject", "predicate", "object"], hostile)
    rows = pd.DataFrame({**fields, "label": [0, 1], "predicted": [1, 1], "score": [0.6, 0.9]})
    run = experiment.runs.get()
    run.metrics, run.analysis = dict.fromkeys(["dev", "test"], measure(LEARNER, rows)), analysis_of(LEARNER, rows)
    run.settings = {"encoder": hostile}
    for file in (run.archive, run.predictions):
        file.save("models/file", ContentFile(b""))
    Job.objects.filter(pk=experiment.job_id).update(state="done", result={"experiment": experiment.pk})
    output = Output.objects.create(task=run.task, job=experiment.job, data=run.archive, workbook=run.archive)
    trial = start_trial(lead, run.task, fields)
    Job.objects.filter(pk=trial.job_id).update(state="cancelled")
    return {"experiment_id": experiment.pk, "run_id": run.pk, "output_id": output.pk, "trial_id": trial.pk}
