"""The regression of salience on sufficiency and necessity, beside the paper's."""

from typing import Any

from django.utils.translation import gettext as _

from annotation.models import Task
from projects.charts import Axis, Bar, BarChart, Cell, HeatTable
from projects.templating import percent
from quality import papers
from quality.panels.parts import Link, Row

R_SQUARED = Axis(format=".3f", ticks=[(0, "0"), (0.5, "0.5"), (1, "1")])


def regression_panel(task: Task, found: Row, link: Link) -> dict[str, Any]:
    question_of = {each.key: each for each in task.shown_questions}
    down, across = question_of["sufficiency"], question_of["necessity"]
    cells = {
        (row[down.key], row[across.key]): Cell(
            percent(row["share"]),
            row["share"],
            link(sufficiency=row[down.key], necessity=row[across.key]),
            _("Judgments: {judgments:,}").format(**row),
        )
        for row in found["cells"]
    }
    title = _("How often each pair of answers is called salient")
    return dict(found) | {
        "fit": BarChart("R²", [Bar("R²", found["r_squared"], link=link())], R_SQUARED, [papers.r_squared_mark()]),
        "terms": [
            row
            | {
                "name": question_of[row["term"]].title if row["term"] in question_of else _("Intercept"),
                "paper": papers.COEFFICIENTS.get(row["term"]),
            }
            for row in found["terms"]
        ],
        "grid": HeatTable(
            title,
            [option.label for option in down.options],
            [option.label for option in across.options],
            [[cells.get((first, second)) for second in across.option_keys] for first in down.option_keys],
            f"{down.title} ↓ {across.title} →",
        ),
    }
