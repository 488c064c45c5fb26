from django.contrib.auth.decorators import login_required
from django.db.models.fields.files import FieldFile
from django.http import FileResponse, Http404, HttpRequest, HttpResponse

from annotation.kinds import FIELD_NAMES
from annotation.views.shortcuts import task_page
from modeling.access import led_run
from modeling.learners import learner_of
from modeling.views.charts import loss_chart, score_curves
from modeling.views.wording import metric_names, split_table, variant_name


@login_required
def run_page(request: HttpRequest, run_id: int) -> HttpResponse:
    _, task, run = led_run(request, run_id)
    learner = learner_of(task)
    name = variant_name(learner, run.variant)
    context = {"section": "experiments" if run.experiment_id else "rounds", "loss": loss_chart([(name, run)])}
    results = run.archive and {
        "table": split_table(learner, run.metrics, run.analysis["intervals"]),
        "curves": score_curves([(name, run)]),
        "names": metric_names(learner),
        "group_heading": learner.grouped_by[1],
        "groups": [(group, [group[key] for key in learner.metrics]) for group in run.analysis["groups"]],
        "field_names": [FIELD_NAMES[field] for field in task.spec.fields],
        "mistakes": [
            ([row[field] for field in task.spec.fields], learner.label_name(task, row["label"]), row["score"])
            for row in run.analysis["mistakes"]
        ],
    }
    return task_page(request, "modeling/run.html", task, run=run, name=name, **context, **(results or {}))


def model_archive(request: HttpRequest, run_id: int) -> FileResponse:
    _, _, run = led_run(request, run_id)
    return download(run.archive, f"model-{run.pk}.zip")


def run_predictions(request: HttpRequest, run_id: int) -> FileResponse:
    _, _, run = led_run(request, run_id)
    return download(run.predictions, f"predictions-{run.pk}.jsonl")


def download(file: FieldFile, name: str) -> FileResponse:
    if not file:
        raise Http404
    return FileResponse(file.open("rb"), as_attachment=True, filename=name)
