from copy import copy

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from annotation import predicates, tasks
from annotation.access import led_task
from annotation.forms import NewPredicateForm, PredicateForm, SettingsForm, WordingForm
from annotation.kinds import SALIENCE
from annotation.views.shortcuts import task_page
from annotation.wording import reword
from projects.access import lead_of
from projects.forms import refusals_on
from projects.views.shortcuts import page_of, posted


@login_required
def task_settings(request: HttpRequest, task_id: int) -> HttpResponse:
    lead, task = led_task(request, task_id)
    settings = SettingsForm(posted(request, "settings"), instance=copy(task))
    if settings.is_valid():
        with refusals_on(settings):
            tasks.change_settings(lead, task, **settings.cleaned_data)
            messages.success(request, _("The settings are saved."))
            return redirect("task-settings", task_id)
    wording = WordingForm(task, posted(request, "wording"))
    if wording.is_valid():
        reword(lead, task, wording.wording("instructions"), wording.questions())
        messages.success(request, _("The wording is saved. Earlier answers keep their meaning."))
        return redirect("task-settings", task_id)
    return task_page(request, "annotation/settings.html", task, settings=settings, wording=wording)


@login_required
def predicate_list(request: HttpRequest, project_id: int) -> HttpResponse:
    lead = lead_of(request, project_id)
    new = NewPredicateForm(posted(request, "add"))
    if new.is_valid():
        predicates.name_predicate(lead, new.cleaned_data["name"])
        return redirect("predicates", project_id)
    page = page_of(request, lead.project.predicates.order_by("folded_name"))
    rows = []
    for predicate in page:
        form = PredicateForm(posted(request, str(predicate.pk)), instance=copy(predicate), prefix=str(predicate.pk))
        if form.is_valid():
            with refusals_on(form):
                predicates.rephrase(lead, copy(predicate), **form.cleaned_data)
                messages.success(request, _("The sentence is saved."))
                return redirect(request.get_full_path())
        rows.append((predicate, form, SALIENCE.read(predicate.example, predicate.phrasing)))
    return render(
        request, "annotation/predicates.html", {"project": lead.project, "page": page, "rows": rows, "new": new}
    )
