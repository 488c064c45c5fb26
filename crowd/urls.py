from django.contrib.auth.decorators import login_required
from django.urls import path
from django.views.generic import TemplateView

from crowd import api
from crowd.views import entry, leads, leaving

urlpatterns = [
    path("study/<slug:slug>/", entry.entry, name="study-entry"),
    path("study/<slug:slug>/decline/", entry.decline, name="study-decline"),
    path("tasks/<int:task_id>/finish/", leaving.finish, name="study-finish"),
    path("account/withdraw/", leaving.withdraw, name="study-withdraw"),
    path("withdrawn/", TemplateView.as_view(template_name="crowd/withdrawn.html"), name="study-withdrawn"),
    path("tasks/<int:task_id>/study/", leads.study_page, name="study"),
    path("tasks/<int:task_id>/work/", leads.work_page, name="work"),
    path("tasks/<int:task_id>/work/<int:member_id>/consent/", leads.consent_record, name="consent-record"),
    path("tasks/<int:task_id>/work.csv", login_required(leads.work_csv), name="work-csv"),
    path("tasks/<int:task_id>/work.xlsx", leads.work_workbook, name="work-xlsx"),
    path("projects/<int:project_id>/people/<int:member_id>/erase/", leads.erase_member, name="erase-member"),
    path("api/v1/tasks/<int:task_id>/study/", api.StudyDetail.as_view()),
    path("api/v1/tasks/<int:task_id>/work/", api.WorkReport.as_view()),
    path("api/v1/tasks/<int:task_id>/work.csv", api.WorkReportFile.as_view()),
    path("api/v1/projects/<int:project_id>/members/<int:member_id>/erase/", api.MemberErasure.as_view()),
]
