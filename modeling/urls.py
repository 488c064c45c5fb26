from django.urls import path

from modeling import api, views

urlpatterns = [
    path("tasks/<int:task_id>/rounds/", views.round_list, name="rounds"),
    path("runs/<int:run_id>/model/", views.model_archive, name="model-archive"),
    path("api/v1/tasks/<int:task_id>/rounds/", api.Rounds.as_view()),
]
