from django.contrib.auth.decorators import login_required
from django.urls import path

from annotation.api import desk as desk_api
from annotation.api import review as review_api
from annotation.api import tasks as api
from annotation.views import (
    attributes,
    desk,
    downloads,
    item,
    items,
    own_questions,
    qualification,
    results,
    review,
    settings,
)

urlpatterns = [
    path("tasks/<int:task_id>/desk/", desk.desk, name="desk"),
    path("tasks/<int:task_id>/report/", desk.report, name="report"),
    path("tasks/<int:task_id>/items/", items.item_list, name="items"),
    path("tasks/<int:task_id>/items/<int:item_id>/", item.item_page, name="item"),
    path("tasks/<int:task_id>/import-judgments/", items.import_judgments, name="import-judgments"),
    path("tasks/<int:task_id>/questions/", own_questions.questions_page, name="questions"),
    path("tasks/<int:task_id>/qualification/", qualification.qualification_page, name="qualification"),
    path("tasks/<int:task_id>/qualification/<int:seat_id>/admit/", qualification.admit, name="admit"),
    path("tasks/<int:task_id>/judgments.csv", login_required(downloads.judgments_csv), name="judgments-csv"),
    path("tasks/<int:task_id>/results.csv", login_required(downloads.results_csv), name="results-csv"),
    path("tasks/<int:task_id>/workbook.xlsx", downloads.task_workbook, name="workbook"),
    path("tasks/<int:task_id>/results/", results.results_page, name="results"),
    path("tasks/<int:task_id>/attributes/", attributes.attribute_list, name="attributes"),
    path("tasks/<int:task_id>/review/", review.review_page, name="flags"),
    path("tasks/<int:task_id>/settings/", settings.task_settings, name="task-settings"),
    path("projects/<int:project_id>/predicates/", settings.predicate_list, name="predicates"),
    path("jobs/<int:job_id>/confirm/", items.confirm_import, name="confirm-import"),
    path("api/v1/assignments/<int:assignment_id>/", desk_api.AssignmentDetail.as_view()),
    path("api/v1/tasks/", api.Tasks.as_view()),
    path("api/v1/tasks/<int:task_id>/", api.TaskDetail.as_view()),
    path("api/v1/tasks/<int:task_id>/claim/", desk_api.Claim.as_view()),
    path("api/v1/tasks/<int:task_id>/qualification/", desk_api.Qualification.as_view()),
    path("api/v1/tasks/<int:task_id>/imports/", api.Imports.as_view()),
    path("api/v1/tasks/<int:task_id>/gold/", api.GoldImports.as_view()),
    path("api/v1/tasks/<int:task_id>/judgments/", api.JudgmentImports.as_view()),
    path("api/v1/tasks/<int:task_id>/items/", api.Items.as_view()),
    path("api/v1/tasks/<int:task_id>/agreement/", api.Agreement.as_view()),
    path("api/v1/tasks/<int:task_id>/judgments.csv", api.Judgments.as_view()),
    path("api/v1/tasks/<int:task_id>/results.csv", api.Results.as_view()),
    path("api/v1/tasks/<int:task_id>/flags/", review_api.Flags.as_view()),
    path("api/v1/tasks/<int:task_id>/review/", review_api.Queue.as_view()),
    path("api/v1/tasks/<int:task_id>/decisions/", review_api.Decisions.as_view()),
    path("api/v1/tasks/<int:task_id>/retirements/", review_api.Retirements.as_view()),
    path("api/v1/tasks/<int:task_id>/edits/", review_api.Edits.as_view()),
    path("api/v1/tasks/<int:task_id>/sets/", api.Sets.as_view()),
    path("api/v1/projects/<int:project_id>/template/", api.Template.as_view()),
]
