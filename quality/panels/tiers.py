"""How many of an item's annotators agree, beside the plausibility paper's shares."""

from django.utils.translation import gettext as _

from annotation.models import Task
from projects.charts import Axis, Bar, BarChart
from quality import papers
from quality.panels.parts import Link, Panel, Row

SHARES = Axis(format=".0%", include=[1])


def tiers_panel(task: Task, found: Row, link: Link) -> Panel:
    title, tiers = _("How many agree"), found["tiers"]
    panel = tiers["panel"]
    published, source = papers.tier_shares(task.kind, panel)
    bars = [
        Bar(
            (_("All {panel}") if row["agreeing"] == panel else _("At least {agreeing} of {panel}")).format(
                panel=panel, **row
            ),
            row["share"],
            link=link(at_least=row["agreeing"]),
            note=_("Paper: {share:.0%}").format(share=published[row["agreeing"]]) if published else "",
            reference=published.get(row["agreeing"]),
        )
        for row in tiers["shares"]
    ]
    meaning = _(
        "The share of items on which that many people give the same answer, among the {items:,} with {panel} or "
        "more judgments."
    ).format(**tiers)
    drawn = _("An item with more than {panel} counts by the chance that {panel} of them, drawn at random, agree.")
    chart = BarChart(title, bars, SHARES, references=source)
    return Panel("tiers", title, meaning, [("", chart)], [drawn.format(**tiers)] if tiers["items_with_more"] else [])
