"""The palette's pen: what a click or a stroke on the map adds to a plan."""

from collections.abc import Iterator, Sequence
from math import dist

import shapely

from kit.draw.marks import Layer, Mark, Role
from kit.draw.terrain import pen_for
from kit.play.checked import Point
from kit.play.objections import impossible
from kit.table.design.edits import Draw, Edit, Place
from kit.table.design.plan import Plan

NEAR = 0.8  # in pens: a point this near an edge or a corner is on it
TREMOR = 0.12  # in pens: a stroke's wobbles smaller than this are dropped

DRAFT = Role(fill="amber", line="ink", width=1.5, layer=Layer.ALERT)


class Pen:
    """The kind in hand, if any, and the corners clicked so far."""

    def __init__(self) -> None:
        self.take_up("")

    def take_up(self, kind: str, by_corners: bool = False) -> None:
        self.kind, self.by_corners = kind, by_corners
        self.width: float | None = None
        self.corners: list[Point] = []

    def clicked(self, plan: Plan, at: Point) -> Edit | None:
        """A ready-made piece; or one more corner, until a click on the first or last of them ends the piece."""
        if not self.by_corners:
            return Place(self.kind, _onto(plan, at))
        corner = _onto(plan, plan.snapped(at))
        ends = self.corners[-1:] if plan.palette[self.kind].line else self.corners[-1:] + self.corners[:1]
        if any(min(dist(at, end), dist(corner, end)) < NEAR * pen_for(plan.table) / 2 for end in ends):
            return self.finished() if len(self.corners) > 1 else None
        self.corners.append(corner)
        return None

    def finished(self) -> Edit:
        return Draw(self.kind, tuple(self.corners), self.width)

    def sketched(self, plan: Plan, stroke: Sequence[Point]) -> Edit | None:
        """The line that a stroke follows, or the largest area that it rings. A slip of the hand is a click."""
        ready_made, pen = plan.palette[self.kind], pen_for(plan.table)
        if ready_made.fixed or max(dist(stroke[0], point) for point in stroke) < NEAR * pen:
            return self.clicked(plan, stroke[0])
        points = [_onto(plan, point) for point in stroke]
        if ready_made.line:
            on_table = plan.table.shape.intersection(shapely.linestrings(stroke)).length
            if not on_table:
                raise impossible("Drawing", "That line is off the table. Draw it on the table.")
            return Draw(self.kind, tuple(shapely.linestrings(points).simplify(2 * TREMOR * pen).coords), self.width)
        ringed = shapely.make_valid(shapely.Polygon([*points, *points[:1] * 2]), method="structure")
        largest = max(shapely.get_parts(ringed), key=lambda part: part.area, default=ringed)
        if largest.area < (NEAR * pen) ** 2 / 2:
            raise impossible("Drawing", "That stroke rings no ground. Drag right round the edge of the piece.")
        outline = shapely.Polygon(largest.exterior).simplify(TREMOR * pen)
        return Draw(self.kind, tuple(outline.exterior.coords[:-1]))

    def marks(self, plan: Plan) -> Iterator[Mark]:
        if len(self.corners) > 1:
            yield Mark(shapely.linestrings(self.corners), DRAFT)
        if self.corners:
            yield Mark(shapely.multipoints(self.corners).buffer(pen_for(plan.table) / 3, quad_segs=3), DRAFT)


def _onto(plan: Plan, point: Point) -> Point:
    """A point on the table, and on its edge if it was near or past it."""
    near = NEAR * pen_for(plan.table) / 2
    x, y = (
        0 if each < near else side if each > side - near else each
        for each, side in zip(point, (plan.width, plan.depth), strict=True)
    )
    return x, y
