"""Edits to a whole plan: its size, its snapping and its symmetry."""

from dataclasses import replace

import numpy as np

from kit.play.checked import checked
from kit.play.names import counted
from kit.table.design.edits import Edit
from kit.table.design.placed import Placed
from kit.table.design.plan import AngleStep, Grid, Plan
from kit.table.geometry import centre_of
from kit.table.markers import DEPLOYMENT_AREA
from kit.table.table import Edge, Piece, Side
from kit.table.units import TOLERANCE, Unit


@checked
class ResizeTable(Edit):
    """Change the table. Pieces keep their real size and their places in proportion; lines and areas stretch."""

    width: Side
    depth: Side
    unit: Unit | None = None

    def edited(self, plan: Plan) -> Plan:
        unit = self.unit or plan.unit
        factor, spread = plan.unit.mm / unit.mm, np.array([self.width / plan.width, self.depth / plan.depth])
        bare = replace(plan, width=self.width, depth=self.depth, unit=unit, placed=())

        def converted(placed: Placed) -> Placed:
            if factor == 1:
                return placed
            scaled = placed.warped(lambda points: points * factor)
            return replace(scaled, piece=bare.refitted(scaled.piece))

        def carried_over(placed: Placed) -> Placed:
            if placed.course or placed.piece.kind == DEPLOYMENT_AREA:
                stretched = replace(placed.warped(lambda points: points * spread), breadth=placed.breadth * factor)
                return stretched.trimmed_to(bare.table.shape)
            x, y = placed.centre * spread
            return converted(placed).at((x, y)).pushed_onto(bare.table)

        collection = tuple(converted(Placed(piece)).piece for piece in plan.collection)
        grid = plan.grid if factor == 1 else 0
        return replace(bare, placed=tuple(map(carried_over, plan.placed)), collection=collection, grid=grid)

    def describe(self, before: Plan, after: Plan) -> str:
        return f"The table is now {after.width:g} × {after.depth:g} {after.unit}."


@checked
class Snap(Edit):
    """From now on, snap what is placed or shifted to a grid, and turns to a step in degrees. 0 is off."""

    grid: Grid = 0
    angle: AngleStep = 0

    def edited(self, plan: Plan) -> Plan:
        return replace(plan, grid=self.grid, angle_step=self.angle)

    def describe(self, before: Plan, after: Plan) -> str:
        moves = f"snap to {self.grid:g}{after.unit.sign}" if self.grid else "are free"
        return f"Moves {moves}, and turns {f'snap to {self.angle:g}°' if self.angle else 'are free'}."


@checked
class Mirror(Edit):
    """Make the table symmetric: keep the pieces centred in one half, and any locked, and give each a twin.

    The twins are reflections or, if `turned`, the same pieces turned half way round the table's centre.
    """

    keep: Edge = Edge.WEST
    turned: bool = False

    def edited(self, plan: Plan) -> Plan:
        middle, axis = centre_of(plan.table.shape), int(self.keep in (Edge.SOUTH, Edge.NORTH))
        towards = 1 if self.keep in (Edge.EAST, Edge.NORTH) else -1
        signs = (-1, -1) if self.turned else (1, -1) if axis else (-1, 1)
        kept = [
            each for each in plan.placed if each.locked or (each.centre[axis] - middle[axis]) * towards > -TOLERANCE
        ]
        plan = replace(plan, placed=tuple(kept))
        for placed in kept:
            twin = placed.mirrored(signs, middle)
            if not any(_same(twin.piece, piece) for piece in plan.table):
                plan = plan.adding(replace(twin.named(plan.free_name(twin.name)), locked=False))
        return plan

    def describe(self, before: Plan, after: Plan) -> str:
        how = "turned about the centre" if self.turned else "mirrored"
        return f"The {self.keep} half is {how}, making {counted(len(after.placed), 'piece')}."


def _same(one: Piece, other: Piece) -> bool:
    if one.kind != other.kind or not one.shape.intersects(other.shape):
        return False
    return bool(one.shape.hausdorff_distance(other.shape) < 1000 * TOLERANCE)
