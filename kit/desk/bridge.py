"""The widget that carries a bokeh figure to the browser, along with BokehJS itself."""

from functools import cache
from importlib.resources import files
from typing import Any

import anywidget
import ipywidgets
import traitlets


@cache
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
