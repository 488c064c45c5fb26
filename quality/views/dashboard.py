from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from annotation.access import led_task
from annotation.kinds import Question
from annotation.kinds.spec import filled
from annotation.models import Task
from annotation.statistics.kappa_by_group import FEWEST_ITEMS
from annotation.tallies import TaskTally
from projects.views.shortcuts import page_of
from quality.advice import what_to_fix
from quality.analysis.selection import Selection, select_items
from quality.boards import boards_of
from quality.findings import Findings
from quality.naming import item_rows, items_link, member_names, moment, option_name
from quality.roster import roster
from quality.serializers import selection_of
from quality.tables import SHEET_ROWS_A_QUESTION
from quality.views.shortcuts import findings_page


def dashboard_context(task: Task, findings: Findings) -> dict[str, Any]:
    boards, people = boards_of(task, findings.figures), roster(task, findings)
    return {
        "boards": boards,
        "people": people,
        "advice": what_to_fix(task, boards, people),
        "is_early": all(board.found["items"] < FEWEST_ITEMS for board in boards),
        "is_sampled": findings.figures["is_sampled"],
        "tally": TaskTally(**findings.figures["tally"]),
    }


@login_required
def dashboard(request: HttpRequest, task_id: int) -> HttpResponse:
    task = led_task(request, task_id)[1]

    def context_of(findings: Findings) -> dict[str, Any]:
        context = dashboard_context(task, findings)
        by_key = {board.question.key: board for board in context["boards"]}
        chosen = by_key.get(request.GET.get("question"), by_key.get(task.spec.target))
        return context | {"board": chosen, "sheet_rows": SHEET_ROWS_A_QUESTION}

    return findings_page(request, "quality/agreement.html", task, "agreement", context_of)


@login_required
def items_behind(request: HttpRequest, task_id: int) -> HttpResponse:
    task = led_task(request, task_id)[1]

    def context_of(findings: Findings) -> dict[str, Any]:
        ballots = findings.ballots
        asked, selection = selection_of(task, ballots, request.GET)
        question = next((each for each in task.shown_questions if each.key == asked.key), asked)
        page = page_of(request, select_items(ballots, asked, selection).index.tolist())
        votes = ballots.votes_on(asked, list(page))
        names = member_names(task, filter(None, (selection.member, selection.other_member)))
        rows = item_rows(task, question, {item: Counter(given.values()) for item, given in votes.items()})
        for row in rows:
            labels = (question.label_of(votes[row["item"].pk][member]) for member in names)
            row["theirs"] = [filled(label, row["reading"]["slots"]) for label in labels]
        return {
            "question": question,
            "page": page,
            "rows": rows,
            "names": names,
            "filters": list(_described(task, question, selection, names)),
            "is_sampled": not (selection.disputed or ballots.is_sampled.all()),
            "short_link": selection.at_least and items_link(task, question, fewer_than=selection.at_least),
        }

    return findings_page(request, "quality/items.html", task, "agreement", context_of)


def _described(task: Task, question: Question, selection: Selection, names: dict[int, str]) -> Iterator[str]:
    given = {name: value for name, value in vars(selection).items() if value not in (None, False)}
    given |= {name: moment(given[name]) for name in ("since", "until") if name in given}
    given |= {name: option_name(question, given[name]) for name in ("option", "other_option") if name in given}
    given |= {name: names.get(given[name], given[name]) for name in ("member", "other_member") if name in given}
    given |= {
        each.key: f"{each.title}: {option_name(each, given[each.key])}"
        for each in task.shown_questions
        if each.key in given.keys() & {"sufficiency", "necessity"}
    }
    wordings = {
        "predicate": _("Predicate: {}"),
        "since": _("From {} UTC"),
        "until": _("Until {} UTC"),
        "version": _("Instructions version {}"),
        "option": _("Someone answered “{}”"),
        "other_option": _("Someone else answered “{}”"),
        "member": _("Judged by {}"),
        "other_member": _("Judged by {}"),
        "at_least": _("At least {} agree"),
        "fewer_than": _("Fewer than {} agree"),
        "disputed": _("Answers differ"),
    }
    return (wordings.get(name, "{}").format(value) for name, value in given.items())
