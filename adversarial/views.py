from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from adversarial import examples
from adversarial.held_out import is_split
from adversarial.job_kinds import EFFECT, PROPOSING
from annotation.access import led_task
from annotation.models import Task
from annotation.phrasing import phrasing_for
from annotation.predicates import phrasings_of
from annotation.views.shortcuts import task_page
from candidates.standing import workload_of
from projects.forms import refusals_on
from projects.models import Membership
from projects.views.shortcuts import id_in, posted


class ProposingForm(forms.Form):
    count = forms.IntegerField(
        label=_("Examples to propose"), initial=examples.USUAL_COUNT, min_value=1, max_value=examples.MAX_COUNT
    )


@login_required
def adversarial_page(request: HttpRequest, task_id: int) -> HttpResponse:
    lead, task = led_task(request, task_id)
    examples.require_labelled_kind(task)
    form = ProposingForm(posted(request, "propose"))
    if form.is_valid():
        with refusals_on(form):
            examples.start_proposing(lead, task, **form.cleaned_data)
            return redirect(request.path)
    if data := posted(request, "send"):
        _send(request, lead, task, data)
        return redirect(request.path)
    if posted(request, "audit"):
        examples.start_audit(lead, task)
        return redirect(request.path)
    jobs = task.project.jobs.filter(kind__in=[PROPOSING.key, EFFECT.key], params__task=task.pk)
    proposing = jobs.filter(kind=PROPOSING.key).order_by("pk").last()
    return task_page(
        request,
        "adversarial/page.html",
        task,
        form=form,
        is_split=is_split(task),
        proposals=_rows(task),
        found_none=bool(proposing and proposing.result and not proposing.result["proposed"]),
        sent=workload_of(task, examples.sent_examples(task)),
        audit=examples.latest_audit(task),
        jobs=jobs.needing_attention(),
        is_busy=jobs.unfinished().exists(),
    )


def _send(request: HttpRequest, lead: Membership, task: Task, data: QueryDict) -> None:
    shown, ticked = data.get("shown", "").split(), data.getlist("send")
    seen, send = (set(map(id_in, ids)) - {0} for ids in (shown, ticked))
    outcome = examples.decide(lead, task, send, seen - send)
    messages.success(request, gettext("Sent: {added}. Turned down: {dismissed}.").format(**outcome))
    if stale := outcome["existing"] + outcome["held_out"]:
        text = gettext("Not sent, because they have become items or hold a concept of dev or test: {count}.")
        messages.warning(request, text.format(count=stale))


def _rows(task: Task) -> list[dict[str, Any]]:
    target, phrasings = task.spec.question(task.spec.target).translated(gettext), phrasings_of(task)
    return [
        {
            "proposal": each,
            "parts": phrasing_for(each.predicate, phrasings).parts(vars(each)),
            "intended": target.label_of(each.intended),
        }
        for each in examples.waiting_proposals(task)
    ]
