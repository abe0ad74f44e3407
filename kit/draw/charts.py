"""Small charts as data, and their bokeh figures."""

import io
import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

from kit.draw.marks import LIGHT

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

    def picture(self) -> bytes:
        """The chart as a PNG, which a saved notebook shows where no script runs."""
        from matplotlib.figure import Figure

        figure = Figure(figsize=(6.4, 2.4), layout="constrained")
        axes = figure.add_subplot()
        for name, colour, bars, places, width in self.series():
            axes.bar(places, [bar.value for bar in bars], width, color=colour, label=name.replace("$", r"\$"))
            if all(bar.low is not None for bar in bars):
                axes.vlines(places, [bar.low or 0 for bar in bars], [bar.high or 0 for bar in bars], LIGHT["ink"])
        ticks = range(0, len(self.labels), 1 + len(self.labels) // MOST_TICKS)
        axes.set_xticks(ticks, [self.labels[n] for n in ticks], parse_math=False, rotation=math.degrees(self.slant))
        axes.yaxis.set_major_formatter("{x:.0%}" if self.per_cent else "{x:g}")
        axes.set_title(self.title, loc="left", size=10, parse_math=False)
        axes.spines[["top", "right"]].set_visible(False)
        if any(bar.series for bar in self.bars):
            axes.legend(frameon=False, fontsize=8)
        figure.savefig(file := io.BytesIO(), format="png")
        return file.getvalue()

    @cached_property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(bar.label for bar in self.bars))

    @property
    def slant(self) -> float:
        """The angle, in radians, at which the labels fit."""
        return 0.6 if sum(map(len, self.labels[:MOST_TICKS])) > 34 else 0

    def series(self) -> Iterator[tuple[str, str, list[Bar], list[float], float]]:
        """Each series' name, colour and bars, with where they stand and how wide they are."""
        names = list(dict.fromkeys(bar.series for bar in self.bars))
        for number, name in enumerate(names):
            bars, room = [bar for bar in self.bars if bar.series == name], 0.8 / len(names)
            places = [self.labels.index(bar.label) + room * (number - (len(names) - 1) / 2) for bar in bars]
            yield name, LIGHT[SERIES_INKS[number % len(SERIES_INKS)]], bars, places, 0.92 * room

    def _ipython_display_(self) -> None:
        from kit.draw.bridge import show

        show(bars_figure(self), self.picture)


@lru_cache(maxsize=64)
def figure_json(chart: Bars) -> str:
    """The chart for a desk's panel, which it fills."""
    from bokeh.embed import json_item

    plot = bars_figure(chart)
    plot.sizing_mode = "stretch_both"
    return json.dumps(json_item(plot))


def bars_figure(chart: Bars) -> Any:
    """The chart in the palette's light inks, which the browser swaps in a dark theme."""
    from bokeh.models import ColumnDataSource, NumeralTickFormatter, PlainText, Range1d, Title
    from bokeh.plotting import figure

    ink, faint, grid = (LIGHT[name] for name in ("ink", "pencil", "grid"))
    labels, series = chart.labels, list(chart.series())
    top = max((bar.high or bar.value for bar in chart.bars), default=0) or 1
    plot: Any = figure(width=640, height=240, tools="hover", toolbar_location=None)
    plot.update(x_range=Range1d(-0.6, len(labels) - 0.4), y_range=Range1d(0, top * (1.1 + 0.2 * (len(series) > 1))))
    plot.update(background_fill_color=None, border_fill_color=None, outline_line_color=None)
    plot.title = Title(text=PlainText(chart.title), text_color=ink, text_font_size="12px")
    drawn = []
    for name, colour, bars, places, width in series:
        source = ColumnDataSource({key: [getattr(bar, key) for bar in bars] for key in Bar._fields} | {"x": places})
        legend = {"legend_label": name} if name else {}
        drawn.append(plot.vbar("x", width, top="value", source=source, color=colour, **legend))
        if all(bar.low is not None for bar in bars):
            plot.segment("x", "low", "x", "high", source=source, color=ink, line_width=1.5)
    plot.hover[0].update(renderers=drawn, tooltips="@label @series: @value" + ("{0.0%}" if chart.per_cent else ""))
    plot.xaxis.ticker = list(range(0, len(labels), 1 + len(labels) // MOST_TICKS))
    plot.xaxis.major_label_overrides = {number: PlainText(label) for number, label in enumerate(labels)}
    plot.xaxis.major_label_orientation = chart.slant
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
    return plot
