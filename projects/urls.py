from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from projects.api import views as api
from projects.views import accounts, jobs, people

urlpatterns = [
    path("setup/<secret>/", accounts.setup, name="setup"),
    path("join/<secret>/", accounts.join, name="join"),
    path("sign-in/", LoginView.as_view(template_name="projects/sign_in.html"), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("account/", accounts.account, name="account"),
    path("account/tokens/<int:token_id>/revoke/", accounts.revoke_token, name="revoke-token"),
    path("projects/<int:project_id>/people/", people.people, name="people"),
    path("projects/<int:project_id>/people/<int:member_id>/", people.change_member, name="change-member"),
    path("projects/<int:project_id>/log/", people.audit_log, name="audit-log"),
    path("projects/<int:project_id>/jobs/", jobs.job_list, name="jobs"),
    path("jobs/<int:job_id>/", jobs.job_page, name="job"),
    path("api/v1/projects/", api.Projects.as_view()),
    path("api/v1/projects/<int:project_id>/", api.ProjectDetail.as_view()),
    path("api/v1/projects/<int:project_id>/members/", api.Members.as_view()),
    path("api/v1/projects/<int:project_id>/members/<int:member_id>/", api.MemberDetail.as_view()),
    path("api/v1/jobs/<int:job_id>/", api.JobDetail.as_view()),
    path("api/v1/jobs/<int:job_id>/retry/", api.JobRetry.as_view()),
    path("api/v1/jobs/<int:job_id>/cancel/", api.JobCancel.as_view()),
]
