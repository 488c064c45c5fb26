"""The adaptive policy, fed recorded answers in place of live ones."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from annotation.aggregation import adaptive
from annotation.aggregation.adaptive import Poll
from projects.errors import Refusal


@dataclass(frozen=True)
class Replay:
    polls: dict[str, Poll]
    """With only the answers that the policy drew."""
    sample: pd.Index
    """The items that got the maximum for the sake of kappa."""
    items: int
    spent: int
    at_maximum: int
    """What the maximum for every item would have cost. Known items count in none of these three."""


def replay(polls: Mapping[str, Poll], *, budget: float, maximum: int, seed: int = 0, sample: bool = False) -> Replay:
    """Spend a mean of `budget` judgments an item, or as many as were recorded.

    A judgment answers all the questions about an item. An item's workers are drawn in a random order, which the seed
    fixes whatever the order of the rows; where one left a question out, the next one's answer stands in. The answers
    to known items are all there from the start and, as in a live task, are not paid from the budget.
    """
    if not 1 <= budget < np.inf or maximum < 1:
        raise Refusal("The budget and the maximum must be numbers of at least one judgment an item.")
    random = np.random.default_rng(seed)
    items, queues = _queues(list(polls.values()), random)
    recorded = np.max([np.bincount(queue["item"], minlength=len(items)) for queue in queues], axis=0)
    truths = [
        None if poll.truth is None else poll.truth.reindex(items).reset_index(drop=True) for poll in polls.values()
    ]
    is_known = np.all([np.zeros(len(items), bool) if truth is None else truth.notna() for truth in truths], axis=0)

    # In random order, which settles equal doubt and makes the first few a random sample.
    work = random.permutation(np.flatnonzero(~is_known))
    ceiling = pd.Series(recorded[work], index=work).clip(upper=min(maximum, recorded.max(initial=0)))
    sampled = work[: adaptive.sample_size(budget, maximum, len(work)) if sample else 0]
    taken = recorded.copy()
    taken[work] = ceiling.clip(upper=min(adaptive.opening(budget, maximum), recorded.max(initial=0)))
    taken[sampled] = ceiling[sampled]

    def is_drawn(queue: pd.DataFrame) -> NDArray[np.bool_]:
        return queue["turn"].to_numpy() < taken[queue["item"].to_numpy()]

    while (left := adaptive.allowance(budget, len(work)) - int(taken[work].sum())) > 0:
        so_far = [
            poll._replace(answers=queue[is_drawn(queue)], truth=truth)
            for poll, queue, truth in zip(polls.values(), queues, truths, strict=True)
        ]
        count = min(left, adaptive.step_size(len(work)))
        chosen = adaptive.next_items(so_far, pd.Series(taken[work], index=work), ceiling, count)
        if chosen.empty:
            break
        taken[chosen] += 1
    drawn = {
        key: poll._replace(answers=poll.answers[is_drawn(queue)])
        for (key, poll), queue in zip(polls.items(), queues, strict=True)
    }
    return Replay(drawn, items[np.sort(sampled)], len(work), int(taken[work].sum()), int(ceiling.sum()))


def _queues(polls: list[Poll], random: np.random.Generator) -> tuple[pd.Index, list[pd.DataFrame]]:
    """The items, and each poll's answers with their `turn` to be drawn, from 0.

    Numbers replace the ids, which would otherwise be sorted again at every step.
    """
    rows = pd.concat([poll.answers[["item", "worker", "label"]] for poll in polls], ignore_index=True)
    item, items = pd.factorize(rows["item"], sort=True)
    worker, workers = pd.factorize(rows["worker"], sort=True)
    judgments, judgment = np.unique_inverse(item * len(workers) + worker)
    rows = rows.assign(
        item=item,
        worker=worker,
        label=rows["label"].astype("category"),
        poll=np.repeat(np.arange(len(polls)), [len(poll.answers) for poll in polls]),
        lot=random.random(len(judgments))[judgment],
    )
    rows["turn"] = rows.sort_values("lot").groupby(["poll", "item"]).cumcount()
    return items, [rows[rows["poll"] == number] for number in range(len(polls))]
