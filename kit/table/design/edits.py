"""The edits to a plan: changing a piece, adding one, and changing the whole table."""

from abc import abstractmethod
from dataclasses import KW_ONLY, replace
from math import copysign, dist, sqrt
from typing import Annotated

import numpy as np
import shapely
from pydantic import Field

from kit.play.actions import Action
from kit.play.checked import Number, Point, Title, checked, whole_number
from kit.play.dice import Dice
from kit.play.frozen import remembered
from kit.play.names import counted, listed
from kit.play.objections import Objection, impossible
from kit.table.design.plan import MOST_BENDS, AngleStep, Grid, Placed, Plan, free_name
from kit.table.geometry.shapes import MOST_CORNERS, carried, centre_of
from kit.table.table import DEPLOYMENT_AREA, Edge, Length, Piece, Side
from kit.table.units import TOLERANCE, Unit

LEAST_SHARE = 0.05  # of its size, that one pull may leave a piece

Size = Annotated[float, Field(ge=0.01, le=10_000)]


class Edit(Action[Plan]):
    """A change to a plan. It is refused only if it can't be done; the plan's faults are listed, not barred."""

    @abstractmethod
    def edited(self, plan: Plan) -> Plan: ...

    def objections(self, state: Plan) -> tuple[Objection, ...]:
        _edited(self, state)
        return ()

    def apply(self, state: Plan, dice: Dice) -> Plan:
        return _edited(self, state)


@remembered
def _edited(edit: Edit, plan: Plan) -> Plan:
    """Kept, as an edit is made once to check it and again to play it."""
    return edit.edited(plan)


def whereabouts(plan: Plan, name: str) -> str:
    placed = plan[name]
    x, y = map(plan.unit.show, placed.centre)
    return f"at {x}, {y}" + (f", turned {placed.angle:.4g}°" if placed.angle else "")


@checked
class Move(Edit):
    """Put a piece's centre exactly at a point, or turn it exactly to an angle, or both."""

    piece: str
    to: Point | None = None
    angle: Number | None = None

    def edited(self, plan: Plan) -> Plan:
        placed = plan.unlocked(self.piece)
        put = placed.at(self.to or placed.centre, self.angle)
        return plan.swapping(placed, put if self.to else put.pushed_onto(plan.table))

    def describe(self, before: Plan, after: Plan) -> str:
        return f"{after[self.piece].name} is now {whereabouts(after, self.piece)}."


@checked
class Shift(Edit):
    """Slide and turn a piece as the mouse does, snapping it and stopping it at the edge; or just one `part`."""

    piece: str
    by: Point = (0, 0)
    _: KW_ONLY
    turn: Number = 0
    part: int | None = None

    def edited(self, plan: Plan) -> Plan:
        placed = plan.unlocked(self.piece)
        if self.part is not None:
            piece = plan.with_part_moved(placed.piece, self.part, self.by, self.turn)
            return plan.swapping(placed, replace(placed, piece=piece))
        centre = plan.snapped(carried(placed.centre, self.by)) if any(self.by) else placed.centre
        angle, step = placed.angle + self.turn, plan.angle_step
        if self.turn and step > 1e-3:
            angle = round(angle / step) * step
            angle += copysign(step, self.turn) * (abs(angle - placed.angle) < TOLERANCE)  # a small turn still turns
        return plan.swapping(placed, placed.at(centre, angle).pushed_onto(plan.table))

    def describe(self, before: Plan, after: Plan) -> str:
        piece = after.table[self.piece]
        if self.part is not None:
            return f"A {piece.parts[self.part].kind} of {piece.name} is {'moved' if any(self.by) else 'turned'}."
        return f"{piece.name} is now {whereabouts(after, self.piece)}."


class Reshaping(Edit):
    piece: str

    @abstractmethod
    def reshaped(self, placed: Placed, plan: Plan) -> Placed: ...

    def edited(self, plan: Plan) -> Plan:
        placed = plan.unlocked(self.piece)
        if plan.palette[placed.piece.kind].fixed:
            raise impossible("Resizing", f"Every {placed.piece.kind} is the same size, so {placed.name} keeps its own.")
        reshaped = self.reshaped(placed, plan)
        return plan.swapping(placed, replace(reshaped, piece=plan.refitted(reshaped.piece)).pushed_onto(plan.table))

    def describe(self, before: Plan, after: Plan) -> str:
        placed = after[self.piece]
        return f"{placed.name} now measures {' × '.join(map(after.unit.show, placed.size))}."


@checked
class Resize(Reshaping):
    """Give a piece an exact width or depth; for a line, these are its length and its width."""

    piece: str
    width: Size | None = None
    depth: Size | None = None

    def reshaped(self, placed: Placed, plan: Plan) -> Placed:
        width, depth = placed.size
        along, across = (self.width or width) / width, (self.depth or depth) / depth
        if placed.course:
            return replace(placed.stretched((along, along), placed.centre), breadth=self.depth or depth)
        # A side that lies along an edge of the table stays there.
        north, east, south, west = (gap < TOLERANCE for gap in plan.table.margins(placed.piece.shape).values())
        x = 0 if west else plan.width if east else placed.centre[0]
        y = 0 if south else plan.depth if north else placed.centre[1]
        return placed.stretched((along, across), (x, y))


