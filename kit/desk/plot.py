"""A chart on a desk or under a cell."""

import traitlets
from IPython.display import display

from kit.desk.bridge import Bridge, static
from kit.desk.cells import join_cell
from kit.draw.charts import Bars, figure_json
from kit.draw.palette import PALETTE


class Plot(Bridge):
    _esm = static("bridge.js", "plot.js")

    palette = traitlets.Any(PALETTE).tag(sync=True)
    height = traitlets.Int(240).tag(sync=True)


def show(chart: Bars) -> None:
    plot = Plot(figure=figure_json(chart))
    plot.layout.max_width = "640px"
    join_cell(plot)
    display(plot)
