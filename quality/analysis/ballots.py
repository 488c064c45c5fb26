import io
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from annotation.kinds import Question
from annotation.statistics.kappa_by_group import NO_GROUP
from annotation.statistics.periods import NO_TIME
from annotation.statistics.ratings import Booleans, Integers, Ratings
from projects.text import fold

MOST_PREDICATES = 200
COLUMNS = ("item", "worker", "time", "version", "predicate", "is_sampled", "answers")


@dataclass(frozen=True)
class Ballots:
    """A task's judgments as arrays of small numbers, which load fast enough to be filtered in a request."""

    questions: Sequence[Question]
    predicates: Sequence[str]
    item: Integers
    worker: Integers
    time: Integers
    """In seconds since 1970."""
    version: Integers
    predicate: Integers
    is_sampled: Booleans
    answers: NDArray[np.int16]
    """Questions by judgments: the place of the option, or -1."""

    @classmethod
    def of(
        cls, questions: Sequence[Question], judgments: pd.DataFrame, is_sampled: Booleans, predicates: pd.Series
    ) -> "Ballots":
        """`judgments` is a `judgment_frame` with details, and `predicates` has each item's, if the kind has any."""
        folded = predicates.map({name: fold(name) for name in predicates.unique()})
        commonest = folded.value_counts().index[:MOST_PREDICATES]
        place = pd.Series(commonest.get_indexer(pd.Index(folded)), predicates.index)
        since_1970 = pd.to_datetime(judgments["answered_at"], utc=True) - pd.Timestamp(0, tz=UTC)
        answers = [pd.Index(each.option_keys).get_indexer(pd.Index(judgments[each.key])) for each in questions]
        return cls(
            questions,
            predicates.groupby(folded).first()[commonest].tolist(),
            item=judgments["item"].to_numpy(np.int64),
            worker=judgments["worker"].to_numpy(np.int64),
            time=since_1970.dt.total_seconds().fillna(NO_TIME).to_numpy().astype(np.int64),
            version=judgments["version"].to_numpy(np.int32),
            predicate=place.reindex(judgments["item"], fill_value=NO_GROUP).to_numpy(np.int16),
            is_sampled=is_sampled,
            answers=np.array(answers, dtype=np.int16).reshape(len(questions), len(judgments)),
        )

    @classmethod
    def unpacked(cls, data: bytes) -> "Ballots":
        with np.load(io.BytesIO(data)) as arrays:
            questions, predicates = json.loads(arrays["names"].item())
            return cls(
                [Question.from_data(each) for each in questions], predicates, *(arrays[name] for name in COLUMNS)
            )

    def packed(self) -> bytes:
        names = json.dumps([[asdict(each) for each in self.questions], self.predicates])
        np.savez_compressed(data := io.BytesIO(), names=names, **{name: getattr(self, name) for name in COLUMNS})
        return data.getvalue()

    def answers_to(self, question: Question) -> Integers:
        return self.answers[self.questions.index(question)].astype(np.intp)

    def rows(self, question: Question, *, sampled: bool = True) -> Booleans:
        return (self.answers_to(question) >= 0) & (self.is_sampled | (not sampled))

    def ratings(self, question: Question, *, sampled: bool = True) -> Ratings:
        """In the order of `rows`."""
        rows = self.rows(question, sampled=sampled)
        return Ratings.of_numbers(
            self.item[rows], self.worker[rows], self.answers_to(question)[rows], question.option_keys
        )

    def votes_on(self, question: Question, items: Sequence[int]) -> dict[int, dict[int, str]]:
        """By item and worker, the key of the option."""
        rows = self.rows(question, sampled=False) & np.isin(self.item, items)
        votes: dict[int, dict[int, str]] = {item: {} for item in items}
        for item, worker, place in zip(
            self.item[rows], self.worker[rows], self.answers_to(question)[rows], strict=True
        ):
            votes[int(item)][int(worker)] = question.options[place].key
        return votes


def order_of(question: Question) -> list[str]:
    return question.ascending_keys if question.ordinal else []


def iso_time(seconds: int) -> str | None:
    return None if seconds == NO_TIME else datetime.fromtimestamp(int(seconds), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
