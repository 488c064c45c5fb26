import random
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from annotation import qualification
from annotation.assignment import claim
from annotation.cards import Lease
from annotation.identity import item_key
from annotation.judging import save_answers
from annotation.kinds import RANKING, Question
from annotation.models import Standing, Task
from projects.models import Membership

Truth = Mapping[str, Mapping[str, str]]
"""By item key, the answers that a careful annotator gives. For a typed question: words, with `;` between them."""


@dataclass
class SimulatedAnnotator:
    member: Membership
    task: Task
    truth: Truth
    care: float
    """The chance of giving the true answer and not a guess. At 0 the answer is always the last option."""
    chance: random.Random
    held: list[Lease] = field(default_factory=list)

    def take_test(self) -> bool:
        # A careful candidate is sure to pass and a careless one sure to fail, so that the demo always shows both.
        while qualification.standing_of(self.member, self.task) == Standing.TESTING:
            self.judge_next(care=1 if self.care else None)
        return qualification.standing_of(self.member, self.task) == Standing.PASSED

    def judge_next(self, care: float | None = None) -> None:
        self.held = self.held or claim(self.member, self.task, 1).assignments
        if self.held:
            save = partial(save_answers, self.member, self.task, self.held[0].id, self._answers(self.held[0], care))
            self.held = claim(self.member, self.task, 1, first=save).assignments

    def _answers(self, lease: Lease, care: float | None) -> Mapping[str, str]:
        truth = self.truth[item_key(lease.content[name] for name in self.task.spec.fields)]
        if self.task.kind != RANKING.key:
            return {each.key: self._answer(each, truth[each.key], care or self.care) for each in self.task.questions}
        places = [key for key in self.task.questions[0].option_keys if lease.content[key]]
        guess = dict(zip(truth, self.chance.sample(places, 2), strict=True))
        return truth if self.chance.random() < self.care else guess

    def _answer(self, question: Question, truth: str, care: float) -> str:
        keys = question.option_keys
        if not keys:
            return ",".join(self.chance.sample(truth.split(";"), 2))
        if not care:
            return keys[-1]
        near = keys[max(0, keys.index(truth) - 1) : keys.index(truth) + 2]
        return truth if self.chance.random() < care else self.chance.choice(near)
