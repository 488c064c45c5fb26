"""A task's votes, with its gold answers and what people made of them, as the aggregation takes them."""

import pandas as pd

from annotation.aggregation.adaptive import Poll
from annotation.frames import gold_frame, gold_judgment_frame
from annotation.models import Task


def polls_of(task: Task, judgments: pd.DataFrame) -> dict[str, Poll]:
    """By question. `judgments` is a `judgment_frame`."""
    gold, on_gold = gold_frame(task), gold_judgment_frame(task)
    on_gold = on_gold[on_gold["worker"].isin(judgments["worker"].unique())]
    answers = pd.concat([judgments[on_gold.columns], on_gold], ignore_index=True) if len(on_gold) else judgments
    polls = {}
    for question in task.questions:
        given = answers.loc[answers[question.key].isin(question.option_keys), ["item", "worker", question.key]]
        truth = gold.loc[gold[question.key].isin(question.option_keys), question.key]
        given = given[~given["item"].isin(gold.index.difference(truth.index))]
        polls[question.key] = Poll(
            given.rename(columns={question.key: "label"}), question.ascending_keys, question.ordinal, truth
        )
    return polls
