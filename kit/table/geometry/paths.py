"""Paths as tuples of points, the shortest ways through a region, and everywhere within a given way of a point."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from math import dist
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from kit.play.checked import Point
from kit.play.frozen import cached_method
from kit.table.geometry.shadows import TURN, Sectors, as_xy, cross, fans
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


def chained(points: Sequence[Point], reach: float) -> bool:
    """Whether some points all hang together, by links of no more than a length."""
    chain, loose = list(points[:1]), points[1:]
    for link in chain:  # which grows as it goes
        chain += (joined := [point for point in loose if dist(point, link) <= reach])
        if len(chain) == len(points):
            break
        loose = [point for point in loose if point not in joined]
    return len(chain) == len(points)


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


CLEARANCE = 3 * TOLERANCE  # by which a way rounds a corner
OVERLAP = 1e-3  # the angle by which fans overlap, to leave no crack
BLOCK = 256  # corners compared with all the others at once, to bound memory


class _Field(NamedTuple):
    """The corners and then some goals; each one's distance from the nearest goal; and its next on the way."""

    points: np.ndarray
    distances: np.ndarray
    nexts: np.ndarray


class Ways:
    """A visibility graph. A shortest way bends only at jutting corners, and meets them at a tangent.

    Its arrays hold points as complex numbers, x + iy.
    """

    def __init__(self, free: Geometry) -> None:
        self.free = free
        shapely.prepare(free)
        before, here, after = _corners(free.buffer(-CLEARANCE, join_style="mitre"))
        jutting = cross(here - before, after - here) < 0
        self._corners = here[jutting]
        self._arms = np.stack([before[jutting], after[jutting]]) - self._corners
        # With these, how far a point (x, y, 1) lies to the left of each corner's arms is one product of matrices.
        units = self._arms / abs(self._arms)  # or any line would seem to graze a corner whose arms are tiny
        self._sides = np.stack([-units.imag, units.real, cross(self._corners, units)], axis=1)

    def allows(self, point: Point) -> bool:
        return bool(shapely.intersects_xy(self.free, *point))

    def path(self, start: Point, goals: tuple[Point, ...]) -> Path | None:
        """The shortest way to the nearest of some goals, if there is one. Asking again for them is quick."""
        if not self.allows(start):
            return None
        if len(goals) == 1 and self._loose.contains_properly(shapely.linestrings([start, *goals])):
            return (start, *goals) if dist(start, *goals) else (start,)
        (points, distances, nexts), here = self._field(goals), complex(*start)
        totals = distances + abs(points - here)
        totals[: len(self._corners)][~self._tangent(np.array([*start, 1]))] = np.inf
        order = totals.argsort(kind="stable")[: np.count_nonzero(totals < np.inf)]
        for batch in (order[:4], order[4:16], order[16:]):
            if len(in_view := batch[self._clear(here, points[batch])]):
                way = [in_view[0]]
                while nexts[way[-1]] >= 0:
                    way.append(nexts[way[-1]])
                return (start, *((point.real, point.imag) for point in points[way].tolist() if point != here))
        return None

    def within(self, start: Point, distance: float) -> Geometry:
        """Everywhere that a way of at most this length reaches: what each corner newly sees, with what is left."""
        if distance <= 0 or not self.allows(start):
            return shapely.Polygon()
        points, gone, parents = self._field((start,))
        reached = np.flatnonzero(gone[:-1] < distance)
        onward = points[reached] - points[parents[reached]]
        turns = np.angle(self._arms[:, reached] * onward.conjugate())
        turn = np.where(abs(turns[0]) <= abs(turns[1]), *turns)
        sectors = Sectors(
            eye=np.append(points[reached], points[-1]),
            reach=distance - np.append(gone[reached], 0),
            first=np.append(np.angle(onward) + np.minimum(turn, 0) - OVERLAP, 0),
            sweep=np.append(abs(turn) + 2 * OVERLAP, TURN),
        )
        _, starts, ends = _corners(self.free)
        blocks = (Sectors(*(each[at : at + BLOCK] for each in sectors)) for at in range(0, len(reached) + 1, BLOCK))
        return shapely.union_all([fan for block in blocks for fan in fans(block, starts, ends)])

    @cached_method(256)
    def _field(self, goals: tuple[Point, ...]) -> _Field:
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra

        ends, count = np.array([complex(*goal) for goal in goals]), len(self._corners)
        points, (goal, corner) = np.concatenate([self._corners, ends]), self._tangent(_rows(ends)).nonzero()
        clear = self._clear(ends[goal], points[corner])
        one, other = np.concatenate([self._links, [count + goal[clear], corner[clear]]], axis=1)
        # The links are in order already, which spares SciPy the most of its work.
        rows, lengths = one.searchsorted(np.arange(len(points) + 1)), abs(points[one] - points[other]) + 1e-12
        graph = csr_array((lengths, other.astype(np.int32), rows.astype(np.int32)), shape=(len(points),) * 2)
        distances, nexts, _ = dijkstra(graph, True, range(count, len(points)), return_predecessors=True, min_only=True)
        return _Field(points, distances, nexts)

    @cached_property
    def _links(self) -> np.ndarray:
        """The pairs of corners that a taut string can join, both ways round and in order."""
        corners = self._corners
        blocks = [self._tangent(_rows(corners[at : at + BLOCK])) for at in range(0, len(corners), BLOCK)]
        tangent = np.vstack(blocks) if blocks else np.zeros((0, 0), bool)
        pairs = np.array(np.nonzero(np.triu(tangent & tangent.T, k=1)))
        pairs = pairs[:, self._clear(corners[pairs[0]], corners[pairs[1]])]
        both = np.hstack([pairs, pairs[::-1]])
        return both[:, both[0].argsort(kind="stable")]

    def _tangent(self, origins: np.ndarray) -> np.ndarray:
        """Whether the line from each origin (x, y, 1) grazes each corner, with both its arms on one side."""
        one, other = origins @ self._sides
        return np.asarray(one * other > -1e-7)

    def _clear(self, starts: complex | np.ndarray, ends: np.ndarray) -> np.ndarray:
        legs = np.empty((len(ends), 2), complex)
        legs[:, 0], legs[:, 1] = starts, ends
        return np.asarray(shapely.contains_properly(self._loose, shapely.linestrings(as_xy(legs))))

    @cached_property
    def _loose(self) -> Geometry:
        """The region and a hair more, for a test that is far quicker than `covers` and gives the same answers."""
        loose = self.free.buffer(TOLERANCE / 1000, join_style="mitre")
        shapely.prepare(loose)
        return loose


def _rows(points: np.ndarray) -> np.ndarray:
    return np.column_stack([points.real, points.imag, np.ones(len(points))])


def _corners(region: Geometry) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each corner's predecessor, itself and its successor, going round with the region on the left."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(region)))
    xy, ring = shapely.get_coordinates(rings, return_index=True)
    points, here = xy @ [1, 1j], np.flatnonzero(ring[:-1] == ring[1:])
    closing = np.searchsorted(ring, ring[here], side="right") - 1
    before = np.where((here > 0) & (ring[here - 1] == ring[here]), here - 1, closing - 1)
    return points[before], points[here], points[here + 1]
