"""Edits to one piece of a plan."""

from abc import abstractmethod
from dataclasses import KW_ONLY, replace
from functools import lru_cache
from math import copysign
from typing import Annotated

from pydantic import Field

from kit.play.actions import Action
from kit.play.checked import Number, Point, Title, checked, whole_number
from kit.play.dice import Dice
from kit.play.objections import Objection, impossible
from kit.table.design.placed import Placed
from kit.table.design.plan import Plan
from kit.table.geometry import carried
from kit.table.units import TOLERANCE

LEAST_SHARE = 0.05  # of its size, that one pull may leave a piece

Length = Annotated[float, Field(ge=0.01, le=10_000)]


class Edit(Action[Plan]):
    """A change to a plan. It is refused only if it can't be done; the plan's faults are listed, not barred."""

    @abstractmethod
    def edited(self, plan: Plan) -> Plan: ...

    def objections(self, state: Plan) -> tuple[Objection, ...]:
        _edited(self, state)
        return ()

    def apply(self, state: Plan, dice: Dice) -> Plan:
        return _edited(self, state)


@lru_cache(maxsize=1)
def _edited(edit: Edit, plan: Plan) -> Plan:
    """Kept, as an edit is made once to check it and again to play it."""
    return edit.edited(plan)


def whereabouts(plan: Plan, name: str) -> str:
    placed = plan[name]
    x, y = map(plan.unit.show, placed.centre)
    return f"at {x}, {y}" + f", turned {placed.angle:.4g}°" * bool(placed.angle)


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
    width: Length | None = None
    depth: Length | None = None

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
        grips, (x, y) = placed.grips, plan.snapped(self.to)
        whole_number(self.grip, "the grip", 0, len(grips) - 1)
        to = min(max(x, 0), plan.width), min(max(y, 0), plan.depth)
        if placed.course:
            return replace(placed, course=(*grips[: self.grip], to, *grips[self.grip + 1 :]))
        held = grips[self.grip - 2]
        before, after = (carried((x - held[0], y - held[1]), turn=-placed.angle) for x, y in (grips[self.grip], to))
        return placed.stretched([max(new / old, LEAST_SHARE) for old, new in zip(before, after, strict=True)], held)


@checked
class Rename(Edit):
    """Give a piece another name."""

    piece: str
    name: Title

    def edited(self, plan: Plan) -> Plan:
        return plan.swapping(plan[self.piece], plan[self.piece].named(self.name))

    def describe(self, before: Plan, after: Plan) -> str:
        return f"{before[self.piece].name} is now called {self.name}."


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
