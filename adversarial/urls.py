from django.urls import path

from adversarial import api, views

API = "api/v1/tasks/<int:task_id>/adversarial"

urlpatterns = [
    path("tasks/<int:task_id>/adversarial/", views.adversarial_page, name="adversarial"),
    path(f"{API}/proposals/", api.Proposals.as_view()),
    path(f"{API}/examples/", api.Examples.as_view()),
    path(f"{API}/audits/", api.Audits.as_view()),
]
