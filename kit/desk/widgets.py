"""A desk's own widgets, a file button and a click guard, and the scripts and styles that they all use."""

from collections.abc import Callable
from importlib.resources import files

import ipywidgets
import traitlets

from kit.draw.bridge import BRIDGE, Messenger
from kit.files.disk import too_large


def static(*names: str) -> str:
    """Some of the desk's own scripts or styles, joined. Joining stands in for a build step."""
    return "\n".join((files("kit.desk") / "static" / name).read_text(encoding="utf-8") for name in names)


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

    _esm = BRIDGE + static("clicks.js")
