"""How many of the workers whom a real study rejected are flagged, and how many whom it approved.

The data is EventsAdapt (Kauf, Ivanova et al., 2023), in the folder `events-adapt` under BSEE_SHARED_DATA. The flags'
thresholds were chosen on the workers with odd numbers, so the even ones are the test.
"""

import argparse
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from annotation.kinds.spec import Option, Question
from annotation.statistics.worker_flags import fails_gold
from benchmarks.harness import finish
from quality.analysis.ballots import Ballots
from quality.analysis.people import profiles

RATING = Question("label", "", "", tuple(Option(str(n), str(n), n) for n in range(1, 8)), ordinal=True)
DEFAULT_PASS_MARK = 0.8
FROM_ANSWERS = ["disagrees", "one_answer", "rushing"]


def read(name: str) -> pd.DataFrame:
    path = Path(os.environ.get("BSEE_SHARED_DATA", ""), "events-adapt", f"{name}.csv")
    if not path.is_file():
        raise SystemExit(f"Set BSEE_SHARED_DATA to the folder that holds events-adapt/{path.name}.")
    return pd.read_csv(path, dtype={"label": str}, converters={"worker": lambda name: int(name.removeprefix("w"))})


def flags_by_worker(surveys: pd.DataFrame, question: Question) -> pd.DataFrame:
    answers = read("answers")
    # Only whole surveys were timed.
    seconds = surveys.set_index("assignment")["work_seconds"] / answers["assignment"].value_counts()
    answers = answers.assign(seconds=answers["assignment"].map(seconds), answered_at=None, version=1)
    judgments = answers.drop_duplicates(["item", "worker"], keep="last").reset_index(drop=True)
    ballots = Ballots.of([question], judgments, np.ones(len(judgments), bool), pd.Series(dtype=object))
    found = {each["member"]: {flag["flag"] for flag in each["flags"]} for each in profiles(ballots, judgments)}
    flags = pd.DataFrame({name: {worker: name in theirs for worker, theirs in found.items()} for name in FROM_ANSWERS})
    checks = read("check_answers").merge(read("check_truth"), on="item", suffixes=("", "_truth"))
    is_right = (checks["label"] == checks["label_truth"]).groupby(checks["worker"])
    failed = is_right.agg(lambda theirs: fails_gold(int(theirs.sum()), len(theirs), DEFAULT_PASS_MARK))
    flags["any_without_gold"] = flags.any(axis=1)
    flags["fails_gold"] = failed.reindex(flags.index, fill_value=False)
    return flags.assign(any=flags.any(axis=1))


def counts(flags: pd.DataFrame, groups: dict[str, pd.Series]) -> dict[str, Any]:
    members = {name: flags[is_in[flags.index]] for name, is_in in groups.items()}
    return {name: {"workers": len(each), **each.sum().to_dict()} for name, each in members.items()}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.worker_flags", description=__doc__)
    parser.add_argument("--unordered", action="store_true", help="take the ratings for seven options with no order")
    question, surveys = replace(RATING, ordinal=not parser.parse_args().unordered), read("assignments")
    flags = flags_by_worker(surveys, question)
    is_rejected = (surveys["status"] == "Rejected").groupby(surveys["worker"]).any()
    is_kept = surveys["passed_authors_filter"].astype(bool).groupby(surveys["worker"]).all()
    groups = {"rejected": is_rejected, "approved": ~is_rejected, "approved_and_kept_by_authors": ~is_rejected & is_kept}
    is_odd = flags.index % 2 == 1
    halves = {"test": flags[~is_odd], "tuning": flags[is_odd], "all": flags}
    finish(
        {name: counts(half, groups) for name, half in halves.items()},
        {"every_worker_was_judged": len(flags) == surveys["worker"].nunique()},
    )


if __name__ == "__main__":
    main()
