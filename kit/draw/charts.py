"""Small charts as data, and their bokeh figures."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, Self

from kit.draw.marks import PALETTE

SERIES_INKS = ("blue", "red", "green", "violet", "amber")
MOST_TICKS = 14


class Bar(NamedTuple):
    """A value, with the ends of its interval if it is an estimate."""

    label: str
    value: float
    series: str = ""
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Bars:
    """A bar chart, with each label's series side by side. Values are chances, unless `per_cent` is off."""

    title: str
    bars: tuple[Bar, ...]
    per_cent: bool = True

    @classmethod
    def of(cls, title: str, chances: Mapping[Any, Fraction] | Mapping[Any, float]) -> Self:
        return cls(title, tuple(Bar(str(label), float(chance)) for label, chance in chances.items()))

    def __repr__(self) -> str:
        return f"<Chart: {self.title}>"

    def _ipython_display_(self) -> None:
        from kit.desk.bridge import show

        show(self)


def bar_chart(chances: Mapping[Any, Fraction] | Mapping[Any, float], title: str = "Odds") -> Bars:
    """A bokeh chart of some `Odds`, or of any chances by name, to show in a notebook."""
    return Bars.of(title, chances)


@lru_cache(maxsize=64)
def figure_json(chart: Bars) -> str:
    """The chart in the palette's light inks, which the browser swaps in a dark theme."""
    from bokeh.embed import json_item
    from bokeh.models import ColumnDataSource, NumeralTickFormatter, PlainText, Range1d, Title
    from bokeh.plotting import figure

    ink, faint, grid = (PALETTE[name][0] for name in ("ink", "pencil", "grid"))
    labels, series = (list(dict.fromkeys(getattr(bar, key) for bar in chart.bars)) for key in ("label", "series"))
    top = max((bar.high or bar.value for bar in chart.bars), default=0) or 1
    plot: Any = figure(sizing_mode="stretch_both", tools="hover", toolbar_location=None)
    plot.update(x_range=Range1d(-0.6, len(labels) - 0.4), y_range=Range1d(0, top * (1.1 + 0.2 * (len(series) > 1))))
    plot.update(background_fill_color=None, border_fill_color=None, outline_line_color=None)
    plot.title = Title(text=PlainText(chart.title), text_color=ink, text_font_size="12px")
    width, drawn = 0.8 / max(len(series), 1), []
    for number, name in enumerate(series):
        bars = [bar for bar in chart.bars if bar.series == name]
        columns = {key: [getattr(bar, key) for bar in bars] for key in Bar._fields}
        columns["x"] = [labels.index(bar.label) + width * (number - (len(series) - 1) / 2) for bar in bars]
        source, legend = ColumnDataSource(columns), {"legend_label": name} if name else {}
        colour = PALETTE[SERIES_INKS[number % len(SERIES_INKS)]][0]
        drawn.append(plot.vbar("x", width * 0.92, top="value", source=source, color=colour, **legend))
        if all(bar.low is not None for bar in bars):
            plot.segment("x", "low", "x", "high", source=source, color=ink, line_width=1.5)
    plot.hover[0].update(renderers=drawn, tooltips="@label @series: @value" + ("{0.0%}" if chart.per_cent else ""))
    plot.xaxis.ticker = list(range(0, len(labels), 1 + len(labels) // MOST_TICKS))
    plot.xaxis.major_label_overrides = {number: PlainText(label) for number, label in enumerate(labels)}
    plot.xaxis.major_label_orientation = 0.6 if sum(map(len, labels[:MOST_TICKS])) > 34 else 0
    if chart.per_cent and top > 0.7:
        plot.yaxis.ticker = [0, 0.25, 0.5, 0.75, 1]
    plot.yaxis.formatter = NumeralTickFormatter(format="0%" if chart.per_cent else "0.[0]")
    for axis in plot.axis:
        axis.update(major_label_text_color=ink, axis_line_color=faint)
        axis.update(major_tick_line_color=None, minor_tick_line_color=None)
    plot.xgrid.grid_line_color = None
    plot.ygrid.grid_line_color = grid
    for key in plot.legend:
        key.update(orientation="horizontal", location="top_center", label_text_color=ink, padding=0, margin=0)
        key.update(background_fill_color=None, border_line_color=None, label_text_font_size="11px")
    return json.dumps(json_item(plot))
