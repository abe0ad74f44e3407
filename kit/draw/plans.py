"""How a table looks while it is being designed."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

import shapely
from shapely import Geometry

from kit.draw.marks import FAULT, Layer, Mark, Role
from kit.draw.scene import Scene
from kit.draw.terrain import GRID, SURFACE, bare_scene, pen_for
from kit.table.design.plan import Placed, Plan
from kit.table.photos.photo import Photo
from kit.table.table import DEPLOYMENT_AREA, Piece, Side

MOST_GRID_LINES = 100

AT_FAULT = Role("objection", line="alert", width=2, dashed=True, layer=Layer.ALERT)
LANDING = Role(line="ink", dashed=True, layer=Layer.ALERT)
SNAP_GRID = Role(line="grid", width=0.6, layer=Layer.GROUND)

Painter = Callable[[Piece, float, str, bool], Iterable[Mark]]
"""The marks of a piece, given the pen, its label and whether it can be moved."""


def plan_scene(plan: Plan, paint: Painter, foreseen: Plan | None = None) -> Scene:
    """The table with its snapping grid, its pieces and its faults; or the faults of an edit that is `foreseen`."""
    bare, pen = bare_scene(plan.table, movable=True), pen_for(plan.table)
    # Deployment areas go underneath, so that the mouse finds the terrain in them.
    ordered = sorted(plan.placed, key=lambda each: each.piece.kind != DEPLOYMENT_AREA)
    pieces = (paint(each.piece, pen, _label(each), not each.locked) for each in ordered)
    marks = (*bare.marks, *_grid(plan.width, plan.depth, plan.grid), *(m for each in pieces for m in each))
    changed = [each for each in foreseen.placed if each is not plan[each.name]] if foreseen else []
    alerts = (*(Mark(each.piece.shape.boundary, LANDING) for each in changed), *_faults(foreseen or plan))
    return Scene(bare.width, bare.depth, (*marks, *alerts), bare.scales, plan.grid or bare.nudge)


def over_photo(scene: Scene, photo: Photo) -> Scene:
    """A scene with a photograph for its surface, which shows through the terrain."""
    marks = (mark.remembered(_see_through) for mark in scene.marks if mark.role not in (SURFACE, GRID))
    return replace(scene, marks=tuple(marks), backdrop=photo.address)


def _see_through(mark: Mark) -> Mark:
    if mark.role.layer > Layer.TERRAIN or not mark.role.fill:
        return mark
    return replace(mark, role=replace(mark.role, opacity=0.3 * mark.role.opacity, line="paper", width=1.5))


def _label(placed: Placed) -> str:
    whose = " (attacker's)" if placed.piece.side is Side.ATTACKER and "attack" not in placed.name.lower() else ""
    return placed.name + whose + (" (locked)" if placed.locked else "")


@lru_cache(maxsize=8)
def _grid(width: float, depth: float, step: float) -> tuple[Mark, ...]:
    if not step or max(width, depth) / step > MOST_GRID_LINES:
        return ()
    across, up = (range(1, int(side / step) + 1) for side in (width, depth))
    lines = [[(n * step, 0), (n * step, depth)] for n in across] + [[(0, n * step), (width, n * step)] for n in up]
    return (Mark(shapely.MultiLineString(lines), SNAP_GRID),)


_alert = lru_cache(maxsize=1024)(Mark)  # a fault that outlasts an edit is not serialised again


def _faults(plan: Plan) -> Iterator[Mark]:
    places: list[Geometry | None] = [fault.objection.where for fault in plan.faults]
    yield from (_alert(place, FAULT) for place in places if place is not None)
    for name in dict.fromkeys(name for fault in plan.faults for name in fault.pieces):
        yield _alert(plan.table[name].shape.boundary, AT_FAULT)
