"""The lead's pages."""

from copy import copy

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.access import led_task
from annotation.views.downloads import csv_response
from annotation.views.shortcuts import task_page
from crowd import erasure, links, studies
from crowd.enrolment import obstacle_to_entry
from crowd.forms import StudyForm
from crowd.models import Participant
from crowd.work_report import report_rows, work_report
from projects.access import led_member
from projects.forms import refusals_on
from projects.links import is_local
from projects.tables.writing import xlsx_bytes
from projects.views.shortcuts import attachment, id_in, page_of, posted


@login_required
@never_cache
def study_page(request: HttpRequest, task_id: int) -> HttpResponse:
    lead, task = led_task(request, task_id)
    study = studies.study_of(task)
    form = StudyForm(posted(request), instance=copy(study))
    if form.is_valid():
        with refusals_on(form):
            studies.set_up_study(lead, task, **form.cleaned_data)
            messages.success(request, _("The study is saved."))
            return redirect("study", task_id)
    if study.pk is None:
        return task_page(request, "crowd/study.html", task, form=form)
    obstacle, plain_link = obstacle_to_entry(study), links.plain_link(request, study)
    return task_page(
        request,
        "crowd/study.html",
        task,
        form=form,
        study=study,
        obstacle=obstacle and obstacle.render(_),
        plain_link=plain_link,
        prolific_link=links.prolific_link(request, study),
        is_local=is_local(plain_link),
    )


@login_required
@never_cache
def work_page(request: HttpRequest, task_id: int) -> HttpResponse:
    task = led_task(request, task_id)[1]
    page = page_of(request, work_report(task))
    return task_page(request, "crowd/work.html", task, page=page, section="study")


@login_required
@never_cache
def consent_record(request: HttpRequest, task_id: int, member_id: int) -> HttpResponse:
    task = led_task(request, task_id)[1]
    participant = get_object_or_404(Participant, study__task=task, member=member_id)
    return task_page(request, "crowd/consent_record.html", task, participant=participant, section="study")


def work_csv(request: HttpRequest, task_id: int) -> HttpResponseBase:
    task = led_task(request, task_id)[1]
    return csv_response(report_rows(task), "work.csv")


@login_required
def work_workbook(request: HttpRequest, task_id: int) -> HttpResponseBase:
    task = led_task(request, task_id)[1]
    return attachment(xlsx_bytes({"work": report_rows(task)}), "work.xlsx")


@login_required
@require_POST
def erase_member(request: HttpRequest, project_id: int, member_id: int) -> HttpResponse:
    lead, member = led_member(request, project_id, member_id)
    erasure.erase(lead, member)
    messages.success(request, _("This person is now “{name}”. Their judgments are kept.").format(name=member.name))
    task_id = id_in(request.POST.get("task", ""))
    return redirect("work", task_id) if task_id else redirect("people", project_id)
