"""One question's figures as charts, each with a sentence on what it means and links to the items behind it."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation.kinds import Question
from annotation.models import Task
from annotation.statistics.worker_flags import FEWEST_ITEMS
from projects.charts import Axis, Bar, BarChart, Cell, HeatTable, LineChart, Mark, Point, Series
from projects.charts.parts import Chart
from projects.templating import figure, percent
from quality import papers
from quality.naming import item_rows, items_link, member_names, moment, option_name, paired_members
from quality.regression_panel import regression_panel

MOST_BARS = 10
NARROW_MATRIX = 5
SHARES = Axis(format=".0%", include=[1])
Row = Mapping[str, Any]


@dataclass(frozen=True)
class Panel:
    table: str
    title: str
    meaning: str
    charts: Sequence[tuple[str, Chart]] = ()
    """Each with its caption, if it needs one."""
    notes: Sequence[str] = ()
    is_wide: bool = False


def item_count(count: int) -> str:
    return ngettext("{count:,} item", "{count:,} items", count).format(count=count)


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
        return _reasons([{"reasons": {k: v for k, v in self.found["reasons"].items() if k != "regression"}}])

    def panels(self) -> list[Panel]:
        if not self.found["items"]:
            return []
        by_predicate = [self._predicates()] if self.found["predicates"] else []
        return [self._periods(), *by_predicate, self._versions(), self._tiers(), self._options(), self._pairs()]

    @cached_property
    def disputed(self) -> Sequence[Row]:
        return item_rows(
            self.task, self.question, {row["item"]: row["votes"] for row in self.found["disputed"]["most"]}
        )

    def disputed_link(self) -> str:
        return self.link(disputed="true")

    def _periods(self) -> Panel:
        title, periods = _("Kappa over time"), self.found["periods"]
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
                self.link(since=period["since"], until=period["until"]),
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
        begun = {bisect_left(ends, row["since"]): row["version"] for row in self.found["versions"][1:] if row["since"]}
        events = [Mark(max(place - 0.5, 0), f"v{version}") for place, version in begun.items()]
        chart = LineChart(title, [Series(_("Kappa"), points)], across, Axis(include=[0]), [self.mark], events)
        return Panel("periods", title, meaning, [("", chart)], _reasons(periods))

    def _predicates(self) -> Panel:
        title, groups = _("Kappa by predicate"), self.found["predicates"]
        clearest = sorted(groups, key=lambda row: (not row["is_low"], (row["kappa_interval"] or [2, 2])[1]))[:MOST_BARS]
        shown = sorted(clearest, key=lambda row: 2 if row["fleiss_kappa"] is None else row["fleiss_kappa"])
        bars = [_kappa_bar(row["predicate"], row, self.link(predicate=row["predicate"])) for row in shown]
        notes = _reasons(shown)
        if len(groups) > len(shown):
            notes.append(
                _("These are the {shown} most clearly low of {all}.").format(shown=len(shown), all=len(groups))
            )
        meaning = _(
            "A predicate far below the others is being read in different ways. The whiskers are confidence intervals, "
            "and orange marks a gap too large to be chance."
        )
        return Panel("predicates", title, meaning, [("", BarChart(title, bars, marks=[self.mark]))], notes)

    def _versions(self) -> Panel:
        title, shown = _("Kappa by version of the instructions"), self.found["versions"][-MOST_BARS:]
        name = _("Version {version}")
        bars = [_kappa_bar(name.format(**row), row, self.link(version=row["version"])) for row in shown]
        meaning = _("Whether a change of wording helped. Only judgments made under the same version are compared.")
        notes = [_("Each change to the instructions adds a bar here.")] if len(shown) < 2 else []
        charts = [("", BarChart(title, bars, marks=[self.mark]))] if bars else []
        return Panel("versions", title, meaning, charts, notes + _reasons(shown))

    def _tiers(self) -> Panel:
        title, tiers = _("How many agree"), self.found["tiers"]
        panel = tiers["panel"]
        published, source = papers.tier_shares(self.task.kind, panel)
        bars = [
            Bar(
                (_("All {panel}") if row["agreeing"] == panel else _("At least {agreeing} of {panel}")).format(
                    panel=panel, **row
                ),
                row["share"],
                link=self.link(at_least=row["agreeing"]),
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
        return Panel(
            "tiers", title, meaning, [("", chart)], [drawn.format(**tiers)] if tiers["items_with_more"] else []
        )

    def _options(self) -> Panel:
        title, options = _("Which options are confused"), self.found["options"]
        keys, notes = options["commonest"], []
        names = [option_name(self.question, key) for key in keys]
        cells = {
            (row["first"], row["second"]): Cell(
                percent(row["share"]),
                row["share"] if row["first"] == row["second"] else -min(1, 2 * row["share"]),
                self.link(option=row["first"], other_option=row["second"]),
                item_count(row["items"]),
            )
            for row in options["among_commonest"]
        }
        matrix = [[cells.get((first, second), Cell(percent(0))) for second in keys] for first in keys]
        charts: list[tuple[str, Chart]] = [("", HeatTable(title, names, names, matrix))]
        if options["used"] > 2 and options["most_confused"]:
            bars = [
                Bar(
                    " ↔ ".join(option_name(self.question, row[side]) for side in ("first", "second")),
                    row["share_of_disagreement"],
                    link=self.link(option=row["first"], other_option=row["second"]),
                    note=item_count(row["items"]),
                )
                for row in options["most_confused"]
            ]
            caption = _("Each pair's share of all disagreement")
            charts.append((caption, BarChart(caption, bars, Axis(format=".0%"))))
        if options["used"] > len(keys):
            notes.append(
                _("The table has the {shown} commonest of {all}.").format(shown=len(keys), all=options["used"])
            )
        meaning = _(
            "When one person gives the answer of a row, this is how often another gives that of each column to the "
            "same item. Orange is disagreement."
        )
        return Panel("options", title, meaning, charts, notes, is_wide=len(charts) > 1)

    def _pairs(self) -> Panel:
        title, pairs = _("Each pair of annotators"), self.found["pairs"]
        name_of, usual = member_names(self.task, paired_members(self.found)), self.found["fleiss_kappa"] or 0
        cells = {}
        for row in pairs["among_busiest"]:
            kappa = row["cohen_kappa"] if row["items"] >= FEWEST_ITEMS else None
            strength = 0 if kappa is None else kappa if kappa >= usual / 2 else min(kappa - usual, 0)
            hint = _("{items}, {share} raw agreement").format(
                items=item_count(row["items"]), share=percent(row["percent_agreement"])
            )
            cell = Cell(figure(kappa), strength, self.link(member=row["first"], other_member=row["second"]), hint)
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
                    link=self.link(member=row["first"], other_member=row["second"]),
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

    @cached_property
    def regression(self) -> dict[str, Any] | None:
        if not (found := self.found.get("regression")):
            return None
        return regression_panel(self.task, found, self.link)


def boards_of(task: Task, figures: Row) -> list[QuestionBoard]:
    found = figures["questions"]
    return [QuestionBoard(task, each, found[each.key]) for each in task.shown_questions if each.key in found]


def _kappa_bar(label: str, row: Row, link: str) -> Bar:
    return Bar(label, row["fleiss_kappa"], row["kappa_interval"], link, item_count(row["items"]), row["is_low"])


def _reasons(rows: Sequence[Row]) -> list[str]:
    return [_(reason) for reason in sorted({reason for row in rows for reason in row["reasons"].values()})]
