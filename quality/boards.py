"""One question's part of the dashboard."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from annotation.kinds import Question
from annotation.models import Task
from projects.charts import Mark
from quality import papers
from quality.naming import item_rows, items_link
from quality.panels.kappa import periods_panel, predicates_panel, versions_panel
from quality.panels.options import options_panel
from quality.panels.pairs import pairs_panel
from quality.panels.parts import Panel, Row, reasons_of
from quality.panels.regression import regression_panel
from quality.panels.tiers import tiers_panel


@dataclass(frozen=True)
class QuestionBoard:
    task: Task
    question: Question
    found: Row

    @cached_property
    def mark(self) -> Mark:
        return papers.kappa_mark(self.question.key)

    def link(self, **selection: Any) -> str:
        return items_link(self.task, self.question, **selection)

    def scale(self) -> dict[str, Any] | None:
        """Where kappa, its interval and the paper's figure lie between 0 and 1."""

        def at(kappa: float) -> str:
            return f"{100 * min(1, max(0, kappa)):.1f}%"

        if (kappa := self.found["fleiss_kappa"]) is None:
            return None
        interval = [at(end) for end in self.found["kappa_interval"] or ()]
        return {"kappa": at(kappa), "interval": interval, "mark": at(self.mark.value)}

    def reasons(self) -> list[str]:
        return reasons_of([{"reasons": {k: v for k, v in self.found["reasons"].items() if k != "regression"}}])

    def panels(self) -> list[Panel]:
        found, link = self.found, self.link
        if not found["items"]:
            return []
        return [
            periods_panel(found, link, self.mark),
            *([predicates_panel(found, link, self.mark)] if found["predicates"] else []),
            versions_panel(found, link, self.mark),
            tiers_panel(self.task, found, link),
            options_panel(self.question, found, link),
            pairs_panel(self.task, found, link),
        ]

    @cached_property
    def disputed(self) -> Sequence[Row]:
        return item_rows(
            self.task, self.question, {row["item"]: row["votes"] for row in self.found["disputed"]["most"]}
        )

    def disputed_link(self) -> str:
        return self.link(disputed="true")

    @cached_property
    def regression(self) -> dict[str, Any] | None:
        if not (found := self.found.get("regression")):
            return None
        return regression_panel(self.task, found, self.link)


def boards_of(task: Task, figures: Row) -> list[QuestionBoard]:
    found = figures["questions"]
    return [QuestionBoard(task, each, found[each.key]) for each in task.shown_questions if each.key in found]
