"""Shapely geometry as checked data, and the few measures that every game takes."""

import cmath
import math
import struct
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Annotated, Any, Generic, Protocol, TypeVar

import numpy as np
import shapely
from numpy.typing import ArrayLike
from pydantic import PlainSerializer, PlainValidator
from shapely import Geometry

from kit.play.checked import Point
from kit.play.objections import impossible
from kit.table.units import TOLERANCE

MOST_CORNERS = 5_000
MOST_TANGLES = 10_000  # pairs of a line's legs that lie across or beside each other
FURTHEST = 1e6
KINK = 0.001  # the share of an area, or of its width, that mending it may change


Oblong = tuple[Point, float, float, float]
"""The arguments of `rectangle`."""


def from_geojson(geometry: Mapping[str, Any], if_damaged: str) -> Geometry:
    try:
        with np.errstate(all="ignore"):
            return shapely.geometry.shape(geometry)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, shapely.errors.ShapelyError):
        raise impossible("Shapes", if_damaged) from None


def sound(shape: Any) -> Geometry:
    """A shapely geometry, or its GeoJSON, once it is known to be fit to measure."""
    if isinstance(shape, Mapping):
        shape = from_geojson(shape, "A shape's coordinates are damaged. Draw it again.")
    if not isinstance(shape, Geometry):
        raise impossible("Shapes", f"{shape!r:.40} is not a shape. Try shapely.box(10, 10, 22, 18).")
    if shape.is_empty:
        raise impossible("Shapes", "The shape is empty. Give it at least three corners.")
    corners = shapely.get_coordinates(shape)
    if len(corners) > MOST_CORNERS:
        raise impossible("Shapes", f"The shape has {len(corners)} corners; simplify it to {MOST_CORNERS}.")
    if not (abs(corners) <= FURTHEST).all():
        raise impossible("Shapes", "A corner of the shape is NaN, infinite or huge. Give it plain numbers.")
    if not shape.is_valid:
        reason, _, place = shapely.is_valid_reason(shape).rstrip("]").partition("[")
        fault = "crosses itself" if "intersection" in reason else f"is malformed ({reason.lower()})"
        near = ", ".join(f"{float(number):.4g}" for number in place.split()[:2])
        raise impossible("Shapes", f"The shape {fault} near ({near}). List its corners in order round the edge.")
    return shapely.force_2d(shape) if shape.has_z else shape


Shape = Annotated[Any, PlainValidator(sound), PlainSerializer(lambda shape: shape.__geo_interface__)]


def mended(shape: Geometry) -> Geometry:
    """An area with parts that touch made one, and hairline kinks taken out. A real tangle is left for `sound`."""
    if (
        shape.geom_type not in ("Polygon", "MultiPolygon")
        or not (abs(shapely.get_coordinates(shape)) <= FURTHEST).all()
    ):
        return shape
    if shapely.get_num_coordinates(shape) > MOST_CORNERS or shape.is_valid:
        return shape
    parts = shapely.get_parts(shape)
    fixed = shapely.make_valid(parts, method="structure", keep_collapsed=False)
    # A loop that is wound the wrong way counts against an outline's area until it is mended.
    crumb = KINK * shapely.area(fixed).sum()
    if not crumb or abs(shapely.area(fixed) - shapely.area(parts)).sum() > crumb:
        return shape
    whole = shapely.union_all([part for part in shapely.get_parts(fixed) if part.area > crumb / 100])
    return whole.simplify(KINK * whole.area**0.5)


def widened(line: Geometry, width: float) -> Geometry:
    """A line as a strip."""
    require_untangled(line)
    return line.buffer(width / 2, cap_style="flat")


def require_untangled(line: Geometry) -> None:
    """Refuse a scribble, on which the work would grow with the square of its legs."""
    corners, part = shapely.get_coordinates(shapely.get_parts(line), return_index=True)
    legs = shapely.linestrings(np.stack([corners[:-1], corners[1:]], axis=1)[part[:-1] == part[1:]])
    one, other = shapely.STRtree(legs).query(legs)
    if np.count_nonzero(other > one + 1) > MOST_TANGLES:
        raise impossible("Shapes", "The line runs back over itself thousands of times. Simplify it, or split it up.")


