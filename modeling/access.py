from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from annotation.access import led_task
from annotation.models import Task
from modeling.models import Experiment, Run
from projects.models import Membership


def led_experiment(request: HttpRequest, experiment_id: int) -> tuple[Membership, Task, Experiment]:
    experiment = get_object_or_404(Experiment.objects.select_related("job", "release"), pk=experiment_id)
    return *led_task(request, experiment.task_id), experiment


def led_run(request: HttpRequest, run_id: int) -> tuple[Membership, Task, Run]:
    run = get_object_or_404(Run, pk=run_id)
    return *led_task(request, run.task_id), run
