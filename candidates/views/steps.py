from collections.abc import Mapping
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from annotation.forms import UploadForm
from annotation.models import Task
from candidates.steps import MAX_ITEMS_AT_ONCE, start_step
from projects.forms import refusals_on
from projects.jobs.kinds import JOB_KINDS, JobKind
from projects.models import Job, Membership
from projects.tables.limits import MAX_BYTES, MEGABYTE
from projects.views.shortcuts import posted


class SourceForm(UploadForm):
    """An upload on a page that may have several."""

    action: str
    formats: Any

    def __init__(self, request: HttpRequest) -> None:
        data = posted(request, self.action)
        super().__init__(data, request.FILES if data else None, auto_id=f"{self.action}_%s")
        self.fields["file"].help_text = self.formats.format(size=MAX_BYTES // MEGABYTE)


def count_field(label: Any, initial: int) -> forms.IntegerField:
    return forms.IntegerField(
        label=label,
        initial=initial,
        min_value=1,
        max_value=MAX_ITEMS_AT_ONCE,
        help_text=_("The most to add. Doing this again adds the next ones."),
    )


def start_posted(lead: Membership, task: Task, steps: Mapping[JobKind, forms.Form]) -> Job | None:
    """The job of whichever form was sent and is valid."""
    for kind, form in steps.items():
        if form.is_valid():
            with refusals_on(form):
                return start_step(lead, task, kind, **form.cleaned_data)
    return None


def jobs_of_page(task: Task, page: str) -> QuerySet[Job]:
    return task.project.jobs.needing_attention(*(kind.key for kind in JOB_KINDS.values() if kind.page == page))


def stages(**is_done: object) -> dict[str, str]:
    """Each stage is "done", "next" (the first that is not) or "later"."""
    upcoming = next((name for name, done in is_done.items() if not done), None)
    return {name: "done" if done else "next" if name == upcoming else "later" for name, done in is_done.items()}
