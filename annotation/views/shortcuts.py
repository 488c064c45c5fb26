from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.models import Task


def task_page(request: HttpRequest, template: str, task: Task, **context: Any) -> HttpResponse:
    return render(request, template, {"task": task, "project": task.project, **context})
