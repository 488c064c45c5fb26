"""Which options people mix up."""

from django.utils.translation import gettext as _

from annotation.kinds import Question
from projects.charts import Axis, Bar, BarChart, Cell, HeatTable
from projects.charts.parts import Chart
from projects.templating import percent
from quality.naming import option_name
from quality.panels.parts import Link, Panel, Row, item_count


def options_panel(question: Question, found: Row, link: Link) -> Panel:
    title, options = _("Which options are confused"), found["options"]
    keys, notes = options["commonest"], []
    names = [option_name(question, key) for key in keys]
    cells = {
        (row["first"], row["second"]): Cell(
            percent(row["share"]),
            row["share"] if row["first"] == row["second"] else -min(1, 2 * row["share"]),
            link(option=row["first"], other_option=row["second"]),
            item_count(row["items"]),
        )
        for row in options["among_commonest"]
    }
    matrix = [[cells.get((first, second), Cell(percent(0))) for second in keys] for first in keys]
    charts: list[tuple[str, Chart]] = [("", HeatTable(title, names, names, matrix))]
    if options["used"] > 2 and options["most_confused"]:
        bars = [
            Bar(
                " ↔ ".join(option_name(question, row[side]) for side in ("first", "second")),
                row["share_of_disagreement"],
                link=link(option=row["first"], other_option=row["second"]),
                note=item_count(row["items"]),
            )
            for row in options["most_confused"]
        ]
        caption = _("Each pair's share of all disagreement")
        charts.append((caption, BarChart(caption, bars, Axis(format=".0%"))))
    if options["used"] > len(keys):
        notes.append(_("The table has the {shown} commonest of {all}.").format(shown=len(keys), all=options["used"]))
    meaning = _(
        "When one person gives the answer of a row, this is how often another gives that of each column to the "
        "same item. Orange is disagreement."
    )
    return Panel("options", title, meaning, charts, notes, is_wide=len(charts) > 1)
