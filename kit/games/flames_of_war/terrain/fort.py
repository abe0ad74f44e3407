"""The Desert Fort as a building: its parts, and the plan of named walls, towers and ports that is read from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from math import dist
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from kit.games.flames_of_war.rules.house_rules import USUAL, HouseRules, inch
from kit.play.checked import Number, Point, Title, checked
from kit.play.frozen import cached_method
from kit.play.names import Name, choose
from kit.play.objections import impossible
from kit.table.geometry.paths import STOP_SHORT
from kit.table.geometry.shapes import carried, centre_of, heading, moved, rectangle, rectangles
from kit.table.table import Part, Piece
from kit.table.units import TOLERANCE, Unit

FORT = "fort"

PORT_WIDTHS, PORT_DEPTH = {"gun port": 0.5, "rifle port": 0.25}, 0.3  # inches, and assumed
HALF_WALL_PORTS = ("rifle port", "gun port", "rifle port")


class Door(Name):
    OPEN = "open"
    SHUT = "shut"
    BROKEN = "broken"


@checked
class Site:
    """A square marked out for the fort."""

    centre: Point
    angle: Number = 0

    def __repr__(self) -> str:
        return f"Site(({self.centre[0]:g}, {self.centre[1]:g}), {self.angle:g})"

    def __str__(self) -> str:
        return f"({self.centre[0]:.1f}, {self.centre[1]:.1f})" + (f", turned {self.angle:.3g}°" if self.angle else "")


class Flank(Name):
    """A wall without the door, as seen by a sentry looking out of it. They go anticlockwise."""

    LEFT = "left"
    REAR = "rear"
    RIGHT = "right"


@checked
class _Arguments:
    centre: Point
    angle: Number
    unit: Unit
    name: Title
    size: Number
    ruined: tuple[Flank, ...]


def fort_piece(
    centre: Point,
    angle: float = 0,
    unit: str = "in",
    *,
    name: str = "Desert Fort",
    size: float = USUAL.fort_size,
    ruined: Sequence[str] = (),
    tower: float = USUAL.tower_size,
    wall: float = USUAL.wall_thickness,
    door: float = USUAL.door_width,
) -> Piece:
    """A fort whose door faces `angle`, with a gap in each `ruined` wall. Its measures are inches on any table.

    >>> fort = fort_piece((20, 20), ruined=["rear"])
    >>> [len(fort.shapes_of(kind)) for kind in ("wall", "tower", "ruined wall", "gun port", "rifle port")]
    [4, 4, 1, 20, 24]
    """
    order = _Arguments(centre, angle, unit, name, size, ruined)  # type: ignore[arg-type]
    HouseRules(fort_size=order.size, tower_size=tower, wall_thickness=wall, door_width=door)  # refuses a bad fit
    scale = inch(order.unit)
    parts = _parts(order.size, order.size, tower, wall, door, order.ruined)
    square = rectangle(order.centre, order.size * scale, order.size * scale, order.angle)
    return Piece(order.name, FORT, square, parts=_set_down(parts, scale, order.centre, order.angle))


@lru_cache(maxsize=64)
def built(piece: Piece, unit: Unit, rules: HouseRules) -> Piece:
    """A fort given as a plain square or oblong, with its parts and its door to the east. Its own parts are kept."""
    if piece.kind != FORT or piece.shapes_of("tower"):
        return piece
    frame = shapely.oriented_envelope(piece.shape)
    if piece.shape.area < 0.99 * frame.area:
        raise impossible("The fort", f"{piece.name} is not a rectangle, as a fort must be. Redraw it.", piece.shape)
    scale, (first, second, third) = inch(unit), frame.exterior.coords[:3]
    sides = [(heading(*ends), dist(*ends) / scale) for ends in ((first, second), (second, third))]
    (angle, along), (_, across) = sorted(sides, key=lambda side: round(abs((side[0] + 90) % 180 - 90), 6))
    tower, wall, door = rules.tower_size, rules.wall_thickness, rules.door_width
    shrunk = min(1, min(along, across) / (2 * tower + door + 2))
    parts = _parts(along, across, tower * shrunk, wall * shrunk, door * shrunk, ())
    return replace(piece, parts=_set_down(parts, scale, frame.centroid.coords[0], (angle + 90) % 180 - 90))


def _set_down(parts: Iterator[tuple[str, Geometry]], scale: float, centre: Point, angle: float) -> tuple[Part, ...]:
    return tuple(
        Part(kind, moved(shapely.transform(shape, lambda corners: corners * scale), centre, angle))
        for kind, shape in parts
    )


def _parts(
    along: float, across: float, tower: float, wall: float, door: float, ruined: Sequence[Flank]
) -> Iterator[tuple[str, Geometry]]:
    """The parts of a fort at the origin with its door to the east."""
    x, y = along / 2, across / 2
    courtyard = shapely.box(wall - x, wall - y, x - wall, y - wall)
    nave = shapely.box(-x, tower - y, x, y - tower).union(shapely.box(tower - x, -y, x - tower, y))
    yield "floor", courtyard.intersection(nave)
    for quarter, flank in enumerate((None, *Flank)):
        gap = "door" if flank is None else "ruined wall" if flank in ruined else ""
        for kind, shape in _east_side(*((y, x) if quarter % 2 else (x, y)), tower, wall, door, gap):
            yield kind, moved(shape, turn=90 * quarter)


def _east_side(x: float, y: float, tower: float, wall: float, door: float, gap: str) -> Iterator[tuple[str, Geometry]]:
    """The east wall and the north-east tower, whose outer corner is (x, y)."""
    end, jamb = y - tower, door / 2 if gap else 0
    halves = [shapely.box(x - wall, -end, x, -jamb), shapely.box(x - wall, jamb, x, end)]
    yield "wall", shapely.multipolygons(halves) if gap else shapely.box(x - wall, -end, x, end)
    if gap:
        yield gap, shapely.box(x - wall, -jamb, x, jamb)
    for number, kind in enumerate(HALF_WALL_PORTS):
        aside = jamb + (end - jamb) * (number + 0.5) / len(HALF_WALL_PORTS)
        yield from (_port(kind, (x, hand * aside), 0) for hand in (-1, 1))
    yield "tower", shapely.box(x - tower, end, x, y)
    yield "gun port", shapely.Polygon([(x, y), (x - 2 * PORT_DEPTH, y), (x, y - 2 * PORT_DEPTH)])
    for kind, share in (("rifle port", 0.4), ("gun port", 0.8)):
        yield _port(kind, (x, y - share * tower), 0)
        yield _port(kind, (x - share * tower, y), 90)


def _port(kind: str, mouth: Point, facing: float) -> tuple[str, Geometry]:
    half = PORT_WIDTHS[kind] / 2
    return kind, moved(shapely.box(-PORT_DEPTH, -half, 0, half), mouth, facing)


COMPASS = ("east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east")
ON_THE_OUTLINE = 10 * TOLERANCE  # a corner this near the outside of the fort is on it
PLACES_TO_A_BASE = 24  # that are tried along a face, in the width of one base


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

    @cached_method(32)
    def places(self, width: float, depth: float, rank: int) -> tuple[np.ndarray, np.ndarray]:
        """The places in one rank inside it, and their bases."""
        places = places_along(self.faces, width, depth, rank)
        return places, rectangles(places, depth - 2 * TOLERANCE, width - 2 * TOLERANCE)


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


def places_along(faces: tuple[Face, ...], width: float, depth: float, rank: int) -> np.ndarray:
    """Rows of x, y and facing along some faces: rank 0 is just inside, 1 behind that, and -1 outside."""
    rows = []
    corners = (shapely.get_coordinates([line for line, _ in faces]) @ [1, 1j]).reshape(-1, 2).tolist()
    for (start, end), (_, outwards) in zip(corners, faces, strict=True):
        length, margin = abs(end - start), 0 if rank < 0 else width / 2
        shares = np.arange(margin, length - margin + TOLERANCE, width / PLACES_TO_A_BASE) / length
        inwards = complex(*carried((-(rank + 0.5) * depth, 0), turn=outwards))
        # From both ends, so that a base can go right into either corner.
        points = start + inwards + np.concatenate([shares, 1 - shares]) * (end - start)
        rows.append(np.array([points.real, points.imag, np.full(len(points), (outwards + 180 * (rank < 0)) % 360)]))
    return np.hstack(rows).T


class FortPlan:
    """A fort's ground plan, read from its parts."""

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

    def solid(self, door: Door) -> Geometry:
        """All of it that can't be seen through."""
        return shapely.GeometryCollection([self.masonry, self.threshold.line] if door is Door.SHUT else [self.masonry])

    @cached_method(None)
    def confines(self, section: Section, level: Level, with_floor: bool) -> Geometry:
        """One level of a wall or tower, perhaps joined to the floor, with slack for a base that just fits."""
        shapes = [section.on(level), self.floor] if with_floor else [section.on(level)]
        whole = shapely.union_all(shapely.buffer(shapes, 2 * TOLERANCE, join_style="mitre"))
        shapely.prepare(whole)
        return whole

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
            along = shapely.line_locate_point(line, corners[shapely.dwithin(corners, line, ON_THE_OUTLINE)])
            if len(along) and np.ptp(along) > ON_THE_OUTLINE:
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
        return Port(kind, shape, carried((STOP_SHORT, 0), mouth, outwards), outwards)


def _between(angles: list[float]) -> float:
    return heading((0, 0), (np.cos(np.radians(angles)).sum(), np.sin(np.radians(angles)).sum()))


def _joined(shapes: list[Geometry]) -> Geometry:
    """Shapes that abut as one, with no crack left between them by floating point."""
    return shapely.union_all(shapely.buffer(shapes, TOLERANCE / 4, join_style="mitre"))


plan_of = lru_cache(maxsize=16)(FortPlan)  # a fort outlasts many changes to the table round it
