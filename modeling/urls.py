from django.contrib.auth.decorators import login_required
from django.urls import path

from modeling.api import applications as applications_api
from modeling.api import experiments as experiments_api
from modeling.api import knowledge as knowledge_api
from modeling.api import rounds as rounds_api
from modeling.views import applications, experiments, knowledge, rounds, runs, trials

output_file = login_required(applications.output_file)

urlpatterns = [
    path("tasks/<int:task_id>/rounds/", rounds.round_list, name="rounds"),
    path("tasks/<int:task_id>/experiments/", experiments.experiment_list, name="experiments"),
    path("experiments/<int:experiment_id>/", experiments.experiment_page, name="experiment"),
    path("runs/<int:run_id>/", runs.run_page, name="run"),
    path("runs/<int:run_id>/model/", login_required(runs.model_archive), name="model-archive"),
    path("runs/<int:run_id>/predictions/", login_required(runs.run_predictions), name="run-predictions"),
    path("tasks/<int:task_id>/trials/", trials.trial_page, name="trials"),
    path("tasks/<int:task_id>/applications/", applications.application_page, name="applications"),
    path("outputs/<int:output_id>.jsonl", output_file, {"suffix": "jsonl"}, name="output-data"),
    path("outputs/<int:output_id>.xlsx", output_file, {"suffix": "xlsx"}, name="output-workbook"),
    path("tasks/<int:task_id>/world-knowledge/", knowledge.knowledge_page, name="world-knowledge"),
    path("tasks/<int:task_id>/error-analysis/", knowledge.errors_page, name="error-analysis"),
    path("api/v1/tasks/<int:task_id>/predicted-bins/", knowledge_api.PredictedBinList.as_view()),
    path("api/v1/tasks/<int:task_id>/error-analyses/", knowledge_api.ErrorAnalyses.as_view()),
    path("api/v1/tasks/<int:task_id>/scores/", applications_api.Scores.as_view()),
    path("api/v1/tasks/<int:task_id>/tags/", applications_api.Tags.as_view()),
    path("api/v1/tasks/<int:task_id>/clicks/", applications_api.Clicks.as_view()),
    path("api/v1/tasks/<int:task_id>/preference/", applications_api.Preference.as_view()),
    path("api/v1/outputs/<int:output_id>/", applications_api.OutputFile.as_view()),
    path("api/v1/tasks/<int:task_id>/trials/", applications_api.Trials.as_view()),
    path("api/v1/trials/<int:trial_id>/", applications_api.TrialDetail.as_view()),
    path("api/v1/tasks/<int:task_id>/rounds/", rounds_api.Rounds.as_view()),
    path("api/v1/tasks/<int:task_id>/rounds/schedule/", rounds_api.Schedule.as_view()),
    path("api/v1/tasks/<int:task_id>/experiments/", experiments_api.Experiments.as_view()),
    path("api/v1/experiments/<int:experiment_id>/", experiments_api.ExperimentDetail.as_view()),
    path("api/v1/runs/<int:run_id>/", experiments_api.RunDetail.as_view()),
    path("api/v1/runs/<int:run_id>/model/", experiments_api.RunModel.as_view()),
    path("api/v1/runs/<int:run_id>/predictions/", experiments_api.RunPredictions.as_view()),
]
