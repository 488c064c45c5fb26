"""A file of answers as one poll for each question."""

from collections.abc import Mapping

import pandas as pd

from annotation.aggregation.adaptive import Poll
from annotation.answer_files import AnswerFile
from annotation.answer_scales import Scale
from projects.tables.cells import parse_number


def polls_in(file: AnswerFile, scales: Mapping[str, Scale], truths: Mapping[str, pd.Series]) -> dict[str, Poll]:
    polls = {}
    for key, answers in file.frame.groupby("question", sort=False):
        scale = scales[str(key)]
        ordinal = scale.name != "nominal"
        labels = answers["label"].unique()
        options = scale.order or sorted(labels, key=lambda label: ((ordinal and parse_number(label)) or 0, label))
        polls[str(key)] = Poll(answers, options, ordinal, truths.get(str(key)))
    return polls
