from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse

from annotation.models import Task
from annotation.views.shortcuts import task_page
from projects.jobs.presence import has_worker
from quality.findings import Findings, findings_of, is_current
from quality.models import Snapshot


def findings_page(
    request: HttpRequest, template: str, task: Task, section: str, context_of: Callable[[Findings], dict[str, Any]]
) -> HttpResponse:
    """The page, with how fresh it is, or else its waiting state."""
    findings = findings_of(task)
    is_stale = findings is None or not is_current(task, findings)
    state = {"section": section, "is_stale": is_stale, "lacks_worker": is_stale and not has_worker("default")}
    if findings is None:
        return task_page(request, "quality/waiting.html", task, **state)
    stored_at = findings.as_of if isinstance(findings, Snapshot) else None
    return task_page(request, template, task, stored_at=stored_at, **state, **context_of(findings))
