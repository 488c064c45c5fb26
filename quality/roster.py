"""Everyone who has a part in a task. Standing and gold checks are read afresh; the rest comes from the findings."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Q
from django.utils.translation import gettext as _

from annotation.models import Task
from annotation.statistics.wilson import wilson_interval
from annotation.statistics.worker_flags import fails_gold
from crowd.gold_records import GoldRecord, gold_records
from projects.errors import gettext_noop
from projects.models import Membership
from quality.findings import Findings
from quality.naming import option_name

Person = dict[str, Any]

FLAG_NAMES = {
    "fails_gold": gettext_noop("Fails gold"),
    "disagrees": gettext_noop("Disagrees"),
    "one_answer": gettext_noop("One answer"),
    "rushing": gettext_noop("Rushing"),
}
MEMBER_FIELDS = ("pk", "name", "role", "is_simulated", "user", "removed_at")
NO_WORK: Person = {
    "judgments": 0,
    "shared_items": 0,
    "seconds": None,
    "percent_agreement": None,
    "kappa": None,
    "flags": [],
}
REASONS = {
    "gold_accuracy": gettext_noop("No hidden check has been answered."),
    "percent_agreement": gettext_noop("Nobody else has judged their items."),
    "kappa": gettext_noop("Their items have no other answers, or all the same one."),
    "seconds": gettext_noop("Their judgments have no times."),
}


def roster(task: Task, findings: Findings, only: Membership | None = None) -> list[Person]:
    """In the order of their names."""
    whose = Q(member=only) if only else Q()
    profiles = {profile["member"]: profile for profile in findings.profiles}
    seats = {seat["member"]: seat for seat in task.seats.filter(whose).values("member", "standing", "is_set_aside")}
    records = gold_records(task)
    members = task.project.members.filter(pk__any=[only.pk] if only else {*profiles, *seats}).order_by("folded_name")
    people: list[Person] = [
        {"member": pk, "name": name, "is_simulated": is_simulated, "can_sign_in": bool(user and not removed_at)}
        | {"is_imported": role == Membership.Role.IMPORTED}
        | seats.get(pk, {"standing": None, "is_set_aside": False})
        | profiles.get(pk, NO_WORK)
        for pk, name, role, is_simulated, user, removed_at in members.values_list(*MEMBER_FIELDS)
    ]
    return [_with_gold(person, records[person["member"]], bar=task.pass_mark / task.test_size) for person in people]


def needs_a_look(person: Person) -> bool:
    return bool(person["flags"]) and not person["is_set_aside"]


def flag_sentence(task: Task, person: Person, flag: Mapping[str, Any]) -> str:
    if flag["flag"] == "one_answer":
        question = next(each for each in task.shown_questions if each.key == flag["question"])
        sentence = _("{title}: answers “{answer}” {share:.0%} of the time, against {others:.0%} for the others.")
        return sentence.format(title=question.title, answer=option_name(question, flag["label"]), **flag)
    sentences = {
        "fails_gold": _("Got {gold_right} of {gold_checks} hidden checks right, where the pass mark is {bar:.0%}."),
        "disagrees": _("Kappa with the others is {kappa:z.2f}, against {typical:z.2f} for a typical annotator."),
        "rushing": _("Takes {seconds:.1f} s an item, against {typical:.1f} s for a typical annotator."),
    }
    return sentences[flag["flag"]].format(**person, **flag)


def _with_gold(person: Person, gold: GoldRecord, bar: float) -> Person:
    right, checks = gold.right, gold.checks
    interval = wilson_interval(right, checks) if checks else None
    failing = [{"flag": "fails_gold", "bar": bar}] if fails_gold(right, checks, bar) else []
    person |= {"gold_checks": checks, "gold_right": right, "gold_accuracy": gold.accuracy, "gold_interval": interval}
    person |= {"test_score": gold.test_score, "test_size": gold.test_size}
    reasons = {name: reason for name, reason in REASONS.items() if person[name] is None}
    return person | {"flags": failing + person["flags"], "reasons": reasons}
