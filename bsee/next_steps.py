"""The main loop as a checklist, so that a task's page always says what to do next."""

from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext as _

from annotation.models import Task
from annotation.tallies import TaskTally
from bsee.task_pages import pages_of


@dataclass(frozen=True)
class Step:
    title: str
    hint: str
    url: str
    done: bool
    optional: bool = False
    applies: bool = True


def steps_for(task: Task, tally: TaskTally) -> list[Step]:
    def page(name: str) -> str:
        return reverse(name, args=[task.pk])

    views = {page.view for page in pages_of(task)}
    has_release = task.releases.citable().exists()
    steps = [
        Step(_("Import items"), _("From a spreadsheet, CSV or JSON file."), page("items"), tally.items > 0),
        Step(
            _("Add a qualification test"),
            _("Gold items with explanations teach newcomers, and keep out guessers."),
            page("qualification"),
            tally.gold > 0,
            optional=True,
            applies="qualification" in views,
        ),
        Step(
            _("Invite annotators"),
            _("Each gets a link of their own."),
            reverse("people", args=[task.project_id]),
            task.project.members.annotators().exists(),
        ),
        Step(
            _("Watch the agreement"),
            _("If it is low, improve the instructions before you pay for more."),
            page("agreement"),
            tally.judgments > 0 and (not tally.remaining or has_release),
            applies="agreement" in views,
        ),
        Step(
            _("Look at the results"),
            _("They download as a table."),
            page("results"),
            tally.judgments > 0 and not tally.remaining,
            applies="releases" not in views,
        ),
        Step(
            _("Make a release"),
            _("Train, dev and test, with a version and checksums."),
            page("releases"),
            has_release,
            applies="releases" in views,
        ),
        Step(
            _("Let a model choose the next batch"),
            _("It moves the items that teach it most to the front."),
            page("rounds"),
            task.rounds.exclude(run=None).exists(),
            applies="rounds" in views,
        ),
    ]
    return [step for step in steps if step.applies]
