"""Kappa over time, by predicate and by version of the instructions."""

from bisect import bisect_left

from django.utils.translation import gettext as _

from projects.charts import Axis, Bar, BarChart, LineChart, Mark, Point, Series
from quality.naming import moment
from quality.panels.parts import Link, Panel, Row, item_count, reasons_of

MOST_BARS = 10


def periods_panel(found: Row, link: Link, mark: Mark) -> Panel:
    title, periods = _("Kappa over time"), found["periods"]
    meaning = _(
        "Items in the order of their last judgment, in groups of about equal size. A fall can mean tired or new "
        "annotators, or harder items. The band is the confidence interval."
    )
    if len(periods) < 2:
        note = _("This shows once 60 items have two judgments, made at different times.")
        return Panel("periods", title, meaning, notes=[note])
    points = [
        Point(
            place,
            period["fleiss_kappa"],
            period["kappa_interval"],
            link(since=period["since"], until=period["until"]),
            f"{moment(period['since'])} – {moment(period['until'])}",
        )
        for place, period in enumerate(periods)
    ]
    ends = [period["until"] for period in periods]
    # With their dates all the same, the ticks need only the time of day.
    part = slice(11, None) if ends[0][:10] == ends[-1][:10] else slice(5, 10)
    ticked = sorted({round(step * (len(ends) - 1) / 4) for step in range(5)})
    across = Axis(_("Time (UTC)"), ticks=[(place, moment(ends[place])[part]) for place in ticked])
    # Versions that began within one period share a line, which the latest names.
    begun = {bisect_left(ends, row["since"]): row["version"] for row in found["versions"][1:] if row["since"]}
    events = [Mark(max(place - 0.5, 0), f"v{version}") for place, version in begun.items()]
    chart = LineChart(title, [Series(_("Kappa"), points)], across, Axis(include=[0]), [mark], events)
    return Panel("periods", title, meaning, [("", chart)], reasons_of(periods))


def predicates_panel(found: Row, link: Link, mark: Mark) -> Panel:
    title, groups = _("Kappa by predicate"), found["predicates"]
    clearest = sorted(groups, key=lambda row: (not row["is_low"], (row["kappa_interval"] or [2, 2])[1]))[:MOST_BARS]
    shown = sorted(clearest, key=lambda row: 2 if row["fleiss_kappa"] is None else row["fleiss_kappa"])
    bars = [_kappa_bar(row["predicate"], row, link(predicate=row["predicate"])) for row in shown]
    notes = reasons_of(shown)
    if len(groups) > len(shown):
        notes.append(_("These are the {shown} most clearly low of {all}.").format(shown=len(shown), all=len(groups)))
    meaning = _(
        "A predicate far below the others is being read in different ways. The whiskers are confidence intervals, "
        "and orange marks a gap too large to be chance."
    )
    return Panel("predicates", title, meaning, [("", BarChart(title, bars, marks=[mark]))], notes)


def versions_panel(found: Row, link: Link, mark: Mark) -> Panel:
    title, shown = _("Kappa by version of the instructions"), found["versions"][-MOST_BARS:]
    name = _("Version {version}")
    bars = [_kappa_bar(name.format(**row), row, link(version=row["version"])) for row in shown]
    meaning = _("Whether a change of wording helped. Only judgments made under the same version are compared.")
    notes = [_("Each change to the instructions adds a bar here.")] if len(shown) < 2 else []
    charts = [("", BarChart(title, bars, marks=[mark]))] if bars else []
    return Panel("versions", title, meaning, charts, notes + reasons_of(shown))


def _kappa_bar(label: str, row: Row, link: str) -> Bar:
    return Bar(label, row["fleiss_kappa"], row["kappa_interval"], link, item_count(row["items"]), row["is_low"])
