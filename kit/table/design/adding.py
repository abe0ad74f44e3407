"""Edits that add a piece to a plan."""

from dataclasses import replace
from math import copysign
from typing import Annotated

import shapely
from pydantic import Field

from kit.play.checked import Number, Point, Title, checked
from kit.play.objections import impossible
from kit.table.design.edits import Edit, Length, whereabouts
from kit.table.design.placed import MOST_BENDS, Placed, free_name
from kit.table.design.plan import Plan
from kit.table.geometry import MOST_CORNERS
from kit.table.table import Piece
from kit.table.units import TOLERANCE


class Addition(Edit):
    def describe(self, before: Plan, after: Plan) -> str:
        name = after.placed[-1].name
        return f"{name} is added {whereabouts(after, name)}."


@checked
class Add(Addition):
    """Add a piece just as it is."""

    piece: Piece

    def edited(self, plan: Plan) -> Plan:
        return plan.adding(Placed.found(plan.readied(self.piece)))


@checked
class Place(Addition):
    """Add a ready-made piece from the palette, snapped to the grid and pushed in from the edges."""

    kind: str
    at: Point
    angle: Number = 0
    name: Title | None = None

    def edited(self, plan: Plan) -> Plan:
        kind = plan.kind(self.kind)
        stock, name = plan.palette[kind], self.name or free_name(kind.capitalize(), plan.placed)
        if not plan.table.shape.dwithin(shapely.points(self.at), TOLERANCE):
            raise impossible("On the table", f"({self.at[0]:.4g}, {self.at[1]:.4g}) is off the table. Move it in.")
        placed = Placed(plan.readied(Piece(name, kind, stock.outline(name))))
        if stock.line:
            placed = replace(placed, course=tuple(stock.course(name).coords), breadth=stock.depth)
        return plan.adding(placed.at(plan.snapped(self.at), self.angle).pushed_onto(plan.table))


@checked
class Draw(Addition):
    """Add a piece by its corners or, if it is a road, a river or the like, by its course and `width`."""

    kind: str
    points: Annotated[tuple[Point, ...], Field(min_length=2, max_length=MOST_CORNERS)]
    width: Length | None = None
    name: Title | None = None

    def edited(self, plan: Plan) -> Plan:
        kind = plan.kind(self.kind)
        stock, name = plan.palette[kind], self.name or free_name(kind.capitalize(), plan.placed)
        if stock.fixed:
            raise impossible("Drawing", f"Every {kind} has the same outline, so place it instead of drawing it.")
        if stock.line or self.width:
            if len(self.points) > MOST_BENDS:
                raise impossible("Lines", f"{name} has {len(self.points)} points; simplify it to {MOST_BENDS}.")
            line = Placed(Piece(name, kind, plan.table.shape), course=self.points, breadth=self.width or stock.depth)
            line = line.trimmed_to(plan.table.shape)
            return plan.adding(line if stock.line else Placed(plan.readied(line.piece)))
        if len(set(self.points)) < 3:
            raise impossible("Drawing", "An outline needs at least three corners.")
        return plan.adding(Placed.found(plan.readied(Piece(name, kind, shapely.Polygon(self.points)))))


@checked
class Duplicate(Addition):
    """Add an unlocked copy of a piece: `at` a point, or else a little way towards the middle of the table."""

    piece: str
    at: Point | None = None

    def edited(self, plan: Plan) -> Plan:
        placed, step = plan[self.piece], max(plan.width / 24, plan.grid)
        x, y = placed.centre
        aside = x + copysign(step, plan.width / 2 - x), y + copysign(step, plan.depth / 2 - y)
        copy = replace(placed.named(free_name(placed.name, plan.placed)), locked=False)
        return plan.adding(copy.at(self.at) if self.at else copy.at(plan.snapped(aside)).pushed_onto(plan.table))