def overlap(one: Geometry, other: Geometry) -> Geometry | None:
    """Where two areas overlap, or None if they only touch or lie apart."""
    if not one.intersects(other):
        return None
    shared = one.intersection(other)
    return shared if shared.area > TOLERANCE * shared.length else None


def straightened(shape: Geometry) -> tuple[float, float]:
    """The length and breadth of the rectangle that has the same area and rim: those of a road, however it bends."""
    mean = shape.length / 4
    spread = math.sqrt(max(mean**2 - shape.area, 0))
    return mean + spread, mean - spread


def centre_of(shape: Geometry) -> Point:
    centre = shape.centroid
    return centre.x, centre.y


def nearest_point(shape: Geometry, point: Point) -> Point:
    """The point of a shape that is nearest to another."""
    return nearest_points(shape, [point])[0]


def nearest_points(shape: Geometry, points: Sequence[Point]) -> list[Point]:
    ends = shapely.get_coordinates(shapely.shortest_line(shapely.points(points), shape))[1::2]
    return [(x, y) for x, y in ends.tolist()]


def middle(points: Iterable[Point]) -> Point:
    xs, ys = zip(*points, strict=True)
    return sum(xs) / len(xs), sum(ys) / len(ys)


def heading(start: Point, end: Point) -> float:
    """The direction from one point to another, in degrees anticlockwise from east."""
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0])) % 360


def carried(point: Point, by: Point = (0, 0), turn: float = 0, about: Point = (0, 0)) -> Point:
    """A point turned anticlockwise about another, then slid."""
    if not turn:
        return point[0] + by[0], point[1] + by[1]
    cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
    x, y = point[0] - about[0], point[1] - about[1]
    return about[0] + x * cos - y * sin + by[0], about[1] + x * sin + y * cos + by[1]


def moved(shape: Geometry, by: Point = (0, 0), turn: float = 0, about: Point = (0, 0)) -> Geometry:
    """A shape turned anticlockwise about a point, then slid."""
    if not turn:
        return shapely.transform(shape, lambda corners: corners + by)
    cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
    return shapely.transform(shape, lambda corners: (corners - about) @ [[cos, sin], [-sin, cos]] + about + by)


def scaled(shape: Geometry, factor: float) -> Geometry:
    """A shape enlarged about the origin, as by a change of unit."""
    return shape if factor == 1 else shapely.transform(shape, lambda corners: corners * factor)


def fitting(bounds: ArrayLike, room: ArrayLike) -> Callable[[np.ndarray], np.ndarray]:
    """What `shapely.transform` needs to make one box as large as fits in the middle of another, in true proportion.

    >>> fitting((0, 0, 4, 2), (10, 10, 30, 30))(np.array([4, 2]))
    array([30., 25.])
    """
    (low, high), (start, end) = np.reshape(bounds, (2, 2)), np.reshape(room, (2, 2))
    scale = ((end - start) / np.maximum(high - low, 1e-12)).min()
    return lambda points: np.asarray((points - (low + high) / 2) * scale + (start + end) / 2)


def rectangle(centre: Point, along: float, across: float, facing: float = 0) -> Geometry:
    """A rectangle that measures `along` in the direction that it faces."""
    cos, sin = math.cos(math.radians(facing)) / 2, math.sin(math.radians(facing)) / 2
    (x, y), ax, ay, bx, by = centre, along * cos, along * sin, -across * sin, across * cos
    first = x + ax + bx, y + ay + by
    others = x - ax + bx, y - ay + by, x - ax - bx, y - ay - by, x + ax - bx, y + ay - by
    return shapely.from_wkb(_QUADRILATERAL(*first, *others, *first))


def rectangles_overlap(one: Oblong, other: Oblong) -> bool:
    """Whether two rectangles more than touch. It is quicker than making shapes."""
    return overrun(one, other, 0) > 0


def gap_between(one: Oblong, other: Oblong) -> float:
    """The distance between two rectangles, without making shapes.

    >>> gap_between(((0, 0), 4, 2, 0), ((6, 6), 2, 2, 0))
    5.0
    """
    return 0.0 if rectangles_overlap(one, other) else min(_to_a_corner(one, other), _to_a_corner(other, one))


