"""A first screen that lists some desks, and shows the one that is chosen."""

import pkgutil
from collections.abc import Mapping
from typing import Any

import ipywidgets
import traitlets

from kit.desk.widgets import discard, static
from kit.draw.bridge import BRIDGE, Messenger, join_cell

Entries = Mapping[str, tuple[str, str]]
"""By its name, a line about each desk and what makes it, as "module:name". A desk is loaded when it is chosen."""


class Contents(Messenger):
    """The lists while nothing is `chosen`, and then the way back to them. A window remembers its choice."""

    _esm = BRIDGE + static("menu.js")
    _css = static("menu.css")
    sections = traitlets.Any().tag(sync=True)
    chosen = traitlets.Unicode().tag(sync=True)


class Menu(ipywidgets.VBox):
    def __init__(self, sections: Mapping[str, Entries]) -> None:
        self._makers = {name: maker for entries in sections.values() for name, (_, maker) in entries.items()}
        self._desks: dict[str, Any] = {}
        lists = [(title, [(name, about) for name, (about, _) in each.items()]) for title, each in sections.items()]
        self.contents = Contents(sections=lists)
        super().__init__([self.contents], _dom_classes=["zz-app"])
        self.contents.observe(self._turn, "chosen")
        join_cell(self)

    def close(self) -> None:
        if self.comm is not None:
            for desk in self._desks.values():
                desk.close()
            discard(self.contents)
        super().close()

    def __repr__(self) -> str:
        return "<Menu: run this cell to see the desks>"

    def _turn(self, change: Any) -> None:
        self.children = [self.contents, self._desk(change.new)] if change.new in self._makers else [self.contents]

    def _desk(self, name: str) -> Any:
        if name in self._desks:
            self._desks[name].attempt(bool)  # redraw it, so that its File tab lists what the other desks have saved
        else:
            self._desks[name] = pkgutil.resolve_name(self._makers[name])()
        return self._desks[name]
