from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse

from annotation.access import led_task
from annotation.agreement import task_agreement
from annotation.tallies import tally
from annotation.views.shortcuts import task_page


def _on_scale(kappa: float) -> str:
    return f"{100 * min(1, max(0, kappa)):.1f}%"


@login_required
def agreement_page(request: HttpRequest, task_id: int) -> HttpResponse:
    _, task = led_task(request, task_id)
    figures = task_agreement(task)
    questions = []
    for question in (each for each in task.shown_questions if each.key in figures):
        found = figures[question.key]
        kappa = found["fleiss_kappa"]
        marks = [] if kappa is None else [_on_scale(each) for each in (kappa, *(found["kappa_interval"] or ()))]
        questions.append(
            {"question": question, "found": found, "marks": marks, "reasons": set(found["reasons"].values())}
        )
    return task_page(request, "quality/agreement.html", task, questions=questions, tally=tally(task))
