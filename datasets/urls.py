from django.contrib.auth.decorators import login_required
from django.urls import path

from datasets import api, views

urlpatterns = [
    path("tasks/<int:task_id>/releases/", views.release_list, name="releases"),
    path("releases/<int:release_id>/archive/", login_required(views.release_archive), name="release-archive"),
    path("api/v1/tasks/<int:task_id>/releases/", api.Releases.as_view()),
    path("api/v1/releases/<int:release_id>/archive/", api.Archive.as_view()),
]
