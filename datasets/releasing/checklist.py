"""What to know before a release is built. Leaks are looked for in the finished rows, whatever the splitter promised."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from datasets.adversarial_rule import brings_held_out_concept
from datasets.concepts import CONCEPT_SIDES, folded, loose_keys
from datasets.models import SplitMethod
from datasets.releasing.options import Options
from datasets.releasing.rows import Selection
from datasets.splitting.split import SPLITS
from projects.errors import gettext_noop

LOW_KAPPA = 0.4
"""Below what Landis and Koch call moderate."""
EXAMPLES = 5

CHECKS = {
    "leaks": (
        gettext_noop("Leaks between splits"),
        gettext_noop("A release that leaks is never built. Split afresh."),
    ),
    "duplicates": (
        gettext_noop("Triples that repeat another, but for spacing or punctuation"),
        gettext_noop("Retire the copies on the items page."),
    ),
    "unfinished": (
        gettext_noop("Unfinished items"),
        gettext_noop("They stay out of this release, and can join a later one."),
    ),
    "low_agreement": (
        gettext_noop("Questions with low agreement"),
        gettext_noop("Agreement is below 0.4. Improve the instructions, or ask for more judgments."),
    ),
    "empty_splits": (
        gettext_noop("Empty splits"),
        gettext_noop("There are too few labelled items, or they share too many concepts."),
    ),
    "cues": (
        gettext_noop("Cues that give a label away in one percent of train or more"),
        gettext_noop("A model can learn them instead of the task. Add counter-examples."),
    ),
    "simulated": (
        gettext_noop("Judgments by simulated annotators"),
        gettext_noop("The card says so. They are no evidence of what people think."),
    ),
    "licence": (
        gettext_noop("Missing licence"),
        gettext_noop("Without one, nobody may reuse the data."),
    ),
}


def find_leaks(released: pd.DataFrame, method: str) -> list[str]:
    """Concepts in two splits of a concept split, and adversarial examples that are, or reach, outside train."""
    examples = released[released["adversarial"]]
    stray = (examples["split"] != "train") | brings_held_out_concept(examples, released, {})
    leaks = _worded(examples[stray])
    if method == SplitMethod.CONCEPT:
        ends = pd.concat([released[["split"]].assign(concept=folded(released[side])) for side in CONCEPT_SIDES])
        concepts = ends.drop_duplicates()["concept"]
        leaks += sorted(set(concepts[concepts.duplicated()]))
    return leaks


def checklist(selection: Selection, statistics: dict[str, Any], options: Options) -> list[dict[str, Any]]:
    released = selection.released
    leaks = find_leaks(released, options.split)
    copies = released[loose_keys(released).duplicated()]
    agreement = [(key, *_agreement(found)) for key, found in statistics["agreement"].items()]
    low = [f"{key} ({name} {value:z.2f})" for key, name, value in agreement if value is not None and value < LOW_KAPPA]
    empty = [
        name for name, ratio in zip(SPLITS, options.ratios, strict=True) if ratio and not statistics["sizes"][name]
    ]
    cues = statistics.get("cues", {})
    over_bound = cues.get("over_bound") or 0
    return [
        _entry("leaks", len(leaks), leaks, state="blocked"),
        _entry("duplicates", len(copies), _worded(copies.head(EXAMPLES))),
        _entry("unfinished", selection.unfinished),
        _entry("low_agreement", len(low), low),
        _entry("empty_splits", len(empty), empty),
        *([_entry("cues", over_bound, [each["cue"] for each in cues["cues"][:over_bound]])] if cues else []),
        _entry("simulated", statistics["judgments"]["simulated"]["judgments"]),
        _entry("licence", int(not options.licence)),
    ]


def _agreement(found: dict[str, Any]) -> tuple[str, float | None]:
    """Kappa would count neighbouring answers on a scale as plain disagreement."""
    return ("alpha", found["alpha"]) if found["scale"] == "ordinal" else ("kappa", found["fleiss_kappa"])


def _entry(check: str, count: int, examples: Iterable[str] = (), state: str = "warning") -> dict[str, Any]:
    title, advice = CHECKS[check]
    found = {"state": state if count else "ok", "count": count, "examples": list(examples)[:EXAMPLES]}
    return {"check": check, "title": title, "advice": advice, **found}


def _worded(triples: pd.DataFrame) -> list[str]:
    return [" / ".join(row) for row in triples[["subject", "predicate", "object"]].to_numpy().tolist()]
