from django.contrib.auth.decorators import login_required
from django.urls import path

from datasets.api.cues import CueAudits
from datasets.api.plans import Plan
from datasets.api.releases import Archive, Checks, Comparisons, OneRelease, Releases
from datasets.views import cues, plans, releases

urlpatterns = [
    path("tasks/<int:task_id>/releases/", releases.release_list, name="releases"),
    path("tasks/<int:task_id>/split-plan/", plans.split_plan, name="split-plan"),
    path("tasks/<int:task_id>/cues/", cues.cue_audit, name="cues"),
    path("releases/<int:release_id>/", releases.release_detail, name="release"),
    path("releases/<int:release_id>/archive/", login_required(releases.release_archive), name="release-archive"),
    path("api/v1/tasks/<int:task_id>/releases/", Releases.as_view()),
    path("api/v1/tasks/<int:task_id>/release-checks/", Checks.as_view()),
    path("api/v1/tasks/<int:task_id>/split-plan/", Plan.as_view()),
    path("api/v1/tasks/<int:task_id>/cue-audits/", CueAudits.as_view()),
    path("api/v1/releases/<int:release_id>/", OneRelease.as_view()),
    path("api/v1/releases/<int:release_id>/comparisons/", Comparisons.as_view()),
    path("api/v1/releases/<int:release_id>/archive/", Archive.as_view()),
]
