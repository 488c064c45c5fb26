"""What to fix: for each kind of trouble, the worst case, if there is a clear one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from django.urls import reverse
from django.utils.translation import gettext as _

from annotation.models import Task
from annotation.statistics.kappa_by_group import FEWEST_ITEMS
from quality.boards import QuestionBoard
from quality.naming import option_name
from quality.roster import Person, flag_sentence, needs_a_look

# Where Landis and Koch's "moderate" and "substantial" begin.
LOW_KAPPA = 0.4
LOW_DISTINCTION = 0.6
LOPSIDED_SHARE = 0.9


@dataclass(frozen=True)
class Advice:
    trouble: str
    evidence: str
    remedy: str
    link: str
    question: str = ""
    kappa: float = 0


def what_to_fix(task: Task, boards: Sequence[QuestionBoard], people: Sequence[Person]) -> list[Advice]:
    advice = list(_people(task, people))
    for trouble in (_low_predicate, _worse_version, _recent_fall, _confused_options, _low_kappa):
        found = [each for board in boards if board.found["fleiss_kappa"] is not None for each in trouble(board)]
        advice += sorted(found, key=lambda each: each.kappa)[:1]
    return advice


def _people(task: Task, people: Sequence[Person]) -> Iterator[Advice]:
    flagged = [person for person in people if needs_a_look(person)]
    if len(flagged) == 1:
        (person,) = flagged
        yield Advice(
            _("{name} needs a look").format(**person),
            " ".join(flag_sentence(task, person, flag) for flag in person["flags"][:2]),
            _("Read some of their answers. Then talk to them, or set their judgments aside."),
            reverse("annotator", args=[task.pk, person["member"]]),
        )
    elif flagged:
        share = sum(each["judgments"] for each in flagged) / max(sum(each["judgments"] for each in people), 1)
        yield Advice(
            _("{count:,} annotators need a look").format(count=len(flagged)),
            _("They disagree, fail gold, rush or give one answer, and made {share:.0%} of the judgments.").format(
                share=share
            ),
            _("Read some of their answers. Then talk to them, or set their judgments aside."),
            reverse("annotators", args=[task.pk]),
        )


def _against_the_whole(board: QuestionBoard, kappa: float) -> str:
    return _("Kappa is {kappa:z.2f} there, against {overall:z.2f} overall.").format(
        kappa=kappa, overall=board.found["fleiss_kappa"]
    )


def _low_predicate(board: QuestionBoard) -> Iterator[Advice]:
    for row in board.found["predicates"]:
        if row["is_low"]:
            yield Advice(
                _("People disagree on the predicate “{predicate}”").format(**row),
                _against_the_whole(board, row["fleiss_kappa"]),
                _("Check how its items read, and give it an example in the instructions."),
                board.link(predicate=row["predicate"]),
                board.question.title,
                row["fleiss_kappa"],
            )


def _worse_version(board: QuestionBoard) -> Iterator[Advice]:
    for before, latest in pairwise(board.found["versions"][-2:]):
        can_tell = before["kappa_interval"] and latest["kappa_interval"] and latest["items"] >= FEWEST_ITEMS
        if can_tell and latest["kappa_interval"][1] < before["kappa_interval"][0]:
            yield Advice(
                _("Agreement is lower under version {version} of the instructions").format(**latest),
                _("Kappa went from {before:z.2f} to {after:z.2f}.").format(
                    before=before["fleiss_kappa"], after=latest["fleiss_kappa"]
                ),
                _("Look at what the change may have made unclear."),
                board.link(version=latest["version"]),
                board.question.title,
                latest["fleiss_kappa"],
            )


def _recent_fall(board: QuestionBoard) -> Iterator[Advice]:
    for latest in board.found["periods"][-1:]:
        if latest["is_low"]:
            yield Advice(
                _("Agreement has fallen on the latest items"),
                _against_the_whole(board, latest["fleiss_kappa"]),
                _("See whether the items have become harder, or somebody new has started."),
                board.link(since=latest["since"], until=latest["until"]),
                board.question.title,
                latest["fleiss_kappa"],
            )


def _confused_options(board: QuestionBoard) -> Iterator[Advice]:
    options = board.found["options"]
    for row in options["most_confused"][:1]:
        if options["used"] > 2 and row["items"] >= FEWEST_ITEMS and row["kappa"] < LOW_DISTINCTION:
            names = {side: option_name(board.question, row[side]) for side in ("first", "second")}
            yield Advice(
                _("“{first}” and “{second}” are confused").format(**names),
                _("They meet on {items:,} items, and are {share_of_disagreement:.0%} of all disagreement.").format(
                    **row
                ),
                _("Say in the instructions where one ends and the other begins."),
                board.link(option=row["first"], other_option=row["second"]),
                board.question.title,
                row["kappa"],
            )


def _low_kappa(board: QuestionBoard) -> Iterator[Advice]:
    found = board.found
    if found["items"] >= FEWEST_ITEMS and found["kappa_interval"] and found["kappa_interval"][1] < LOW_KAPPA:
        is_lopsided = found["options"]["largest_share"] >= LOPSIDED_SHARE
        yield Advice(
            _("Agreement is low"),
            _("Kappa is {fleiss_kappa:z.2f}, clearly under the 0.4 at which moderate agreement begins.").format(
                **found
            ),
            _("Nearly all judgments give one answer, which pulls kappa down. Add items that call for the others.")
            if is_lopsided
            else _("Read the most disputed items, and settle such cases in the instructions."),
            board.disputed_link(),
            board.question.title,
            found["fleiss_kappa"],
        )
