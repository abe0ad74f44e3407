"""Laying a photograph under a plan, and tracing its pieces."""

from dataclasses import KW_ONLY, replace

import numpy as np
import shapely
from shapely import Geometry

from kit.play.checked import Point, Title, checked
from kit.play.objections import impossible
from kit.table.design.corners import with_bends
from kit.table.design.edits import Addition, Edit, Place
from kit.table.design.plan import Placed, Plan, free_name
from kit.table.geometry.shapes import centre_of
from kit.table.photos.photo import Photo
from kit.table.photos.tracing import Match
from kit.table.table import Piece

ROUNDED = 6  # pixels that tracing may take off a square corner


@checked
class Underlay(Edit):
    """Lay a straightened photograph or a cropped map under the whole table; or with None, take it away."""

    photo: Photo | None

    def edited(self, plan: Plan) -> Plan:
        return replace(plan, photo=self.photo)

    def describe(self, before: Plan, after: Plan) -> str:
        return "A photograph lies under the table." if self.photo else "The photograph is taken away."


def traced(plan: Plan, at: Point, match: str) -> Geometry:
    """The outline of what the photograph shows at a point of the table."""
    if not plan.photo:
        raise impossible("Tracing", "There is no photograph under the table. Lay one there first.")
    scale, top = np.divide(plan.photo.size, (plan.width, -plan.depth)), np.array([0, plan.depth])
    x, y = (at - top) * scale
    outline = shapely.transform(
        _squared(plan.photo.outline_at((x, y), match)), lambda pixels: (pixels / scale + top).round(3)
    )
    return max(shapely.get_parts(shapely.make_valid(outline) & plan.table.shape), key=shapely.area)


def _squared(outline: Geometry) -> Geometry:
    """An outline that is all but a rectangle as that rectangle, as blurring has rounded its corners."""
    box = shapely.oriented_envelope(outline)
    box = box.buffer((outline.area - box.area) / box.length, join_style="mitre")
    alike = box.hausdorff_distance(outline) < ROUNDED and box.symmetric_difference(outline).area < 0.06 * box.area
    return box if alike else outline


@checked
class Trace(Addition):
    """Add the piece that the photograph shows at a point.

    Its outline takes in whatever will `match`: "just this shade", "this colour" or "all but the cloth".
    """

    kind: str
    at: Point
    name: Title | None = None
    _: KW_ONLY
    match: Match = Match.COLOUR

    def edited(self, plan: Plan) -> Plan:
        kind, outline = plan.kind(self.kind), traced(plan, self.at, self.match)
        name = self.name or free_name(kind.capitalize(), plan.placed)
        if plan.palette[kind].fixed:
            angle = Placed.found(Piece(name, kind, shapely.oriented_envelope(outline))).angle
            return Place(kind, centre_of(outline), angle, name).edited(plan)
        placed = Placed(plan.readied(Piece(name, kind, outline)))
        return plan.adding((plan.palette[kind].line and with_bends(placed, plan.table, leeway=0.06)) or placed)