def _to_a_corner(one: Oblong, other: Oblong) -> float:
    """From one rectangle to the nearest corner of another, with all turned so that the first faces east."""
    (at, along, across, facing), (its_at, its_along, its_across, its_facing) = one, other
    centre = (complex(*its_at) - complex(*at)) * cmath.rect(1, -math.radians(facing))
    skew = cmath.rect(0.5, math.radians(its_facing - facing))
    arms = complex(its_along, its_across) * skew, complex(its_along, -its_across) * skew
    corners = centre + arms[0], centre - arms[0], centre + arms[1], centre - arms[1]
    return min([math.hypot(max(abs(c.real) - along / 2, 0), max(abs(c.imag) - across / 2, 0)) for c in corners])


def rectangles(places: np.ndarray, along: float, across: float) -> np.ndarray:
    """Many rectangles of one size, from rows of x, y and facing."""
    corners = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])
    turned = (corners.real * along + 1j * corners.imag * across) / 2 * np.exp(1j * np.radians(places[:, 2:]))
    return np.asarray(shapely.polygons(places[:, None, :2] + np.stack([turned.real, turned.imag], axis=-1)))


def overrun(one: Oblong, other: Oblong, course: float) -> float:
    """How far a rectangle on a course must go back to be clear of another: until an axis of either separates them.

    >>> overrun(((3, 0), 4, 2, 0), ((6, 0), 4, 2, 0), course=0)
    1.0
    """
    if 2 * math.dist(one[0], other[0]) >= math.hypot(one[1], one[2]) + math.hypot(other[1], other[2]):
        return 0
    offset, skew = complex(*other[0]) - complex(*one[0]), cmath.rect(1, math.radians(other[3] - one[3]))
    cos, sin, onward, least = abs(skew.real), abs(skew.imag), cmath.rect(1, math.radians(course)), math.inf
    for (_, along, across, facing), (_, its_along, its_across, _) in ((one, other), (other, one)):
        axis = cmath.rect(1, -math.radians(facing))
        gap, step = offset * axis, onward * axis
        for apart, rate, width in (
            (gap.real, step.real, along + its_along * cos + its_across * sin),
            (gap.imag, step.imag, across + its_along * sin + its_across * cos),
        ):
            if abs(apart) + TOLERANCE >= width / 2:
                return 0
            if rate:
                least = min(least, (math.copysign(width / 2, rate) - apart) / rate)
    return least


# Well-known binary for a polygon of one ring and five points, which shapely reads thrice as fast as a list of corners.
_QUADRILATERAL = partial(struct.pack, "<BIII10d", 1, shapely.GeometryType.POLYGON, 1, 5)


class Shaped(Protocol):
    @property
    def shape(self) -> Geometry: ...


T = TypeVar("T", bound=Shaped)
Box = tuple[float, float, float, float, T]
"""A thing's west, south, east and north, and the thing."""


class Boxes(Generic[T]):
    """Things with shapes, made ready for many questions. On a table's few dozen, this beats an STRtree."""

    def __init__(self, boxes: list[Box[T]]) -> None:
        self._boxes = boxes

    @classmethod
    def of(cls, things: Iterable[T]) -> "Boxes[T]":
        things = list(things)
        shapely.prepare(shapes := np.array([thing.shape for thing in things], object))
        return cls(list(zip(*shapely.bounds(shapes).T.tolist(), things, strict=True)))

    @classmethod
    def joined(cls, parts: Iterable["Boxes[T]"]) -> "Boxes[T]":
        return cls([box for part in parts for box in part._boxes])

    def __iter__(self) -> Iterator[T]:
        return (box[-1] for box in self._boxes)

    def only(self, wanted: Callable[[T], bool]) -> "Boxes[T]":
        return Boxes([box for box in self._boxes if wanted(box[-1])])

    def near(self, points: Sequence[Point], reach: float = 0) -> list[T]:
        """Those whose boxes come within reach of the box round some points."""
        west, south = east, north = points[0]
        for x, y in points:  # several times quicker than `min` and `max`
            west, east = x if x < west else west, x if x > east else east
            south, north = y if y < south else south, y if y > north else north
        west, south, east, north = west - reach, south - reach, east + reach, north + reach
        return [thing for w, s, e, n, thing in self._boxes if w <= east and e >= west and s <= north and n >= south]
