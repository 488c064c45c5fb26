from django.contrib import admin
from django.urls import include, path
from django.views.i18n import set_language
from drf_spectacular.views import SpectacularAPIView

from bsee import views
from bsee.api_reference import api_reference

urlpatterns = [
    path("", include("annotation.urls")),
    path("", include("projects.urls")),
    path("", include("crowd.urls")),
    path("", include("quality.urls")),
    path("", include("datasets.urls")),
    path("", include("candidates.urls")),
    path("", include("modeling.urls")),
    path("", include("adversarial.urls")),
    path("", views.home, name="home"),
    path("projects/<int:project_id>/", views.project_page, name="project"),
    path("tasks/<int:task_id>/", views.task_overview, name="task"),
    path("language/", set_language, name="set_language"),
    path("healthz", views.healthz),
    path("api/v1/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("api/v1/docs/", api_reference, name="api-docs"),
    path("admin/", admin.site.urls),
]

handler404 = "projects.views.errors.not_found"
