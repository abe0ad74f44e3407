"""A fort's ground plan, read from its parts: named walls and towers with their faces and ports."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from kit.play.checked import Point
from kit.play.names import Name, choose
from kit.play.objections import impossible
from kit.table.geometry import carried, centre_of, heading
from kit.table.table import Piece
from kit.table.units import TOLERANCE

COMPASS = ("east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east")
HAIR = 10 * TOLERANCE


class Level(Name):
    GROUND = "ground level"
    BATTLEMENTS = "battlements"

    @classmethod
    def _missing_(cls, value: object) -> "Level":
        return super()._missing_(cls.GROUND.value if str(value).lower() == "ground" else value)


class PortKind(Name):
    GUN = "gun port"
    RIFLE = "rifle port"


class Face(NamedTuple):
    """A straight stretch of the outside, which looks `outwards`."""

    line: Geometry
    outwards: float


class Port(NamedTuple):
    kind: PortKind
    shape: Geometry
    mouth: Point
    outwards: float


@dataclass(frozen=True, eq=False)
class Section:
    """One wall or tower. Its `battlements` run on over the door, where its `masonry` stops."""

    name: str
    is_tower: bool
    masonry: Geometry
    battlements: Geometry
    faces: tuple[Face, ...]
    ports: tuple[Port, ...]

    def __str__(self) -> str:
        return self.name

    def on(self, level: Level) -> Geometry:
        return self.battlements if level is Level.BATTLEMENTS else self.masonry


def bearing(angle: float) -> str:
    """The nearest point of the compass.

    >>> bearing(0), bearing(130)
    ('east', 'north-west')
    """
    return COMPASS[int((round(angle, 6) + 22.5) // 45) % 8]


def faces_of(shape: Geometry) -> tuple[Face, ...]:
    """The sides of an anticlockwise polygon."""
    return tuple(
        Face(shapely.LineString(ends), (heading(*ends) - 90) % 360) for ends in pairwise(shape.exterior.coords)
    )


class Plan:
    def __init__(self, piece: Piece) -> None:
        counts = [len(piece.shapes_of(kind)) for kind in ("wall", "tower", "door", "floor")]
        if counts != [4, 4, 1, 1]:
            mend = "Give it as a plain square, or make it with fort.fort_piece"
            raise impossible("The fort", f"{piece.name} lacks four walls, four towers, a door and a floor. {mend}.")
        self.piece, self.centre = piece, piece.centre
        self.square = shapely.orient_polygons(shapely.oriented_envelope(piece.shape))
        self.sides = faces_of(self.square)
        (self.door,), (self.floor,) = piece.shapes_of("door"), piece.shapes_of("floor")
        self.breaches = piece.shapes_of("ruined wall")
        self.ports = [self._port(PortKind(part.kind), part.shape) for part in piece.parts if part.kind in set(PortKind)]
        self.sections = [self._section(kind, shape) for kind in ("wall", "tower") for shape in piece.shapes_of(kind)]
        self.masonry = _joined([section.masonry for section in self.sections])
        self.ramparts = _joined([section.battlements for section in self.sections])
        self.thickness: float = self.square.exterior.distance(self.floor)
        self.threshold = self._faces(self.door)[0]

    @cached_property
    def outside(self) -> Geometry:
        """The outer faces of the walls and towers, with no line across the door or a ruin."""
        return shapely.line_merge(self.square.exterior.difference(_joined([self.door, *self.breaches])))

    @cached_property
    def walk(self) -> Geometry:
        """A ring along the middle of the walls."""
        return self.square.buffer(-self.thickness / 2, join_style="mitre").exterior

    def section(self, name: str) -> Section:
        named = {section.name: section for section in self.sections}
        return named[choose(name, named, "wall or tower")]

    def section_at(self, point: Point, level: Level = Level.BATTLEMENTS) -> Section | None:
        return next((each for each in self.sections if shapely.intersects_xy(each.on(level), *point)), None)

    def holds(self, point: Point) -> bool:
        return bool(shapely.contains_xy(self.square, *point))

    def _section(self, kind: str, masonry: Geometry) -> Section:
        whole = masonry.convex_hull
        faces = self._faces(whole)
        outwards = _between([face.outwards for face in faces])
        battlements = whole if whole.covers(self.door.centroid) else masonry
        ports = tuple(port for port in self.ports if whole.covers(port.shape.centroid))
        return Section(f"{bearing(outwards)} {kind}", kind == "tower", masonry, battlements, faces, ports)

    def _faces(self, shape: Geometry) -> tuple[Face, ...]:
        corners, faces = shapely.points(shapely.get_coordinates(shape)), []
        for line, outwards in self.sides:
            along = shapely.line_locate_point(line, corners[shapely.dwithin(corners, line, HAIR)])
            if len(along) and np.ptp(along) > HAIR:
                faces.append(Face(shapely.LineString(line.interpolate([along.min(), along.max()])), outwards))
        if not faces:
            raise impossible(
                "The fort", f"A part of {self.piece.name} doesn't reach its outside. Build it again.", shape
            )
        return tuple(faces)

    def _port(self, kind: PortKind, shape: Geometry) -> Port:
        faces = self._faces(shape)
        outwards = _between([face.outwards for face in faces])
        corners = shapely.multipoints(self.square.exterior.coords)
        mouth = shapely.shortest_line(corners, shape).coords[0] if faces[1:] else centre_of(faces[0].line)
        return Port(kind, shape, carried((10 * HAIR, 0), mouth, outwards), outwards)


def _between(angles: list[float]) -> float:
    return heading((0, 0), (np.cos(np.radians(angles)).sum(), np.sin(np.radians(angles)).sum()))


def _joined(shapes: list[Geometry]) -> Geometry:
    """Shapes that abut as one, with no crack left between them by floating point."""
    return shapely.union_all(shapely.buffer(shapes, TOLERANCE / 4, join_style="mitre"))


@lru_cache(maxsize=16)
def plan_of(piece: Piece) -> Plan:
    return Plan(piece)
