"""A table being designed, and what a game may say about one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from typing import Annotated, NamedTuple, Self

import shapely
from pydantic import Field

from kit.play.checked import Point, checked
from kit.play.house_rules import Rules
from kit.play.names import choose, counted
from kit.play.objections import Objection, impossible
from kit.table.design.palette import Stock
from kit.table.design.placed import Placed
from kit.table.geometry import overlap
from kit.table.table import DEPLOYMENT_AREA, MOST_PIECES, Length, Piece, Table
from kit.table.units import Unit

MOST_OWNED = 200

Grid = Annotated[float, Field(ge=0, le=1000)]
AngleStep = Annotated[float, Field(ge=0, le=180)]


class Fault(NamedTuple):
    """An objection to a plan, and the names of the pieces at fault. It bars nothing."""

    objection: Objection
    pieces: tuple[str, ...]


@checked
class Plan:
    """The state of a design. A game's own plan declares its `rules` and `palette`, and may override the rest."""

    width: Length
    depth: Length
    unit: Unit = Unit.INCH
    placed: Annotated[tuple[Placed, ...], Field(max_length=MOST_PIECES)] = ()
    collection: Annotated[tuple[Piece, ...], Field(max_length=MOST_OWNED)] = ()
    grid: Grid = 0
    angle_step: AngleStep = 0
    rules: Rules = Rules()

    def __post_init__(self) -> None:
        self.table  # noqa: B018 - building it refuses overhangs and duplicate names

    # What each game supplies.

    @property
    def palette(self) -> Mapping[str, Stock]:
        """Each kind of piece, with sizes in the table's unit."""
        raise NotImplementedError

    def readied(self, piece: Piece) -> Piece:
        """A new piece, with its kind spelt as the palette spells it and any parts that it lacks."""
        return replace(piece, kind=self.kind(piece.kind))

    def refitted(self, piece: Piece) -> Piece:
        """A piece that has been resized, with its parts put right."""
        return piece

    def with_part_moved(self, piece: Piece, number: int, by: Point, turn: float) -> Piece:
        raise impossible("Parts", f"The parts of {piece.name} move only with it.")

    def margins(self, pieces: Sequence[Piece]) -> Mapping[str, float]:
        """How far from the edges a layout must keep any of a table's pieces, by name."""
        return {}

    def find_faults(self) -> Iterator[Fault]:
        areas = [piece for piece in self.table if piece.kind == DEPLOYMENT_AREA]
        for one, other in combinations(areas, 2):
            if shared := overlap(one.shape, other.shape):
                yield self.clash("Deployment", one, other, shared)

    # What edits and games use.

    @property
    def turn(self) -> int:
        return 0

    @property
    def moment(self) -> str:
        return f"{self.width:g} × {self.depth:g} {self.unit}, {counted(len(self.placed), 'piece')}"

    @cached_property
    def table(self) -> Table:
        return Table(self.width, self.depth, self.unit, tuple(each.piece for each in self.placed))

    @cached_property
    def faults(self) -> tuple[Fault, ...]:
        return tuple(self.find_faults())

    def clash(self, rule: str, one: Piece, other: Piece, shared: shapely.Geometry, note: str = "") -> Fault:
        """The fault of two pieces that overlap."""
        depth = self.unit.show(2 * shapely.maximum_inscribed_circle(shared).length, 0)
        message = f"{one.name} overlaps {other.name} by {depth}{note}."
        return Fault(Objection(rule, message, shared), (one.name, other.name))

    def converted(self, placed: Placed, unit: Unit) -> Placed:
        """A piece that was measured in `unit`, at the same real size in this plan's."""
        factor = unit.mm / self.unit.mm
        if factor == 1:
            return placed
        scaled = placed.warped(lambda points: points * factor)
        return replace(scaled, piece=self.refitted(scaled.piece), breadth=placed.breadth * factor)

    def with_collection_of(self, other: "Plan") -> Self:
        owned = (self.converted(Placed(piece), other.unit).piece for piece in other.collection)
        return replace(self, collection=tuple(owned))

    def kind(self, word: str) -> str:
        return str(choose(word, self.palette, "kind of terrain"))

    def __getitem__(self, name: str) -> Placed:
        piece = self.table[name]
        return next(each for each in self.placed if each.piece is piece)

    def unlocked(self, name: str) -> Placed:
        """A piece that is about to be changed."""
        if (placed := self[name]).locked:
            raise impossible("Locked", f"{placed.name} is locked. Unlock it first.", placed.piece.shape)
        return placed

    def snapped(self, point: Point) -> Point:
        """The nearest point of the grid, if there is one."""
        x, y = (round(each / self.grid) * self.grid if self.grid > 1e-3 else each for each in point)
        return x, y

    def adding(self, placed: Placed) -> Self:
        return replace(self, placed=(*self.placed, placed.trimmed_to(self.table.shape)))

    def swapping(self, old: Placed, new: Placed) -> Self:
        new = new.trimmed_to(self.table.shape)
        return replace(self, placed=tuple(new if each is old else each for each in self.placed))
