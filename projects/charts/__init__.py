"""Charts drawn on the server. Put one in a page as `{{ chart }}`, and link `css/charts.css`.

Positions are percentages, so a chart fills any width while its text keeps the page's size, font and colours. There is
no inline style or script. Every text is escaped, and arrives already translated.
"""

from projects.charts.bars import Bar, BarChart
from projects.charts.heat import Cell, HeatTable
from projects.charts.lines import LineChart, Point, Series
from projects.charts.parts import Axis, Mark

__all__ = ["Axis", "Bar", "BarChart", "Cell", "HeatTable", "LineChart", "Mark", "Point", "Series"]
