"""The grips by which the mouse reshapes what is selected. They are bare points, so no picture shows them."""

from collections.abc import Sequence
from typing import Any

import shapely

from kit.draw.scene import Layer, Mark, Role, Scene
from kit.play.checked import Point

CORNERS = Role(layer=Layer.ALERT)
BENDS = Role(layer=Layer.ALERT, dashed=True)


def grip_mark(points: Sequence[Point], box: bool) -> Mark:
    """The corners of a box, anticlockwise, which stretch it; or the bends of a line, which move one by one."""
    return Mark(shapely.multipoints(points), CORNERS if box else BENDS)


def grips_of(scene: Scene) -> dict[str, Any] | None:
    """A scene's grips, as the live map takes them."""
    for mark in scene.marks:
        if mark.role is CORNERS or mark.role is BENDS:
            return {"box": mark.role is CORNERS, "points": shapely.get_coordinates(mark.shape).tolist()}
    return None
