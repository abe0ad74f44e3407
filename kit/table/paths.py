"""Paths as tuples of points."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import dist

import shapely
from shapely import Geometry

from kit.play.checked import Point

Path = tuple[Point, ...]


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
    return shapely.linestrings(path) if length(path) else shapely.points(path[0])


def furthest_clear(path: Path, blocked: Callable[[Path], bool], stride: float) -> Path:
    """The longest start of a path whose end isn't blocked, found by striding back and then halving."""
    clear = stopped = length(path)
    while clear > 0 and blocked(cut(path, clear)):
        clear, stopped = max(clear - stride, 0), clear
    while stopped - clear > stride / 32:
        halfway = (clear + stopped) / 2
        clear, stopped = (clear, halfway) if blocked(cut(path, halfway)) else (halfway, stopped)
    return cut(path, clear)
