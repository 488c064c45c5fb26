import math
from collections.abc import Callable, Mapping
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from annotation import seats
from annotation.access import led_task
from annotation.cards import answer_texts, readings_of
from annotation.gold_checks import checks_of
from annotation.kinds import Question
from annotation.models import Judgment, Standing, Task
from projects.charts import Cell, HeatTable
from projects.models import Membership
from projects.templating import percent
from projects.text import fold
from projects.views.shortcuts import page_of
from quality.findings import Findings
from quality.naming import items_link, option_name
from quality.roster import FLAG_NAMES, Person, flag_sentence, needs_a_look, roster
from quality.views.shortcuts import findings_page

SEAT_ACTIONS = {"pause": seats.pause, "resume": seats.resume, "set_aside": seats.set_aside, "restore": seats.restore}
MISSED_CHECKS_SHOWN = 20


def _lowest(name: str) -> Callable[[Person], Any]:
    return lambda person: math.inf if person[name] is None else person[name]


ORDERS: dict[str, Callable[[Person], Any]] = {
    "flags": lambda person: (not needs_a_look(person), -len(person["flags"]), -person["judgments"]),
    "name": lambda person: fold(person["name"]),
    "judgments": lambda person: -person["judgments"],
    "gold": _lowest("gold_accuracy"),
    "kappa": _lowest("kappa"),
    "seconds": _lowest("seconds"),
}


def shown_person(task: Task, person: Person) -> Person:
    flags = [
        {"name": _(FLAG_NAMES[flag["flag"]]), "why": flag_sentence(task, person, flag)} for flag in person["flags"]
    ]
    return person | {"flags": flags, "standing_name": person["standing"] and Standing(person["standing"]).label}


@login_required
def annotator_list(request: HttpRequest, task_id: int) -> HttpResponse:
    task = led_task(request, task_id)[1]
    words, order = request.GET.get("q", ""), request.GET.get("order", "")
    order = order if order in ORDERS else "flags"

    def context_of(findings: Findings) -> dict[str, Any]:
        people = roster(task, findings)
        matching = sorted((each for each in people if fold(words) in fold(each["name"])), key=ORDERS[order])
        page = page_of(request, matching)
        return {
            "page": page,
            "rows": [shown_person(task, person) for person in page],
            "words": words,
            "order": order,
            "counts": {
                "all": len(people),
                "flagged": sum(map(needs_a_look, people)),
                "paused": sum(each["standing"] == Standing.PAUSED for each in people),
                "set_aside": sum(each["is_set_aside"] for each in people),
            },
        }

    return findings_page(request, "quality/annotators.html", task, "annotators", context_of)


@login_required
def annotator_page(request: HttpRequest, task_id: int, member_id: int) -> HttpResponse:
    lead, task = led_task(request, task_id)
    member = get_object_or_404(task.project.members, pk=member_id)
    if (action := request.POST.get("action")) in SEAT_ACTIONS:
        SEAT_ACTIONS[action](lead, get_object_or_404(task.seats, member=member))
        done = {
            "pause": _("{name} gets no more items. Their judgments still count."),
            "resume": _("{name} can go on."),
            "set_aside": _("The judgments of {name} are set aside, and their items are queued again."),
            "restore": _("The judgments of {name} count again."),
        }
        messages.success(request, done[action].format(name=member.name))
        return redirect("annotator", task.pk, member.pk)

    def context_of(findings: Findings) -> dict[str, Any]:
        (person,) = roster(task, findings, member)
        habits = findings.habits.get(str(member.pk), {})
        return {
            "person": shown_person(task, person),
            "questions": [
                _habit_tables(task, member, each, habits[each.key])
                for each in task.shown_questions
                if each.key in habits
            ],
            "missed": _missed_checks(task, member),
        }

    return findings_page(request, "quality/annotator.html", task, "annotators", context_of)


def _habit_tables(task: Task, member: Membership, question: Question, habit: Mapping[str, Any]) -> dict[str, Any]:
    names = [option_name(question, key) for key in habit["options"]]
    shares = [[Cell(percent(share), share) for share in habit[whose]] for whose in ("shares", "others")]
    confusion = [
        [Cell(percent(chance), chance if given == true else -chance) for given, chance in enumerate(row)]
        for true, row in enumerate(habit["confusion"] or ())
    ]
    return {
        "question": question,
        "link": items_link(task, question, member=member.pk, disputed="true"),
        "shares": HeatTable(_("How often each answer is given"), [member.name, _("The others")], names, shares),
        "confusion": confusion and HeatTable(_("Estimated confusion"), names, names, confusion, _("Truth ↓ Answer →")),
    }


def _missed_checks(task: Task, member: Membership) -> list[dict[str, Any]]:
    missed = Judgment.objects.current().filter(assignment__in=checks_of(task).filter(member=member, is_correct=False))
    latest = list(missed.select_related("assignment__item").order_by("-pk")[:MISSED_CHECKS_SHOWN])
    items = [judgment.assignment.item for judgment in latest]
    return [
        {
            "item": item,
            "reading": reading,
            "given": answer_texts(task, reading, judgment.answers),
            "right": answer_texts(task, reading, item.gold or {}),
        }
        for judgment, item, reading in zip(latest, items, readings_of(task, items), strict=True)
    ]
