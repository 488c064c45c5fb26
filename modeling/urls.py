from django.contrib.auth.decorators import login_required
from django.urls import path

from modeling.api import experiments as experiments_api
from modeling.api import rounds as rounds_api
from modeling.views import experiments, rounds, runs

urlpatterns = [
    path("tasks/<int:task_id>/rounds/", rounds.round_list, name="rounds"),
    path("tasks/<int:task_id>/experiments/", experiments.experiment_list, name="experiments"),
    path("experiments/<int:experiment_id>/", experiments.experiment_page, name="experiment"),
    path("runs/<int:run_id>/", runs.run_page, name="run"),
    path("runs/<int:run_id>/model/", login_required(runs.model_archive), name="model-archive"),
    path("runs/<int:run_id>/predictions/", login_required(runs.run_predictions), name="run-predictions"),
    path("api/v1/tasks/<int:task_id>/rounds/", rounds_api.Rounds.as_view()),
    path("api/v1/tasks/<int:task_id>/rounds/schedule/", rounds_api.Schedule.as_view()),
    path("api/v1/tasks/<int:task_id>/experiments/", experiments_api.Experiments.as_view()),
    path("api/v1/experiments/<int:experiment_id>/", experiments_api.ExperimentDetail.as_view()),
    path("api/v1/runs/<int:run_id>/", experiments_api.RunDetail.as_view()),
    path("api/v1/runs/<int:run_id>/model/", experiments_api.RunModel.as_view()),
    path("api/v1/runs/<int:run_id>/predictions/", experiments_api.RunPredictions.as_view()),
]
