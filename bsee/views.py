"""The pages that look across all the apps."""

from django import forms
from django.contrib.auth.decorators import login_required
from django.db import Error, connection, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from annotation.access import joined_task
from annotation.flags import flags_of
from annotation.forms import NewTaskForm
from annotation.kinds import CHOICE
from annotation.project_templates import PROJECT_TEMPLATES, apply_template
from annotation.tallies import items_left_for, tally, work_by_seat
from annotation.tasks import create_task
from annotation.views.shortcuts import task_page
from bsee.demo.starting import start_demo
from bsee.next_steps import checklist_for, most_pressing, short_team, task_groups
from projects.access import member_of, user_of
from projects.forms import described
from projects.members import create_project
from projects.views.shortcuts import posted


class ProjectForm(forms.Form):
    name = forms.CharField(label=_("Project name"), max_length=200)
    template = forms.ChoiceField(
        label=_("Template"),
        choices=lambda: [(key, described(each.name, each.summary)) for key, each in PROJECT_TEMPLATES.items()],
        initial="salience",
        widget=forms.RadioSelect,
    )


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return HttpResponse(_("The database is not answering."), status=503, content_type="text/plain")
    return HttpResponse("ok", content_type="text/plain")


@login_required
def home(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    if posted(request, "demo"):
        return redirect(start_demo(user))
    form = ProjectForm(posted(request, "create"))
    if form.is_valid():
        with transaction.atomic():
            lead = create_project(user, form.cleaned_data["name"])
            tasks = apply_template(lead, form.cleaned_data["template"])
        return redirect(tasks[0] if len(tasks) == 1 else lead.project)
    memberships = list(user.memberships.active().select_related("project").order_by("-project"))
    if memberships and not user.can_create_projects:
        return redirect(memberships[0].project)
    return render(request, "site/home.html", {"form": form, "memberships": memberships})


@login_required
def project_page(request: HttpRequest, project_id: int) -> HttpResponse:
    member = member_of(request, project_id)
    project = member.project
    if member.is_participant:
        return redirect("desk", member.allowance.task_id)
    tasks = list(project.tasks.order_by("pk"))
    if not member.is_lead:
        tasks = [task for task in tasks if task.items.exists()]
        if len(tasks) == 1:
            return redirect("desk", tasks[0].pk)
        return render(
            request,
            "site/annotator_home.html",
            {"project": project, "tasks": [(task, items_left_for(member, task)) for task in tasks], "member": member},
        )
    form = NewTaskForm(posted(request))
    if form.is_valid():
        task = create_task(member, **form.cleaned_data)
        return redirect("questions", task.pk) if task.kind == CHOICE.key else redirect(task)
    tallies = {task: tally(task) for task in tasks}
    checklists = [checklist_for(group, tallies) for group in task_groups(tasks)]
    context = {
        "project": project,
        "form": form,
        "tasks": [(task, tallies[task], each) for each in checklists for task in each.tasks],
        "checklist": most_pressing(checklists, tallies),
        "has_several": len(checklists) > 1,
        "jobs": project.jobs.needing_attention(),
    }
    return render(request, "site/project.html", context)


@login_required
def task_overview(request: HttpRequest, task_id: int) -> HttpResponse:
    member, task = joined_task(request, task_id)
    if not member.is_lead:
        return redirect("desk", task_id)
    group = next(group for group in task_groups(list(task.project.tasks.order_by("pk"))) if task in group)
    tallies = {each: tally(each) for each in group}
    return task_page(
        request,
        "site/task.html",
        task,
        tally=tallies[task],
        checklist=checklist_for(group, tallies),
        open_flags=flags_of(task).filter(is_resolved=False).count(),
        people=work_by_seat(task),
        short_team=short_team(task) if tallies[task].remaining else None,
        jobs=task.project.jobs.needing_attention().filter(params__task=task.pk),
    )
