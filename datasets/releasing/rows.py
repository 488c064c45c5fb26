"""Which of a task's triples a release holds, in which split, and why the others are left out."""

import hashlib
from dataclasses import dataclass
from typing import Any

import pandas as pd

from annotation.frames import item_frame, judgment_frame
from annotation.identity import item_key
from annotation.kinds import RANKING, SALIENCE
from annotation.labels import AGGREGATED, labelled_items
from annotation.models import Task
from datasets.adversarial_rule import brings_held_out_concept, is_unconfirmed, mark_adversarial
from datasets.concepts import concepts_of, drawn_order, loose_keys
from datasets.models import SplitMethod, SplitPlan
from datasets.placements import place, placements_of
from datasets.releasing.options import Options
from datasets.splitting.at_random import split_groups_at_random
from datasets.splitting.by_concept import follow_placements, split_by_concept
from datasets.splitting.split import LEFT_OUT, Split
from projects.errors import Refusal, gettext_noop
from projects.progress import Progress

REASONS = {
    "crosses_splits": gettext_noop("Its concepts are in different splits"),
    "disputed_in_test": gettext_noop("In test, and the annotators disagreed"),
    "tied": gettext_noop("The votes decided nothing"),
    "too_few_agree": gettext_noop("Too few votes agree with its label"),
    "balancing": gettext_noop("Surplus of the commoner label in its split"),
    "adversarial_unconfirmed": gettext_noop("An adversarial example that did not get the intended label"),
    "adversarial_leaks": gettext_noop("An adversarial example with a concept of dev or test"),
}


@dataclass(frozen=True)
class Selection:
    rows: pd.DataFrame
    """The finished triples, in the order of their keys. Each has either a `split`, or a reason under `left_out`."""
    unfinished: int
    placed_earlier: int
    is_planned: bool
    digest: str
    """Of the triples that were split."""
    reliability: dict[str, Any] | None
    """Of a ranking's scores."""

    @property
    def released(self) -> pd.DataFrame:
        return self.rows[self.rows["split"].notna()]


def select_rows(task: Task, options: Options, progress: Progress) -> Selection:
    """Records where each new concept went. The caller holds `lock_placements`."""
    progress(gettext_noop("Collecting labels"), 0.05)
    if task.kind == RANKING.key:
        rows, unfinished, reliability = _ranked(task)
        upcoming = None
    else:
        rows, waiting = _labelled(task, options.min_agreement)
        unfinished, upcoming, reliability = len(waiting), waiting[~waiting["adversarial"]], None
    if rows["source"].isna().all():
        raise Refusal("There is nothing to release yet: no item has a label or all of its judgments.")

    progress(gettext_noop("Splitting"), 0.3)
    rows = rows.sort_values("key")
    is_planned = options.split == SplitMethod.CONCEPT and SplitPlan.objects.filter(task=task).exists()
    fixed = placements_of(task, options.split)
    ordinary = rows[rows["left_out"].isna() & ~rows["adversarial"]]
    digest = hashlib.sha256("".join(ordinary["key"].tolist()).encode()).hexdigest()
    # A second search could keep a few more of the same triples, and the same data would no longer give the same bytes.
    same = task.releases.filter(method=SplitMethod.CONCEPT, is_superseded=False, statistics__digest=digest)
    if is_planned or (options.split == SplitMethod.CONCEPT and same.exists()):
        split = follow_placements(ordinary, fixed)
    else:
        split = _split(task, ordinary, upcoming, options, fixed)
    place(task, options.split, split.placements)
    rows["split"] = split.rows.reindex(rows.index).astype(object)
    _leave_out(rows, rows["split"] == LEFT_OUT, "crosses_splits")
    _admit_adversarial(task, rows, options.split, fixed)
    if task.kind == SALIENCE.key:
        _leave_out(rows, (rows["split"] == "test") & rows["disputed"], "disputed_in_test")
    if options.balance:
        _leave_out(rows, _surplus(rows, options.seed), "balancing")
    rows["split"] = rows["split"].where(rows["left_out"].isna(), None)
    if rows["split"].isna().all():
        reasons = ", ".join(f"{reason} {count}" for reason, count in rows["left_out"].value_counts().items())
        raise Refusal("There is nothing to release: every labelled item is left out ({reasons}).", reasons=reasons)
    return Selection(rows, unfinished, len(split.placements.keys() & fixed.keys()), is_planned, digest, reliability)


