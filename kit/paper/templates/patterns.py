"""A piece drawn at full size, in millimetres, to cut round."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from shapely import Geometry

from kit.draw.scene import Mark, Role
from kit.draw.terrain import GAP, SLOPE, Look, piece_marks
from kit.paper import tape
from kit.paper.callouts import NUMBER, badge, heart
from kit.paper.lettering import Type
from kit.paper.maps import north_arrow
from kit.paper.page import FINE, Item, Words, disc, extent, line, shifted
from kit.play.checked import Point
from kit.table.geometry import carried, moved
from kit.table.table import Piece, Table

OUTLINE = Role(line="ink", width=2)
PART = Role(fill="stone", opacity=0.4)
SPINE = Role(line="earth", width=2, dashed=True)

POINT_NAME = Type(11, bold=True)
PART_NAME = Type(7.5, italic=True)
NORTH = Type(8, bold=True)

Motif = tuple[Point, list[Item]]
"""Items about their origin, and where on the piece that goes. A seam never cuts one."""


@dataclass(frozen=True)
class Pattern:
    table: Table
    piece: Piece
    number: int

    @property
    def name(self) -> str:
        return f"{self.number}. {self.piece.name}"

    @cached_property
    def directions(self) -> list[str]:
        """Where each of its points goes."""
        unit = self.table.unit
        return [
            f"{letter}: {', '.join(tape.in_words(reading, unit) for reading in tape.readings(self.table, point))}"
            for letter, point in self._marked.items()
        ]

    @cached_property
    def ink(self) -> Geometry:
        """What its tiles must show. The inside of a plain outline needs none."""
        shape, parts = self.full(self.piece.shape), [self.full(part.shape) for part in self.piece.parts]
        hollow = not parts and shape.boundary.geom_type == "LineString"
        letters = [shapely.Point(spot) for spot in self._letters.values() if not shapely.contains_xy(shape, *spot)]
        return shapely.union_all([shape.boundary if hollow else shape, *parts, *letters])

    def full(self, shape: Geometry, angle: float = 0) -> Geometry:
        """One of the piece's shapes at full size, turned about the piece's centre, which is at the origin."""
        scale, centre = self.table.unit.mm, self.piece.centre
        return moved(shapely.transform(shape, lambda corners: (corners - centre) * scale), turn=angle)

    def marks(self, angle: float) -> Iterator[Mark]:
        """Its parts and outline. Every stroke is a line, so that a window's edge adds none."""
        for part in self.piece.parts:
            shape = self.full(part.shape, angle)
            if shape.area:
                yield from [Mark(shape, PART)] * (part.shape.area < self.piece.shape.area / 5)  # but not a floor
                yield Mark(shape.boundary, FINE)
            elif part.kind != "bank":
                yield Mark(shape, Role(line=GAP.line, width=7) if part.kind == "gap" else SPINE)
        banks = piece_marks(self.piece, 8 / self.table.unit.mm, Look("", ""))
        yield from (Mark(self.full(mark.shape, angle), SLOPE) for mark in banks if mark.role is SLOPE)
        yield Mark(self.full(self.piece.shape, angle).boundary, OUTLINE)

    def targets(self, angle: float) -> Iterator[Mark]:
        """A cross in a ring at A and at B."""
        for x, y in self._points(angle).values():
            yield from (line((x - 2.8, y), (x + 2.8, y)), line((x, y - 2.8), (x, y + 2.8)))
            yield Mark(disc((x, y), 1.8).shape.boundary, FINE)

    def motifs(self, angle: float, shown: Geometry | None = None) -> Iterator[Motif]:
        """The letters of its points, its number with north, and the names of its parts, where there is room."""
        shape, points = self.full(self.piece.shape, angle), self._points(angle)
        parts = [(part.kind, self.full(part.shape, angle)) for part in self.piece.parts]
        taken = [shapely.Point(point).buffer(3) for point in points.values()]
        for letter, upright in self._letters.items():
            spot = carried(upright, turn=angle)
            taken.append(shapely.Point(spot).buffer(3))
            yield spot, [Words.around((0, 0), letter, POINT_NAME)]
        inside = shape.intersection(shown or shape)
        wanted: list[Motif] = [
            (_naming(kind, part.intersection(inside.buffer(0.01)), inside), [Words.around((0, 0), kind, PART_NAME)])
            for kind, part in sorted(parts, key=lambda each: each[1].length)
            if part.dwithin(inside, 0.005)
        ]
        if inside.area:
            small = [part for _, part in parts if part.area < shape.area / 5]
            wanted.insert(0, (heart(inside, small, 3), self._rose(angle)))
        for spot, items in wanted:
            box = moved(extent(items).convex_hull, spot)
            if inside.covers(box) and not shapely.intersects(box, taken).any():
                taken.append(box)
                yield spot, items

    @cached_property
    def _marked(self) -> dict[str, Point]:
        return tape.marked_points(self.piece.shape)

    @cached_property
    def _letters(self) -> dict[str, Point]:
        return {letter: _beside(point, self.full(self.piece.shape)) for letter, point in self._points(0).items()}

    def _points(self, angle: float) -> dict[str, Point]:
        return {letter: self.full(shapely.Point(point), angle).coords[0] for letter, point in self._marked.items()}

    def _rose(self, angle: float) -> list[Item]:
        needle = [Mark(moved(moved(mark.shape, (0, 2)), turn=angle), mark.role) for mark in north_arrow(8)]
        north = Words.around(carried((0, 8), turn=angle), "N", NORTH)
        return [*needle, north, *shifted(badge((0, 0), self.number, NUMBER.sized(10)), *carried((0, -6), turn=angle))]


def _beside(point: Point, shape: Geometry) -> Point:
    """A spot by a point of an outline for its letter, as far inside as can be, or else clear outside."""
    spots = point + 6.5 * np.array([(math.cos(a), math.sin(a)) for a in np.radians(np.arange(0, 360, 15))])
    clear, inside = shapely.distance(shape.boundary, shapely.points(spots)), shapely.contains_xy(shape, *spots.T)
    x, y = spots[(clear + 10 * (inside & (clear > 2.4))).argmax()]
    return float(x), float(y)


def _naming(kind: str, part: Geometry, shape: Geometry) -> Point:
    """Where a part's name goes: in it if it has room, or else just inside the piece from it."""
    reach = PART_NAME.width(kind) / 2 + 1
    middle = part.centroid
    free = part.buffer(-reach)
    free = shape.buffer(-reach - 4).difference(part.buffer(reach + 2)) if free.is_empty else free
    x, y = (middle if free.is_empty else shapely.shortest_line(free, middle)).coords[0]
    return x, y
