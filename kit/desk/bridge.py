"""The widgets that talk to the browser: a bokeh figure's, with BokehJS itself, a file button and a click guard."""

import json
from collections.abc import Callable
from importlib.resources import files
from typing import Any

import anywidget
import ipywidgets
import traitlets
from IPython.display import display

from kit.desk.notebook import join_cell
from kit.draw.marks import PALETTE
from kit.files.disk import too_large


def static(*names: str) -> str:
    """Some of the desk's own scripts or styles, joined. Joining stands in for a build step."""
    return "\n".join((files("kit.desk") / "static" / name).read_text(encoding="utf-8") for name in names)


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


def discard(widget: ipywidgets.Widget) -> None:
    """Close a widget with its layout and style, which are widgets too and would otherwise stay for ever."""
    for part in (getattr(widget, "layout", None), getattr(widget, "style", None), widget):
        if part is not None:
            part.close()


Attempt = Callable[[Callable[[], object]], None]
"""Runs something for the player, and shows any refusal."""


class FileButton(Messenger):
    """It uploads if it `accept`s some endings, handing the bytes to `take`; otherwise it downloads from `give`."""

    _esm = static("transfer.js", "files.js")

    label = traitlets.Unicode().tag(sync=True)
    accept = traitlets.Unicode().tag(sync=True)
    limit = traitlets.Int().tag(sync=True)

    give: Callable[[], tuple[str, bytes]]
    take: Callable[[bytes, str], object]

    def __init__(self, attempt: Attempt) -> None:
        super().__init__()
        self._attempt, self._received = attempt, bytearray()

    def hear_download(self, view: str) -> None:
        def answer() -> None:
            name, content = self.give()
            self.send({"view": view, "name": name}, [content])

        self._attempt(answer)

    def hear_slice(self, start: int, buffers: list[memoryview]) -> None:
        self._received[start:] = buffers[0]

    def hear_file(self, name: str, size: int) -> None:
        content, self._received = bytes(self._received), bytearray()

        def accept() -> None:
            if size > self.limit:
                raise too_large(name, self.limit)
            self.take(content, name)

        self._attempt(accept)


class ClickGuard(Messenger):
    """It shows nothing, and keeps a click from landing on a control of its desk that has only just come."""

    _esm = static("bridge.js", "clicks.js")


class Plot(Bridge):
    _esm = static("bridge.js", "plot.js")

    palette = traitlets.Any(PALETTE).tag(sync=True)
    height = traitlets.Int(240).tag(sync=True)


def show(figure: Any, picture: Callable[[], bytes]) -> None:
    """Display a bokeh figure with no need of the internet, and with a picture for the saved notebook."""
    from bokeh.embed import json_item

    plot = Plot(figure=json.dumps(json_item(figure)), height=figure.height)
    join_cell(plot)
    data, _ = plot._repr_mimebundle_() or ({}, {})
    display(data | {"image/png": picture()}, raw=True)
