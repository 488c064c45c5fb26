"""Adaptive overlap beside a majority of the maximum number of votes, over many random orders of the answers."""

import time
from argparse import ArgumentParser

import pandas as pd
from threadpoolctl import threadpool_limits

from annotation.aggregation.adaptive import Poll
from annotation.aggregation.aggregate import aggregate
from annotation.aggregation.replay import replay
from benchmarks.crowd_sets import add_data_option, crowd_sets, rated_events
from benchmarks.harness import finish
from benchmarks.simulated_votes import Crowd, simulate

BUDGET, MAXIMUM = 4.5, 9
SMALL_SET_ITEMS = 1000


def measure(crowd: Crowd, seeds: int) -> dict[str, float]:
    """Large sets vary less between seeds, and get a tenth of them."""
    polls, runs = {"label": Poll(crowd.answers, crowd.options, crowd.ordinal)}, []
    for seed in range(seeds if crowd.answers["item"].nunique() <= SMALL_SET_ITEMS else max(2, seeds // 10)):
        start = time.process_time()
        run = replay(polls, budget=BUDGET, maximum=MAXIMUM, seed=seed)
        labels = aggregate(run.polls["label"].answers, crowd.options, ordinal=crowd.ordinal).labels
        seconds = time.process_time() - start
        # The same seed gives the same order, so these votes include the ones that the policy drew.
        full = replay(polls, budget=MAXIMUM, maximum=MAXIMUM, seed=seed)
        runs.append(
            {
                "adaptive": crowd.accuracy(labels["label"]),
                "majority": crowd.majority_accuracy(full.polls["label"].answers),
                "adaptive_judgments": run.spent / run.items,
                "majority_judgments": full.spent / full.items,
                "seconds": seconds,
            }
        )
    table = pd.DataFrame(runs)
    gain = table["adaptive"] - table["majority"]
    figures = {**table.mean(), "gain": gain.mean(), "gain_deviation": gain.std(), "seeds": len(runs)}
    return {str(name): round(float(value), 2) for name, value in figures.items()}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_data_option(parser)
    parser.add_argument("--seeds", type=int, default=30)
    options = parser.parse_args()
    threadpool_limits(1)

    sets = {name: measure(crowd, options.seeds) for name, crowd in crowd_sets(options.data).items()}
    others = {
        "events-adapt": rated_events(options.data),
        "mixed workers": simulate(2000, 60, 9, [0.9, 0.8, 0.7, 0.5], difficulty=0.5),
        "equal workers": simulate(2000, 60, 9, [0.75], difficulty=0.5),
        "sparse, 4 options": simulate(2000, 2000, 9, [0.9, 0.8, 0.6, 0.25], shares=[0.25] * 4, difficulty=0.5),
        "ordinal, 5 steps": simulate(2000, 60, 9, [0.8, 0.6, 0.4], shares=[0.2] * 5, ordinal=True, difficulty=0.5),
        "20,000 items": simulate(20_000, 300, 9, [0.9, 0.8, 0.7, 0.5], difficulty=0.5),
    }
    gains = [row["gain"] for row in sets.values()]
    checks = {"as accurate on average": sum(gains) >= 0, "never more than a point behind": min(gains) >= -1}
    finish(sets | {name: measure(crowd, options.seeds) for name, crowd in others.items()}, checks)


if __name__ == "__main__":
    main()
