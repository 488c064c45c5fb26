"""Annotators in a release are numbers, which they keep from version to version."""

import pandas as pd

from annotation.models import Task
from datasets.models import Pseudonym


def pseudonyms_for(task: Task, answers: pd.DataFrame) -> dict[int, str]:
    """By member id. `answers` has `worker`, `item`, `question` and `label`. The caller holds `lock_placements`.

    Newcomers are numbered by a hash of their own answers, which the release shows anyway. So a number says nothing
    of a name or of who joined first, and the same judgments get the same numbers on any site.
    """
    known = list(task.pseudonyms.all())
    new = answers[~answers["worker"].isin([each.member_id for each in known])]
    hashes = pd.util.hash_pandas_object(new[["item", "question", "label"]], index=False)
    members = hashes.groupby(new["worker"].to_numpy()).sum().sort_values(kind="stable").index.tolist()
    known += Pseudonym.objects.bulk_create(
        Pseudonym(task=task, member_id=member, number=number) for number, member in enumerate(members, len(known) + 1)
    )
    return {each.member_id: str(each) for each in known}
