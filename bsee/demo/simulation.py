import random
from collections.abc import Mapping
from dataclasses import dataclass

from annotation import qualification
from annotation.assignment import claim
from annotation.judging import save_answers
from annotation.kinds import Question
from annotation.models import Standing, Task
from projects.models import Membership


@dataclass
class SimulatedAnnotator:
    member: Membership
    task: Task
    truth: Mapping[str, Mapping[str, str]]
    care: float
    """The chance of giving the true answer. Otherwise the answer is a guess; at 0 it is always the last option."""
    chance: random.Random

    def take_test(self) -> bool:
        # A careful candidate is sure to pass and a careless one sure to fail, so that the demo always shows both.
        while qualification.standing_of(self.member, self.task) == Standing.TESTING:
            self.judge_next(care=1 if self.care else None)
        return qualification.standing_of(self.member, self.task) == Standing.PASSED

    def judge_next(self, care: float | None = None) -> None:
        for assignment in claim(self.member, self.task, 1).assignments:
            truth = self.truth[assignment.item.key]
            answers = {each.key: self._answer(each, truth[each.key], care or self.care) for each in self.task.questions}
            save_answers(assignment, answers)

    def _answer(self, question: Question, truth: str, care: float) -> str:
        if not care:
            return question.option_keys[-1]
        return truth if self.chance.random() < care else self.chance.choice(question.option_keys)
