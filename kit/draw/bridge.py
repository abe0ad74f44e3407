"""A bokeh figure as a widget in a notebook's cell, with BokehJS itself sent from the kernel."""

import json
from collections.abc import Callable
from importlib.resources import files
from typing import Any, Protocol

import anywidget
import traitlets
from IPython.core.getipython import get_ipython
from IPython.display import display

from kit.draw.marks import PALETTE

BRIDGE, _PLOT = ((files("kit.draw") / "static" / name).read_text("utf-8") for name in ("bridge.js", "plot.js"))


class Closable(Protocol):
    def close(self) -> None: ...


_latest: dict[str, tuple[str, list[Closable]]] = {}
"""For each cell, its latest run and the desks that the run made."""


def join_cell(widget: Closable) -> tuple[str, int]:
    """Close the widgets of this cell's last run; give the cell's id, and how many this run has made before."""
    request: dict[str, Any] = getattr(get_ipython(), "parent_header", None) or {}
    cell, run = request.get("metadata", {}).get("cellId", ""), request.get("msg_id", "")
    if not cell:
        return "", 0
    last_run, widgets = _latest.get(cell, (run, []))
    while last_run != run and widgets:
        widgets.pop().close()
    _latest[cell] = (run, [*widgets, widget])
    return cell, len(widgets)


class Messenger(anywidget.AnyWidget):
    """A widget that hands each message from the browser to its method `hear_<type>`."""

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        self.on_msg(self._receive)

    def _receive(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        fields = dict(message) | ({"buffers": buffers} if buffers else {})
        getattr(self, f"hear_{fields.pop('type')}")(**fields)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


class Bridge(Messenger):
    figure = traitlets.Unicode().tag(sync=True)

    def hear_bokeh(self) -> None:
        script = files("bokeh") / "server" / "static" / "js" / "bokeh.min.js"
        self.send({"type": "bokeh"}, [script.read_bytes()])


class Plot(Bridge):
    _esm = BRIDGE + _PLOT

    palette = traitlets.Any(PALETTE).tag(sync=True)
    height = traitlets.Int(240).tag(sync=True)


def show(figure: Any, picture: Callable[[], bytes]) -> None:
    """Display a bokeh figure with no need of the internet, and with a picture for the saved notebook."""
    from bokeh.embed import json_item

    plot = Plot(figure=json.dumps(json_item(figure)), height=figure.height)
    join_cell(plot)
    data, _ = plot._repr_mimebundle_() or ({}, {})
    display(data | {"image/png": picture()}, raw=True)
