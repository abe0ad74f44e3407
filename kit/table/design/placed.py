"""A piece as a designer holds it: with its angle, its lock and, for a road or a river, its course."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from math import dist
from typing import Annotated, Self

import numpy as np
import shapely
from pydantic import Field
from shapely import Geometry

from kit.play.checked import LONGEST_NAME, Number, Point, checked
from kit.play.names import unused
from kit.play.objections import impossible
from kit.table.geometry import carried, centre_of, heading, moved
from kit.table.paths import length
from kit.table.table import Part, Piece, Table
from kit.table.units import TOLERANCE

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
        parts = tuple(Part(part.kind, shapely.transform(part.shape, warp)) for part in self.piece.parts)
        piece = replace(self.piece, shape=shapely.transform(self.piece.shape, warp), parts=parts)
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
