"""A table being designed: the pieces on offer, those that are placed, and what a game may say about them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from math import dist
from typing import Annotated, NamedTuple, Self

import numpy as np
import shapely
from pydantic import Field
from shapely import Geometry

from kit.play.checked import LONGEST_NAME, Caption, Notes, Number, Point, checked
from kit.play.house_rules import Rules
from kit.play.names import Name, choose, counted, unused
from kit.play.objections import Objection, impossible
from kit.table.geometry.outlines import blob, meander, ribbon
from kit.table.geometry.paths import length
from kit.table.geometry.shapes import carried, centre_of, heading, moved, overlap, rectangle
from kit.table.photos.photo import Photo
from kit.table.table import (
    DEPLOYMENT_AREA,
    MOST_OWNED,
    MOST_PIECES,
    Annotations,
    Kind,
    Length,
    Part,
    Piece,
    Table,
    terrain_of,
)
from kit.table.units import TOLERANCE, Unit


class Cut(Name):
    """The sort of outline."""

    PATCH = "patch"
    STRIP = "strip"
    BLOCK = "block"


@dataclass(frozen=True)
class ReadyMade:
    """A ready-made piece. A `line` is drawn as a course, `depth` wide; a `fixed` one is never drawn or resized.

    A layout joins the sections of a line that runs `through`, such as a road, and takes it from edge to edge.
    """

    cut: Cut
    width: float
    depth: float
    line: bool = False
    fixed: bool = False
    through: bool = False

    def scaled(self, factor: float) -> Self:
        return replace(self, width=self.width * factor, depth=self.depth * factor)

    def outline(self, seed: int | str) -> Geometry:
        """An outline round the origin, the same for the same seed."""
        if self.cut is Cut.BLOCK:
            return rectangle((0, 0), self.width, self.depth)
        return (ribbon if self.cut is Cut.STRIP else blob)(self.width, self.depth, seed)

    def course(self, seed: int | str) -> Geometry:
        """The middle of a line piece."""
        if self.cut is Cut.STRIP:
            return meander(self.width, seed, bends=8)
        return shapely.LineString([(-self.width / 2, 0), (self.width / 2, 0)])


MOST_BENDS = 500

Warp = Callable[[np.ndarray], np.ndarray]
"""Where each row of an array of points goes."""


@checked
class Placed:
    """A line piece has a `course` and a `breadth`, and its outline is as much of that strip as is on the table."""

    piece: Piece
    angle: Number = 0
    locked: bool = False
    course: Annotated[tuple[Point, ...], Field(max_length=MOST_BENDS)] = ()
    breadth: Annotated[Number, Field(ge=0)] = 0

    def __post_init__(self) -> None:
        if self.course and not (length(self.course) > TOLERANCE and self.breadth > 0):
            raise impossible("Lines", f"{self.name} needs two different points and a width above 0.")

    @classmethod
    def found(cls, piece: Piece) -> Self:
        """A piece from a plain table. Only a rectangle shows how it has been turned."""
        box = shapely.oriented_envelope(piece.shape)
        if box.area - piece.shape.area > TOLERANCE:
            return cls(piece)
        first, second = shapely.get_coordinates(box).tolist()[:2]
        return cls(piece, round(heading(first, second), 9) % 90)

    @property
    def name(self) -> str:
        return self.piece.name

    @cached_property
    def centre(self) -> Point:
        return centre_of(shapely.linestrings(self.course)) if self.course else self.piece.centre

    @cached_property
    def grips(self) -> tuple[Point, ...]:
        """A line's bends, or the corners of the box that is turned with any other piece, anticlockwise."""
        if self.course:
            return self.course
        west, south, east, north = moved(self.piece.shape, turn=-self.angle).bounds
        corners = (west, south), (east, south), (east, north), (west, north)
        return tuple(carried(corner, turn=self.angle) for corner in corners)

    @property
    def size(self) -> tuple[float, float]:
        """A line's length and breadth, or the width and depth of any other piece's box."""
        if self.course:
            return length(self.course), self.breadth
        return dist(*self.grips[:2]), dist(*self.grips[1:3])

    def named(self, name: str) -> Self:
        return replace(self, piece=replace(self.piece, name=name))

    def warped(self, warp: Warp) -> Self:
        piece = self.piece.reshaped(lambda shape: shapely.transform(shape, warp))
        return replace(self, piece=piece, course=warp(np.reshape(self.course, (-1, 2))).tolist())

    def at(self, centre: Point, angle: float | None = None) -> Self:
        """The piece with its centre at a point, and turned to an angle."""
        angle = self.angle if angle is None else angle
        turn = _turning(angle - self.angle)
        return replace(self.warped(lambda points: (points - self.centre) @ turn + centre), angle=angle % 360)

    def stretched(self, factors: Sequence[float], about: Point) -> Self:
        """The piece scaled along its own width and depth."""
        stretch = _turning(-self.angle) @ np.diag(factors) @ _turning(self.angle)
        return self.warped(lambda points: (points - about) @ stretch + about)

    def mirrored(self, signs: tuple[int, int], about: Point) -> Self:
        """The piece's image, with x, y or both reversed about a point."""
        image = self.warped(lambda points: (points - about) * signs + about)
        angle = heading((0, 0), tuple(_turning(self.angle)[0] * signs))
        # A reflection swaps left and right, and a bank keeps its slope on its left.
        parts = tuple(Part(p.kind, p.shape if signs[0] == signs[1] else p.shape.reverse()) for p in image.piece.parts)
        return replace(image, piece=replace(image.piece, parts=parts), angle=round(angle, 9) % 360)

    def pushed_onto(self, table: Table) -> Self:
        """The piece slid in from any edge that it hangs over. A line may run off the table, so it stays."""
        north, east, south, west = (min(margin, 0) for margin in table.margins(self.piece.shape).values())
        if self.course or not (north or east or south or west):
            return self
        return self.at(carried(self.centre, (east - west, north - south)))

    def trimmed_to(self, surface: Geometry) -> Self:
        """A line with its outline drawn afresh round its course."""
        if not self.course:
            return self
        outline = strip(self.course, self.breadth, surface)
        if outline.is_empty:
            raise impossible("On the table", f"{self.name} would be right off the table. Move it in.")
        return replace(self, piece=replace(self.piece, shape=outline))


