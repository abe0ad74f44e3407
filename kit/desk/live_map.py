"""The live map: it draws scenes and reports gestures, and knows no rules."""

import sys
import time
from collections.abc import Callable, Iterable
from typing import Any, Literal

import shapely
import traitlets

from kit.desk.widgets import static
from kit.draw.bridge import BRIDGE, Bridge
from kit.draw.live import empty_plot, label_rows, layer_rows
from kit.draw.marks import PALETTE, Mark
from kit.draw.scene import Scene
from kit.play.checked import Number, Point, checked

PARTS = ("1a", "1b", "1c", "1d", "1e", "1f")  # of the terrain's layer
RESPITE = 0.04  # seconds for which a browser has the processor to itself, to draw a drop


@checked
class Gesture:
    """Something done on the map, in table coordinates.

    A drop has slid the mark `key` `by` an offset, `via` other offsets, with the pointer ending `at` a point.
    One made by the handle or the keys has a `turn` instead, which may be 0, and one made by a grip of the
    selection has that `grip`'s number, and where it was as its one point. A sketch has `points`. A drag is a drop
    that is still in the hand.
    """

    type: Literal["pick", "click", "drag", "drop", "sketch", "delete", "undo", "redo"]
    key: str = ""
    at: Point | None = None
    by: Point = (0, 0)
    via: tuple[Point, ...] = ()
    turn: Number | None = None
    points: tuple[Point, ...] = ()
    grip: int | None = None


class LiveMap(Bridge):
    """Every trait holds the present truth, so a reloaded page or a second view starts right."""

    _esm = BRIDGE + static("shapes.js", "camera.js", "overlay.js", "gestures.js", "map.js")
    _css = static("desk.css", "designer.css", "touch.css")

    palette = traitlets.Any(PALETTE).tag(sync=True)
    sheet = traitlets.Dict().tag(sync=True)
    # A trait for each layer, so that moving a team sends no terrain, and several for the terrain, so that moving a
    # piece sends little of it.
    layer_0, layer_2, layer_3, layer_4, labels = (traitlets.Unicode("[]").tag(sync=True) for _ in range(5))
    layer_1a, layer_1b, layer_1c, layer_1d, layer_1e, layer_1f = (traitlets.Unicode("[]").tag(sync=True) for _ in PARTS)
    backdrop = traitlets.Unicode().tag(sync=True)
    selected = traitlets.Unicode().tag(sync=True)
    sketching = traitlets.Bool().tag(sync=True)
    grips = traitlets.Any().tag(sync=True)
    reports_drags = traitlets.Bool().tag(sync=True)  # for a desk that has `on_drag`
    # It changes with every drawing, so that even a refused drop is answered and snaps back.
    revision = traitlets.Any({"number": 0, "ticket": ""}).tag(sync=True)

    def __init__(self, report: Callable[[dict[str, Any]], None]) -> None:
        super().__init__()
        self._report, self._ticket = report, ""
        self.scene = Scene(1, 1, ())

    def show(self, scene: Scene, selected: str = "", sketching: bool = False) -> None:
        """Answer the latest gesture with a scene."""
        with self.hold_sync():
            self.figure, self.selected, self.sketching = empty_plot(), selected, sketching
            self._draw(scene)
            self.revision = {"number": self.revision["number"] + 1, "ticket": self._ticket}
        sys.stdout.flush()  # in a kernel this waits for the thread that sends, which further work here would starve

    def give_way(self) -> None:
        """Let a browser draw the answer that it waits for, before further work and more messages hold it up."""
        if self._ticket:
            time.sleep(RESPITE)

    def add(self, marks: Iterable[Mark]) -> None:
        """Draw more marks on the scene that is showing."""
        if marks := tuple(marks):
            with self.hold_sync():
                self._draw(self.scene.plus(marks))

    def _draw(self, scene: Scene) -> None:
        sheet = {key: getattr(scene, key) for key in ("width", "depth", "margin", "scales", "nudge")}
        self.scene, self.sheet = scene, sheet | {"legend": [vars(role) for role in scene.legend]}
        for layer, rows in zip((0, *PARTS, 2, 3, 4), layer_rows(scene, len(PARTS)), strict=True):
            setattr(self, f"layer_{layer}", rows)
        self.labels, self.grips, self.backdrop = label_rows(scene), scene.grips, scene.backdrop

    def _receive(self, widget: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        if message["type"] in ("bokeh", "measure"):
            super()._receive(widget, message, buffers)
        else:
            self._ticket = message.pop("ticket", self._ticket)
            self._report(message)

    def hear_measure(self, ends: list[Point], keys: list[str]) -> None:
        """Pull the ruler's ends in to the nearest edges of what they were put on."""
        shapes = {mark.key: mark.shape for mark in reversed(self.scene.marks) if mark.key and keys[0] != keys[1]}
        one, other = (shapes.get(key, shapely.Point(end)) for key, end in zip(keys, ends, strict=True))
        self.send({"type": "tape", "ends": list(shapely.shortest_line(one, other).coords)})
