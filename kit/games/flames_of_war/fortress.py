"""A Desert Fort as geometry, and how it looks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from math import dist

import numpy as np
import shapely
from shapely import Geometry

from kit.draw import textures
from kit.draw.scene import Mark, Role
from kit.draw.terrain import piece_key
from kit.games.flames_of_war.measures import inch
from kit.play.checked import Number, Point, Title, checked
from kit.play.names import Name
from kit.play.objections import impossible
from kit.table.geometry import heading, moved, rectangle
from kit.table.table import Part, Piece
from kit.table.units import Unit

FORT = "fort"

# In inches. The sheet prints only the first; the rest are assumed.
SIZE, TOWER, WALL, DOOR = 14.0, 3.0, 2.0, 2.0
PORT_WIDTHS, PORT_DEPTH = {"gun port": 0.5, "rifle port": 0.25}, 0.3

HALF_WALL_PORTS = ("rifle port", "gun port", "rifle port")


class Flank(Name):
    """A wall without the door, as seen by a sentry looking out of it. They go anticlockwise."""

    LEFT = "left"
    REAR = "rear"
    RIGHT = "right"


@checked
class _Order:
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
    size: float = SIZE,
    ruined: Sequence[str] = (),
    tower: float = TOWER,
    wall: float = WALL,
    door: float = DOOR,
) -> Piece:
    """A fort whose door faces `angle`, with a gap in each `ruined` wall. Its measures are inches on any table.

    >>> fort = fort_piece((20, 20), ruined=["rear"])
    >>> [len(fort.shapes_of(kind)) for kind in ("wall", "tower", "ruined wall", "gun port", "rifle port")]
    [4, 4, 1, 20, 24]
    """
    order = _Order(centre, angle, unit, name, size, ruined)  # type: ignore[arg-type]
    require_room(order.size, tower, wall, door)
    scale = inch(order.unit)
    parts = _parts(order.size, order.size, tower, wall, door, order.ruined)
    square = rectangle(order.centre, order.size * scale, order.size * scale, order.angle)
    return Piece(order.name, FORT, square, parts=_set_down(parts, scale, order.centre, order.angle))


def require_room(size: float, tower: float, wall: float, door: float) -> None:
    """Refuse measures that make no fort."""
    if not (0 < wall <= tower and door > 0 and size >= 2 * tower + door + 2):
        needs = f'towers of {tower:g}", walls of {wall:g}" and a door of {door:g}"'
        raise impossible("The fort", f'A fort of {size:g}" has no room for {needs}. Change one of them.')


@lru_cache(maxsize=64)
def built(piece: Piece, unit: str) -> Piece:
    """A fort given as a plain square or oblong, with its parts and its door to the east. Its own parts are kept."""
    if piece.kind != FORT or piece.shapes_of("tower"):
        return piece
    frame = shapely.oriented_envelope(piece.shape)
    if piece.shape.area < 0.99 * frame.area:
        raise impossible("The fort", f"{piece.name} is not a rectangle, as a fort must be. Redraw it.", piece.shape)
    scale, (first, second, third) = inch(Unit(unit)), frame.exterior.coords[:3]
    sides = [(heading(*ends), dist(*ends) / scale) for ends in ((first, second), (second, third))]
    (angle, along), (_, across) = sorted(sides, key=lambda side: round(abs((side[0] + 90) % 180 - 90), 6))
    shrunk = min(1, min(along, across) / (2 * TOWER + DOOR + 2))
    parts = _parts(along, across, TOWER * shrunk, WALL * shrunk, DOOR * shrunk, ())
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


FLOOR = Role(fill="salt", line="slate", size=10.5)
WALLS = Role("fort", fill="stone", line="ink")
TOWERS = Role(fill="stone", line="ink", width=1.8)
RUIN = Role("ruined wall", fill="sand", line="slate", dashed=True)
RUBBLE = Role(line="slate", width=0.9)
LEAVES = Role("door", line="earth", width=3)
PORTS = {"gun port": Role("gun port", fill="ink"), "rifle port": Role("rifle port", fill="deep")}


@lru_cache(maxsize=64)
def fort_marks(
    piece: Piece, pen: float, label: str | None = None, tip: str = "", movable: bool = False, door: str = "shut"
) -> tuple[Mark, ...]:
    """A built fort, by default under its name, with its door "shut", "open" or "broken"."""
    label, tip = piece.name if label is None else label, tip or f"{piece.name}\n{piece.kind}"
    marks = [Mark(piece.shape, FLOOR, label, tip, key=piece_key(piece.name), movable=movable, turnable=movable)]
    roles = {"wall": WALLS, "ruined wall": RUIN, "tower": TOWERS} | PORTS
    marks += [Mark(shape, role) for kind, role in roles.items() for shape in piece.shapes_of(kind)]
    for gap in piece.shapes_of("ruined wall") + piece.shapes_of("door") * (door == "broken"):
        marks.append(Mark(textures.scatter(gap, [textures.ROCK], 0.2 * pen, 0.6 * pen), RUBBLE))
    marks += [Mark(_leaves(piece, doorway, door), LEAVES) for doorway in piece.shapes_of("door")]
    return tuple(marks)


def _leaves(piece: Piece, doorway: Geometry, door: str) -> Geometry:
    """The door's two leaves, hung from the outer corners of the doorway."""
    corners = shapely.get_coordinates(doorway)[:4]
    hinges = corners[np.hypot(*(corners - piece.centre).T).argsort()[2:]]
    middle = hinges.mean(axis=0)
    inwards = doorway.centroid.coords[0] - middle
    closed, swung = {"shut": (1, 0), "open": (0.2, 0.9), "broken": (0.3, -0.4)}[door]
    return shapely.MultiLineString([[hinge, hinge + closed * (middle - hinge) + swung * inwards] for hinge in hinges])