def free_name(name: str, among: Sequence[Placed]) -> str:
    """A name that no piece has. "Hill 2" leads to "Hill 3" if there is a "Hill", but "Point 175" is kept whole."""
    taken, stem = [each.name for each in among], name.rstrip("0123456789 ")
    return unused((stem if stem in taken else name)[: LONGEST_NAME - 5], taken)


def strip(course: Sequence[Point], breadth: float, surface: Geometry) -> Geometry:
    """What lies on a surface of a strip. An end on the edge runs on, so that it leaves no wedge of bare table."""
    points = shapely.get_coordinates(shapely.remove_repeated_points(shapely.linestrings(course)))
    for end, before in ((0, 1), (-1, -2)):
        if surface.exterior.dwithin(shapely.points(points[end]), TOLERANCE):
            points[end] += (points[end] - points[before]) * 2 * breadth / dist(points[end], points[before])
    whole = shapely.linestrings(points).buffer(breadth / 2, cap_style="flat", quad_segs=3)
    return shapely.union_all([part for part in shapely.get_parts(whole.intersection(surface)) if part.area])


def _turning(angle: float) -> np.ndarray:
    """The matrix that turns rows of points anticlockwise."""
    return np.array([carried((1, 0), turn=angle), carried((0, 1), turn=angle)])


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
    title: Caption = ""
    notes: Notes = ""
    annotations: Annotations = ()
    photo: Photo | None = None  # it lies under the whole table

    def __post_init__(self) -> None:
        self.table  # noqa: B018 - building it refuses overhangs and duplicate names

    # What each game supplies.

    @property
    def palette(self) -> Mapping[str, ReadyMade]:
        """Each kind of piece, with sizes in the table's unit."""
        raise NotImplementedError

    def readied(self, piece: Piece) -> Piece:
        """A new piece, with its kind spelt as the palette spells it and any parts that it lacks."""
        return replace(piece, kind=self.kind(piece.kind))

    @property
    def kinds(self) -> tuple[Kind, ...]:
        """The player's own kinds of terrain, which go with the table."""
        return ()

    def with_kinds(self, kinds: Sequence[Kind]) -> Self:
        """The plan with some more kinds, or new meanings for old ones. A game that has none leaves them out."""
        return self

    def refitted(self, piece: Piece) -> Piece:
        """A piece that has been resized, with its parts put right."""
        return piece

    def with_part_moved(self, piece: Piece, number: int, by: Point, turn: float) -> Piece:
        raise impossible("Parts", f"The parts of {piece.name} move only with it.")

    def margins(self, pieces: Sequence[Piece]) -> Mapping[str, float]:
        """How far from the edges a layout must keep any of a table's pieces, by name."""
        return {}

    def deployment_areas(self) -> list[Geometry]:
        """The ground that a layout leaves mostly clear."""
        return [piece.shape for piece in self.table if piece.kind == DEPLOYMENT_AREA]

    def obstructions(self) -> list[Geometry]:
        """Whatever blocks or hinders sight, for judging how open a layout is."""
        return [piece.shape for piece in terrain_of(self.table) if not self.palette[piece.kind].through]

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
        pieces = tuple(each.piece for each in self.placed)
        return Table(
            self.width,
            self.depth,
            self.unit,
            pieces,
            title=self.title,
            notes=self.notes,
            annotations=self.annotations,
            kinds=self.kinds,
        )

    @cached_property
    def faults(self) -> tuple[Fault, ...]:
        return tuple(self.find_faults())

    def clash(self, rule: str, one: Piece, other: Piece, shared: shapely.Geometry) -> Fault:
        """The fault of two pieces that overlap."""
        depth = self.unit.show(2 * shapely.maximum_inscribed_circle(shared).length, 0)
        message = f"{one.name} overlaps {other.name} by {depth}."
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
        name = self.table[name].name
        return next(each for each in self.placed if each.name == name)

    def unlocked(self, name: str) -> Placed:
        """A piece that is about to be changed."""
        if (placed := self[name]).locked:
            raise impossible("Locked", f"{placed.name} is locked. Unlock it first.", placed.piece.shape)
        return placed

    def snapped(self, point: Point) -> Point:
        """The nearest point of the grid, if there is one."""
        x, y = (round(each / self.grid) * self.grid if self.grid > 1e-3 else each for each in point)
        return x, y

    def onto(self, point: Point) -> Point:
        """The nearest point that is on the table."""
        return min(max(point[0], 0), self.width), min(max(point[1], 0), self.depth)

    def adding(self, placed: Placed) -> Self:
        return replace(self, placed=(*self.placed, placed.trimmed_to(self.table.shape)))

    def swapping(self, old: Placed, new: Placed) -> Self:
        new = new.trimmed_to(self.table.shape)
        return replace(self, placed=tuple(new if each is old else each for each in self.placed))
