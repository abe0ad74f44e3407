"""Editing an outline by its corners, or a line by its bends."""

from abc import abstractmethod
from dataclasses import replace
from functools import partial
from itertools import pairwise
from math import dist

import shapely
from shapely.ops import substring

from kit.play.checked import Point, checked
from kit.play.names import counted
from kit.play.objections import impossible
from kit.table.design.edits import Edit, Reshaping
from kit.table.design.plan import MOST_BENDS, Placed, Plan
from kit.table.geometry.outlines import midline
from kit.table.geometry.paths import length
from kit.table.geometry.shapes import carried, heading, nearest_point
from kit.table.table import Table

Corners = list[Point]


def runs_of(placed: Placed) -> list[Corners]:
    """A line's course, or each ring of an outline, which ends where it starts."""
    if placed.course:
        return [list(placed.course)]
    return [list(ring.coords) for ring in shapely.get_rings(shapely.get_parts(placed.piece.shape))]


class CornerEdit(Reshaping):
    """It works on whichever of a piece's rings is nearest to its `corner`."""

    corner: Point

    @abstractmethod
    def changed(self, corners: Corners, closed: bool, plan: Plan) -> Corners: ...

    def reshaped(self, placed: Placed, plan: Plan) -> Placed:
        if placed.course:
            return replace(placed, course=tuple(self.changed(list(placed.course), False, plan)))
        nearest = min(runs_of(placed), key=lambda run: shapely.LineString(run).distance(shapely.Point(self.corner)))
        corners = self.changed(nearest[:-1], True, plan)
        if len(set(corners)) < 3:
            raise impossible("Corners", "An outline needs at least three corners. Delete the piece instead.")
        parts = [
            [corners if list(ring.coords) == nearest else ring for ring in shapely.get_rings(part)]
            for part in shapely.get_parts(placed.piece.shape)
        ]
        polygons = [shapely.Polygon(shell, holes) for shell, *holes in parts]
        if not (shape := shapely.MultiPolygon(polygons) if polygons[1:] else polygons[0]).is_valid:
            raise impossible("Corners", f"The outline of {placed.name} would cross itself. Keep its corners in order.")
        return replace(placed, piece=replace(placed.piece, shape=shape))

    def nearest(self, corners: Corners) -> int:
        return min(range(len(corners)), key=lambda number: dist(corners[number], self.corner))

    def describe(self, before: Plan, after: Plan) -> str:
        placed = after[self.piece]
        count = len(placed.course) or sum(len(ring) - 1 for ring in runs_of(placed))
        return f"{placed.name} is reshaped, with {counted(count, 'point' if placed.course else 'corner')}."


@checked
class MoveCorner(CornerEdit):
    """Take the corner or bend that is nearest to a point somewhere else."""

    piece: str
    corner: Point
    to: Point

    def changed(self, corners: Corners, closed: bool, plan: Plan) -> Corners:
        corners[self.nearest(corners)] = plan.onto(plan.snapped(self.to))
        return corners


@checked
class AddCorner(CornerEdit):
    """Add a corner or bend at a point, on the nearest side; and then take it `to` another, if one is given."""

    piece: str
    corner: Point
    to: Point | None = None

    def changed(self, corners: Corners, closed: bool, plan: Plan) -> Corners:
        sides = shapely.linestrings(list(pairwise([*corners, corners[0]] if closed else corners)))
        side = shapely.distance(sides, shapely.Point(self.corner)).argmin()
        corners.insert(side + 1, plan.onto(plan.snapped(self.to or self.corner)))
        return corners


@checked
class RemoveCorner(CornerEdit):
    """Take out the corner or bend that is nearest to a point."""

    piece: str
    corner: Point

    def changed(self, corners: Corners, closed: bool, plan: Plan) -> Corners:
        del corners[self.nearest(corners)]
        return corners


def with_bends(placed: Placed, table: Table, leeway: float) -> Placed | None:
    """A piece that is only an outline as a line with a width, if that changes only some share of its area."""
    shape = placed.piece.shape
    if shape.geom_type != "Polygon":
        return None
    middle = midline(shape)
    breadth = shape.area / middle.length
    if middle.length < 3 * breadth:
        return None
    middle = substring(middle, 0.75 * breadth, middle.length - 0.75 * breadth)  # its very ends stray into the corners
    course = shapely.get_coordinates(middle.simplify(breadth / 40))[:MOST_BENDS].tolist()
    for end, before in ((0, 1), (-1, -2)):  # each end goes on to the outline's, and to the table's edge if that is near
        onward = carried((2 * breadth, 0), course[end], heading(course[before], course[end]))
        reach = shapely.get_coordinates(shapely.LineString([course[end], onward]) & shape).tolist()
        course[end] = min(reach or [course[end]], key=partial(dist, onward))
        if table.inset(course[end]) < breadth / 2:
            course[end] = nearest_point(table.shape.exterior, course[end])
    line = replace(placed, course=tuple(course), breadth=shape.area / length(course)).trimmed_to(table.shape)
    return line if line.piece.shape.symmetric_difference(shape).area < leeway * shape.area else None


@checked
class FindBends(Edit):
    """Turn a road or the like that is only an outline, as one from a file is, into a line with bends and a width."""

    piece: str

    def edited(self, plan: Plan) -> Plan:
        placed = plan.unlocked(self.piece)
        if not (line := plan.palette[placed.piece.kind].line and with_bends(placed, plan.table, leeway=0.3)):
            raise impossible("Lines", f"{placed.name} is not one even strip of a road or the like. Edit its corners.")
        return plan.swapping(placed, line)

    def describe(self, before: Plan, after: Plan) -> str:
        placed = after[self.piece]
        return (
            f"{placed.name} is now a line {after.unit.show(placed.breadth)} wide, through {len(placed.course)} points."
        )
