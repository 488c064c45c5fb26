"""How a participant's part ends."""

from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotation.access import joined_task
from crowd import finishing, withdrawal
from crowd.finishing import Stage
from crowd.models import Participant
from projects.access import user_of


@login_required
@require_safe
@never_cache
def finish(request: HttpRequest, task_id: int) -> HttpResponse:
    """Never sends anyone on to the desk, which would send them back when it has nothing to show."""
    member, task = joined_task(request, task_id)
    participant = Participant.objects.filter(member=member).select_related("study__task", "member").first()
    if participant is None:
        return redirect("desk", task_id)
    ended_before = {Stage.COMPLETED: participant.completed_at, Stage.FAILED: participant.failed_at}
    stage, study = finishing.finish(participant), participant.study
    way_out = {Stage.COMPLETED: study.completion_exit, Stage.FAILED: study.failed_exit}.get(stage)
    # Only the first time: someone who comes back wants their code, or to withdraw.
    if way_out and way_out.url and not ended_before[stage]:
        return redirect(way_out.url)
    return render(request, "crowd/finish.html", {"task": task, "stage": stage, "exit": way_out})


@login_required
@never_cache
def withdraw(request: HttpRequest) -> HttpResponse:
    participant = Participant.objects.filter(member__user=user_of(request)).select_related("study__task").first()
    if participant is None:
        return redirect("account")
    if request.method != "POST":
        return render(request, "crowd/withdraw.html", {"participant": participant})
    withdrawal.withdraw(participant)
    logout(request)
    return redirect("study-withdrawn")
