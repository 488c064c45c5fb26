from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotation.access import led_task
from annotation.cards import readings_of
from annotation.flags import flags_of, resolve_flag
from annotation.views.shortcuts import task_page
from projects.views.shortcuts import page_of


@login_required
def flag_list(request: HttpRequest, task_id: int) -> HttpResponse:
    _, task = led_task(request, task_id)
    page = page_of(request, flags_of(task))
    rows = list(zip(page, readings_of(task, [flag.assignment.item for flag in page]), strict=True))
    return task_page(request, "annotation/flags.html", task, page=page, rows=rows)


@login_required
@require_POST
def resolve(request: HttpRequest, task_id: int, flag_id: int) -> HttpResponse:
    lead, task = led_task(request, task_id)
    resolve_flag(lead, get_object_or_404(flags_of(task), pk=flag_id))
    return redirect("flags", task_id)
