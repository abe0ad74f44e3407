"""Paths as tuples of points."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from math import dist

import shapely
from shapely import Geometry

from kit.play.checked import Point
from kit.table.units import TOLERANCE

Path = tuple[Point, ...]

STOP_SHORT = 100 * TOLERANCE  # by which a path stops short of what it must not touch


def length(path: Sequence[Point]) -> float:
    return sum(map(dist, path, path[1:]))


def cut(path: Path, distance: float) -> Path:
    """So much of a path.

    >>> cut(((0, 0), (4, 0), (4, 4)), 5)
    ((0, 0), (4, 0), (4.0, 1.0))
    """
    if distance <= 0:
        return path[:1]
    for number, ((x, y), (to_x, to_y)) in enumerate(pairwise(path), 1):
        leg = dist((x, y), (to_x, to_y))
        if distance < leg:
            return (*path[:number], (x + (to_x - x) * distance / leg, y + (to_y - y) * distance / leg))
        distance -= leg
    return path


def line_of(path: Sequence[Point]) -> Geometry:
    """The path as a shape: a point, if it goes nowhere."""
    return _line(tuple(path))


@lru_cache(maxsize=64)
def _line(path: Path) -> Geometry:
    return shapely.linestrings(path) if length(path) else shapely.points(path[0])


def furthest_clear(path: Path, overrun: Callable[[Path], float]) -> Path:
    """The longest start of a path whose end is clear. `overrun` tells how far back that is at least, on a last leg."""
    while len(path) > 1 and (back := overrun(path)):
        left = dist(path[-2], path[-1]) - back - STOP_SHORT
        path = path[:-1] + cut(path[-2:], left)[1:] if left > STOP_SHORT else path[:-1]
    return path
