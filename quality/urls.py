from django.contrib.auth.decorators import login_required
from django.urls import path

from quality import api
from quality.views import annotators, dashboard, downloads

urlpatterns = [
    path("tasks/<int:task_id>/agreement/", dashboard.dashboard, name="agreement"),
    path("tasks/<int:task_id>/agreement/items/", dashboard.items_behind, name="agreement-items"),
    path("tasks/<int:task_id>/dashboard.html", login_required(downloads.report), name="dashboard-report"),
    path("tasks/<int:task_id>/dashboard.csv", login_required(downloads.dashboard_csv), name="dashboard-csv"),
    path("tasks/<int:task_id>/dashboard.xlsx", downloads.dashboard_workbook, name="dashboard-xlsx"),
    path("tasks/<int:task_id>/annotators/", annotators.annotator_list, name="annotators"),
    path("tasks/<int:task_id>/annotators.csv", login_required(downloads.annotators_csv), name="annotators-csv"),
    path("tasks/<int:task_id>/annotators.xlsx", downloads.annotators_workbook, name="annotators-xlsx"),
    path("tasks/<int:task_id>/annotators/<int:member_id>/", annotators.annotator_page, name="annotator"),
    path("api/v1/tasks/<int:task_id>/dashboard/", api.Dashboard.as_view()),
    path("api/v1/tasks/<int:task_id>/dashboard/items/", api.DashboardItems.as_view()),
    path("api/v1/tasks/<int:task_id>/dashboard.csv", api.DashboardTable.as_view()),
    path("api/v1/tasks/<int:task_id>/dashboard.html", api.DashboardReport.as_view()),
    path("api/v1/tasks/<int:task_id>/annotators/", api.Annotators.as_view()),
    path("api/v1/tasks/<int:task_id>/annotators.csv", api.AnnotatorTable.as_view()),
    path("api/v1/tasks/<int:task_id>/annotators/<int:member_id>/", api.Annotator.as_view()),
]
