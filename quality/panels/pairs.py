"""Cohen's kappa of each two annotators."""

from django.utils.translation import gettext as _

from annotation.models import Task
from annotation.statistics.worker_flags import FEWEST_ITEMS
from projects.charts import Bar, BarChart, Cell, HeatTable, Mark
from projects.charts.parts import Chart
from projects.templating import figure, percent
from quality.naming import member_names, paired_members
from quality.panels.parts import Link, Panel, Row, item_count

NARROW_MATRIX = 5


def pairs_panel(task: Task, found: Row, link: Link) -> Panel:
    title, pairs = _("Each pair of annotators"), found["pairs"]
    name_of, usual = member_names(task, paired_members(found)), found["fleiss_kappa"] or 0
    cells = {}
    for row in pairs["among_busiest"]:
        kappa = row["cohen_kappa"] if row["items"] >= FEWEST_ITEMS else None
        strength = 0 if kappa is None else kappa if kappa >= usual / 2 else min(kappa - usual, 0)
        hint = _("{items}, {share} raw agreement").format(
            items=item_count(row["items"]), share=percent(row["percent_agreement"])
        )
        cell = Cell(figure(kappa), strength, link(member=row["first"], other_member=row["second"]), hint)
        cells[row["first"], row["second"]] = cells[row["second"], row["first"]] = cell
    members = sorted(pairs["busiest"], key=lambda member: name_of[member].casefold())
    names = [name_of[member] for member in members]
    matrix = [[cells.get((first, second)) for second in members] for first in members]
    charts: list[tuple[str, Chart]] = [("", HeatTable(title, names, names, matrix))]
    notes = []
    if any(cell.text == figure(None) for cell in cells.values()):
        note = _("A dash means fewer than {count} shared items, or that both always gave the same one answer.")
        notes.append(note.format(count=FEWEST_ITEMS))
    if len(cells) < len(members) * (len(members) - 1):
        notes.append(_("A blank means no shared item."))
    if pairs["annotators"] > len(members):
        note = _("The table has the {shown} busiest of {all:,} annotators.")
        notes.append(note.format(shown=len(members), all=pairs["annotators"]))
    if pairs["annotators"] > len(members) and pairs["lowest"]:
        bars = [
            Bar(
                f"{name_of[row['first']]} ↔ {name_of[row['second']]}",
                row["cohen_kappa"],
                link=link(member=row["first"], other_member=row["second"]),
                note=item_count(row["items"]),
            )
            for row in pairs["lowest"]
        ]
        caption, overall = _("The pairs that agree least"), _("Overall: {kappa:z.2f}").format(kappa=usual)
        charts.append((caption, BarChart(caption, bars, marks=[Mark(usual, overall)])))
    meaning = _(
        "Cohen's kappa on the items that both judged. Orange is under half of the overall kappa: a whole row of it "
        "is one person who disagrees with everybody."
    )
    return Panel("pairs", title, meaning, charts, notes, is_wide=len(members) > NARROW_MATRIX)