def _labelled(task: Task, min_agreement: int | None) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The finished items, and the others."""
    items = mark_adversarial(task, labelled_items(task))
    rows = items[items["source"].notna() | items["finished"]].assign(label=pd.col(task.spec.target), left_out=None)
    _leave_out(rows, rows["source"].isna(), "tied")
    if min_agreement:
        judgments = judgment_frame(task)
        agrees = judgments[task.spec.target] == judgments["item"].map(rows["label"])
        agreeing = judgments.loc[agrees, "item"].value_counts().reindex(rows.index, fill_value=0)
        _leave_out(rows, (rows["source"] == AGGREGATED) & (agreeing < min_agreement), "too_few_agree")
    _leave_out(rows, is_unconfirmed(rows), "adversarial_unconfirmed")
    return rows, items.drop(rows.index)


def _ranked(task: Task) -> tuple[pd.DataFrame, int, dict[str, Any]]:
    """A row for each triple that has a score, the number of sets that lack judgments, and the scores' reliability."""
    from annotation.ranking.results import rankings_of

    (scores, rankings), sets = rankings_of(task), item_frame(task)
    votes = judgment_frame(task)["item"].value_counts().reindex(sets.index, fill_value=0)
    keys = [item_key(triple) for triple in scores[list(SALIENCE.fields)].to_numpy().tolist()]
    constants: dict[str, Any] = {"source": AGGREGATED, "adversarial": False, "left_out": None}
    unfinished = int((votes < sets["wanted"]).sum())
    return scores.assign(key=keys, triple_id=keys, **constants), unfinished, rankings.reliability


def _split(
    task: Task, triples: pd.DataFrame, upcoming: pd.DataFrame | None, options: Options, fixed: dict[str, str]
) -> Split:
    if options.split == SplitMethod.CONCEPT:
        return split_by_concept(triples, ratios=options.ratios, seed=options.seed, fixed=fixed, upcoming=upcoming)
    # A subject's list stays whole, and so do the spellings of one triple.
    groups = loose_keys(triples.assign(object="") if task.kind == RANKING.key else triples)
    return split_groups_at_random(triples, groups, ratios=options.ratios, seed=options.seed, fixed=fixed)


def _admit_adversarial(task: Task, rows: pd.DataFrame, method: str, fixed: dict[str, str]) -> None:
    confirmed = rows["adversarial"] & rows["left_out"].isna()
    by_concept = method == SplitMethod.CONCEPT
    leaks = brings_held_out_concept(rows[confirmed], rows, fixed if by_concept else {})
    _leave_out(rows, leaks.reindex(rows.index, fill_value=False), "adversarial_leaks")
    admitted = confirmed & rows["left_out"].isna()
    rows.loc[admitted, "split"] = "train"
    if by_concept and admitted.any():
        place(task, method, dict.fromkeys(concepts_of(rows[admitted]), "train"))


def _surplus(rows: pd.DataFrame, seed: int) -> "pd.Series[bool]":
    """In each split, a random draw of the commoner label's rows. Adversarial examples are the last to go."""
    kept = rows[rows["left_out"].isna()]
    kept = kept.assign(draw=drawn_order(kept["key"], seed)).sort_values(["adversarial", "draw"], ascending=False)
    counts = pd.crosstab(kept["split"], kept["label"])
    room = counts.min(axis=1) * (counts.shape[1] > 1)
    beyond = kept.groupby(["split", "label"]).cumcount() >= kept["split"].map(room)
    return beyond.reindex(rows.index, fill_value=False)


def _leave_out(rows: pd.DataFrame, which: "pd.Series[bool]", reason: str) -> None:
    rows.loc[which & rows["left_out"].isna(), "left_out"] = reason