@checked
class Pull(Reshaping):
    """Take one of a piece's grips to a point: a bend of a line, or a corner of any other piece's box."""

    piece: str
    grip: int
    to: Point

    def reshaped(self, placed: Placed, plan: Plan) -> Placed:
        grips, to = placed.grips, plan.onto(plan.snapped(self.to))
        whole_number(self.grip, "the grip", 0, len(grips) - 1)
        if placed.course:
            return replace(placed, course=(*grips[: self.grip], to, *grips[self.grip + 1 :]))
        held = grips[self.grip - 2]
        before, after = (carried((x - held[0], y - held[1]), turn=-placed.angle) for x, y in (grips[self.grip], to))
        return placed.stretched([max(new / old, LEAST_SHARE) for old, new in zip(before, after, strict=True)], held)


@checked
class Rename(Edit):
    """Give a piece another name. A deployment area keeps its side, unless it is given another."""

    piece: str
    name: Title
    _: KW_ONLY
    side: Side | None = None

    def edited(self, plan: Plan) -> Plan:
        placed = plan[self.piece]
        piece = replace(placed.piece, name=self.name, side=self.side or placed.piece.side)
        return plan.swapping(placed, replace(placed, piece=piece))

    def describe(self, before: Plan, after: Plan) -> str:
        return f"{before[self.piece].name} is now called {self.name}."


@checked
class SetSide(Edit):
    """Make a deployment area belong to a `side`: "attacker" or "defender"."""

    piece: str
    side: Side

    def edited(self, plan: Plan) -> Plan:
        placed = plan[self.piece]
        if placed.piece.kind != DEPLOYMENT_AREA:
            raise impossible("Sides", f"{placed.name} is not a deployment area, so it has no side. Choose an area.")
        return plan.swapping(placed, replace(placed, piece=replace(placed.piece, side=self.side)))

    def describe(self, before: Plan, after: Plan) -> str:
        return f"{after[self.piece].name} is now the {self.side}'s."


@checked
class Lock(Edit):
    """Keep a piece from being moved, resized or removed; or free it again."""

    piece: str
    locked: bool = True

    def edited(self, plan: Plan) -> Plan:
        return plan.swapping(plan[self.piece], replace(plan[self.piece], locked=self.locked))

    def describe(self, before: Plan, after: Plan) -> str:
        return f"{before[self.piece].name} is {'locked' if self.locked else 'unlocked'}."


@checked
class Remove(Edit):
    """Take a piece off the table."""

    piece: str

    def edited(self, plan: Plan) -> Plan:
        gone = plan.unlocked(self.piece)
        return replace(plan, placed=tuple(each for each in plan.placed if each is not gone))

    def describe(self, before: Plan, after: Plan) -> str:
        return f"{before[self.piece].name} is taken off the table."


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
        ready_made, name = plan.palette[kind], self.name or free_name(kind.capitalize(), plan.placed)
        if not plan.table.shape.dwithin(shapely.points(self.at), TOLERANCE):
            raise impossible("On the table", f"({self.at[0]:.4g}, {self.at[1]:.4g}) is off the table. Move it in.")
        placed = Placed(plan.readied(Piece(name, kind, ready_made.outline(name))))
        if ready_made.line:
            placed = replace(placed, course=tuple(ready_made.course(name).coords), breadth=ready_made.depth)
        return plan.adding(placed.at(plan.snapped(self.at), self.angle).pushed_onto(plan.table))


@checked
class Draw(Addition):
    """Add a piece by its corners or, if it is a road, a river or the like, by its course and `width`."""

    kind: str
    points: Annotated[tuple[Point, ...], Field(min_length=2, max_length=MOST_CORNERS)]
    width: Size | None = None
    name: Title | None = None

    def edited(self, plan: Plan) -> Plan:
        kind = plan.kind(self.kind)
        ready_made, name = plan.palette[kind], self.name or free_name(kind.capitalize(), plan.placed)
        if ready_made.fixed:
            raise impossible("Drawing", f"Every {kind} has the same outline, so place it instead of drawing it.")
        if ready_made.line or self.width:
            if len(self.points) > MOST_BENDS:
                raise impossible("Lines", f"{name} has {len(self.points)} points; simplify it to {MOST_BENDS}.")
            line = Placed(
                Piece(name, kind, plan.table.shape), course=self.points, breadth=self.width or ready_made.depth
            )
            line = line.trimmed_to(plan.table.shape)
            return plan.adding(line if ready_made.line else Placed(plan.readied(line.piece)))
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
        words = tuple(replace(each, points=(spread * each.points).tolist()) for each in plan.annotations)
        return replace(bare.with_collection_of(plan), placed=pieces, grid=grid, annotations=words)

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
        left = f" In the middle, with no twin: {listed(central)}." if central else ""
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
