"""The main loop as a checklist, so that a project's page and a task's always say what to do next.

Steps read the tallies that those pages show anyway, and count no items of their own.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from django.urls import reverse
from django.utils.translation import gettext as _

from annotation.kinds import ELICITATION, LANDMARKS, PLAUSIBILITY, SALIENCE
from annotation.models import Task
from annotation.tallies import TaskTally
from bsee.task_pages import pages_of
from crowd.models import Study
from datasets.models import SplitPlan
from modeling.knowledge.starts import analyses_of
from modeling.models import PredictedBins


@dataclass(frozen=True)
class Step:
    title: str
    hint: str
    url: str
    done: bool = False
    optional: bool = False
    applies: bool = True


@dataclass(frozen=True)
class Checklist:
    """The steps of one task, or of tasks that feed each other. The last step is never done."""

    tasks: list[Task]
    steps: list[Step]

    @property
    def next(self) -> Step:
        return next(step for step in self.steps if not step.done and not step.optional)

    @property
    def is_complete(self) -> bool:
        return self.next is self.steps[-1]


@dataclass(frozen=True)
class Standing:
    task: Task
    tally: TaskTally

    def url(self, view: str) -> str:
        return reverse(view, args=[self.task.pk])

    @cached_property
    def views(self) -> set[str]:
        return {page.view for page in pages_of(self.task)}

    @cached_property
    def has_release(self) -> bool:
        return self.task.releases.citable().exists()

    @property
    def is_collecting(self) -> bool:
        return self.task.is_open and self.tally.remaining > 0

    @property
    def has_answers(self) -> bool:
        return self.tally.judgments > 0 or self.tally.imported > 0

    @property
    def is_finished(self) -> bool:
        if self.tally.remaining:
            return self.has_answers and not self.task.is_open
        return self.tally.items > 0

    @property
    def is_untouched(self) -> bool:
        """Nobody has judged anything, and somebody will."""
        return not self.tally.judgments and not self.is_finished and not self.has_release


def task_groups(tasks: list[Task]) -> list[list[Task]]:
    """The first plausibility task goes with the first elicitation and landmark tasks, and their added attributes."""
    firsts = {task.kind: task for task in reversed(tasks)}
    linked = [firsts[kind.key] for kind in (ELICITATION, PLAUSIBILITY, LANDMARKS) if kind.key in firsts]
    if PLAUSIBILITY.key not in firsts or len(linked) == 1:
        return [[task] for task in tasks]
    linked += [task for task in tasks if task.extends_id == linked[-1].pk]
    return [linked, *([task] for task in tasks if task not in linked)]


def checklist_for(group: list[Task], tallies: Mapping[Task, TaskTally]) -> Checklist:
    standings = [Standing(task, tallies[task]) for task in group]
    steps = _task_steps(*standings) if len(group) == 1 else _event_steps(standings)
    return Checklist(group, [step for step in steps if step.applies])


def most_pressing(checklists: list[Checklist], tallies: Mapping[Task, TaskTally]) -> Checklist | None:
    """Work under way comes before an empty task, which may be waiting for it."""
    return min(
        checklists,
        key=lambda each: (each.is_complete, not any(tallies[task].items for task in each.tasks)),
        default=None,
    )


def short_team(task: Task) -> int | None:
    """The number of annotators, if they are too few to finish an item and no crowd is to come."""
    team = task.project.members.annotators().count()
    return team if team < task.overlap and not Study.objects.filter(task=task).exists() else None


def _task_steps(at: Standing) -> list[Step]:
    results = Step(_("Look at the results"), _("They download as a table."), at.url("results"))
    return [
        _importing(at),
        _checking_predicates(at),
        _planning(at),
        _qualifying(at),
        _inviting([at], at.is_finished or at.has_release),
        *_judging(at),
        *_publishing(at),
        _growing(at) if "releases" in at.views else results,
    ]


def _event_steps(everyone: list[Standing]) -> list[Step]:
    by_kind = {each.task.kind: each for each in everyone if not each.task.extends_id}
    words, events, nouns = by_kind.get(ELICITATION.key), by_kind[PLAUSIBILITY.key], by_kind.get(LANDMARKS.key)
    is_past = events.has_release or (events.is_finished and not any(each.is_collecting for each in everyone))
    inviting = _inviting([each for each in everyone if each.is_collecting] or everyone, is_past)
    # A lead who brings events has no use for the writers.
    if words and (words.tally.items or not events.tally.items):
        vocabulary, writing, joining = _building(words, events)
        # The test comes first: the writers would be given events at once, and then never take it.
        start = [vocabulary, inviting, writing, _qualifying(events), joining, _planning(events)]
    else:
        start = [_importing(events), _planning(events), _qualifying(events), inviting]
    binning = _binning(events, nouns) if nouns else []
    analysing = _analysing(events, [each for each in everyone if each.task.extends_id])
    return [*start, *_judging(events), *binning, *_publishing(events), *analysing, _growing(events)]


def _importing(at: Standing) -> Step:
    return Step(_("Import items"), _("From a spreadsheet, CSV or JSON file."), at.url("items"), at.tally.items > 0)


def _building(words: Standing, events: Standing) -> list[Step]:
    has_events = events.tally.items > 0
    return [
        Step(
            _("Choose the vocabulary"),
            _("Take verbs from a concreteness table. Or, if you have events, import them into “{task}”.").format(
                task=events.task.title
            ),
            words.url("events"),
            words.tally.items > 0,
        ),
        Step(
            _("Collect subjects and objects"),
            _("Annotators write them for each verb. Strike their mistakes as they come in."),
            words.url("results"),
            words.is_finished or has_events,
        ),
        Step(
            _("Join the words into events"),
            _("They go to “{task}” for votes.").format(task=events.task.title),
            events.url("events") + "#joining",
            has_events,
        ),
    ]


def _checking_predicates(at: Standing) -> Step:
    return Step(
        _("Check the predicates"),
        _("A predicate's direction is fixed once people have judged it."),
        reverse("predicates", args=[at.task.project_id]),
        optional=True,
        applies=at.task.kind == SALIENCE.key and at.is_untouched,
    )


def _planning(at: Standing) -> Step:
    has_plan = SplitPlan.objects.filter(task=at.task).exists()
    return Step(
        _("Plan the split"),
        _("Then only dev and test need several judgments."),
        at.url("split-plan"),
        has_plan,
        optional=True,
        applies="split-plan" in at.views and (has_plan or at.is_untouched),
    )


def _qualifying(at: Standing) -> Step:
    return Step(
        _("Add a qualification test"),
        _("Gold items with explanations teach newcomers, and keep out guessers."),
        at.url("qualification"),
        at.tally.gold > 0,
        optional=True,
        applies="qualification" in at.views and (at.tally.gold > 0 or not at.is_finished),
    )


def _inviting(working: Iterable[Standing], is_past: bool) -> Step:
    task = max((each.task for each in working), key=lambda task: task.overlap)
    team = short_team(task)
    title, hint = _("Invite annotators"), _("Each gets a link of their own. “{task}” needs {count} or more.")
    if team and not is_past:
        title = _("Invite more annotators")
        hint = _("An item of “{task}” wants {count} judgments, each by a different person. You can lower that.")
    people = reverse("people", args=[task.project_id])
    return Step(title, hint.format(task=task.title, count=task.overlap), people, team is None or is_past)


def _judging(at: Standing) -> list[Step]:
    is_done, has_round = at.is_finished or at.has_release, at.task.rounds.exclude(run=None).exists()
    return [
        Step(
            _("Reopen the task"),
            _("A closed task hands out no more items."),
            at.url("task-settings"),
            applies=not at.task.is_open and not is_done,
        ),
        Step(
            _("Watch the agreement"),
            _("While the judgments come in. If it is low, improve the instructions before you pay for more."),
            at.url("agreement"),
            is_done,
            applies="agreement" in at.views,
        ),
        Step(
            _("Collect the answers"),
            _("They appear as items get their judgments."),
            at.url("results"),
            is_done,
            applies="agreement" not in at.views,
        ),
        Step(
            _("Let a model choose the next batch"),
            _("It moves the items that teach it most to the front."),
            at.url("rounds"),
            has_round,
            optional=True,
            applies="rounds" in at.views and (has_round or not at.is_finished),
        ),
    ]


def _binning(events: Standing, nouns: Standing) -> list[Step]:
    collecting = _collecting_bins(nouns, is_past=nouns.has_answers and events.has_release)
    has_asked = nouns.tally.items > 0 and PredictedBins.objects.filter(project=nouns.task.project_id).exists()
    choosing = Step(
        _("Choose the nouns to bin"),
        _("A model puts first the nouns that would settle most events."),
        events.url("world-knowledge"),
        collecting.done or has_asked,
    )
    return [choosing, collecting]


def _collecting_bins(at: Standing, is_past: bool) -> Step:
    return Step(
        _("Collect the bins of “{task}”").format(task=at.task.title) if at.task.extends_id else _("Collect the bins"),
        _("A fifth of the nouns goes a long way. Close “{task}” in its settings when you have enough.").format(
            task=at.task.title
        ),
        at.url("results"),
        is_past or at.is_finished or not at.task.is_open,
    )


def _analysing(events: Standing, attributes: list[Standing]) -> list[Step]:
    """An added attribute wants its bins, and then another analysis."""
    analysed_at = analyses_of(events.task).values_list("created_at", flat=True).first()
    is_measured = [bool(analysed_at and analysed_at > each.task.created_at) for each in attributes]
    analysis = Step(
        _("Analyse the errors"),
        _("See what the bins put right, and which attribute to add."),
        events.url("error-analysis"),
        analysed_at is not None and all(is_measured),
    )
    pairs = zip(attributes, is_measured, strict=True)
    return [*(_collecting_bins(each, measured and each.has_answers) for each, measured in pairs), analysis]


def _publishing(at: Standing) -> list[Step]:
    return [
        Step(
            _("Make a release"),
            _("Train, dev and test, with a version and checksums."),
            at.url("releases"),
            at.has_release,
            applies="releases" in at.views,
        ),
        Step(
            _("Run an experiment"),
            _("Train models, and compare them on test."),
            at.url("experiments"),
            at.task.runs.trained().exclude(experiment=None).exists(),
            optional="releases" not in at.views,
            applies="experiments" in at.views,
        ),
    ]


def _growing(at: Standing) -> Step:
    if at.is_collecting:
        return Step(_("Release again as labels come in"), _("Earlier versions stay as they are."), at.url("releases"))
    return Step(_("Add more items"), _("Once they are judged, release a new version."), at.url("items"))
