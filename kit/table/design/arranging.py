"""Edits to a whole plan: its size, its snapping and its symmetry."""

from dataclasses import KW_ONLY, replace
from math import dist, sqrt

import numpy as np

from kit.play.checked import checked
from kit.play.names import counted, listed
from kit.table.design.edits import Edit
from kit.table.design.placed import Placed, free_name
from kit.table.design.plan import AngleStep, Grid, Plan
from kit.table.geometry import centre_of
from kit.table.table import DEPLOYMENT_AREA, Edge, Length, Piece
from kit.table.units import TOLERANCE, Unit


@checked
class ResizeTable(Edit):
    """Change the table. Pieces keep their real size, but deployment areas and lines that reach an edge stretch."""

    width: Length
    depth: Length
    unit: Unit | None = None

    def edited(self, plan: Plan) -> Plan:
        unit = self.unit or plan.unit
        factor, spread = plan.unit.mm / unit.mm, np.array([self.width / plan.width, self.depth / plan.depth])
        bare = replace(plan, width=self.width, depth=self.depth, unit=unit, placed=())

        def carried_over(placed: Placed) -> Placed:
            kind, margins = placed.piece.kind, plan.table.margins(placed.piece.shape).values()
            if kind == DEPLOYMENT_AREA or (plan.palette[kind].line and min(margins) < TOLERANCE):
                return replace(placed.warped(lambda points: points * spread), breadth=placed.breadth * factor)
            x, y = placed.centre * spread
            return bare.converted(placed, plan.unit).at((x, y)).pushed_onto(bare.table)

        pieces = tuple(carried_over(each).trimmed_to(bare.table.shape) for each in plan.placed)
        grid = plan.grid if factor == 1 else 0
        return replace(bare.with_collection_of(plan), placed=pieces, grid=grid)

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
    A piece in the middle, whose twin would lie on top of it, is left as it is.
    """

    keep: Edge = Edge.WEST
    _: KW_ONLY
    turned: bool = False

    def edited(self, plan: Plan) -> Plan:
        axis, towards = self._axis, 1 if self.keep in (Edge.EAST, Edge.NORTH) else -1
        middle, central = centre_of(plan.table.shape)[axis], self._central(plan)
        kept = [
            each
            for each in plan.placed
            if each.locked or each.name in central or (each.centre[axis] - middle) * towards > -TOLERANCE
        ]
        twins = [self._twin(plan, each) for each in kept if each.name not in central]
        for twin in twins:
            if not any(_same(twin.piece, each.piece) for each in kept):
                kept.append(replace(twin.named(free_name(twin.name, kept)), locked=False))
        return replace(plan, placed=tuple(kept))

    def describe(self, before: Plan, after: Plan) -> str:
        how = "turned about the centre" if self.turned else "mirrored"
        central = self._central(before)
        left = f" In the middle, with no twin: {listed(central)}." * bool(central)
        return f"The {self.keep} half is {how}, making {counted(len(after.placed), 'piece')}.{left}"

    @property
    def _axis(self) -> int:
        return int(self.keep in (Edge.SOUTH, Edge.NORTH))

    def _twin(self, plan: Plan, placed: Placed) -> Placed:
        signs = (-1, -1) if self.turned else (1, -1) if self._axis else (-1, 1)
        return placed.mirrored(signs, centre_of(plan.table.shape))

    def _central(self, plan: Plan) -> list[str]:
        """The pieces whose twins would touch them, with centres nearer than half the side of a square as big."""
        pairs = ((each.piece, self._twin(plan, each).piece) for each in plan.placed)
        return [
            piece.name
            for piece, twin in pairs
            if dist(piece.centre, twin.centre) < sqrt(piece.shape.area) / 2 and piece.shape.intersects(twin.shape)
        ]


def _same(one: Piece, other: Piece) -> bool:
    dust = 1000 * TOLERANCE
    alike = one.kind == other.kind and dist(one.centre, other.centre) < dust
    return alike and bool(one.shape.hausdorff_distance(other.shape) < dust)
