"""Shortest ways through a region, and everywhere within a given way of a point."""

from functools import cached_property, lru_cache
from math import dist
from typing import Any

import numpy as np
import shapely
from shapely import Geometry

from kit.play.checked import Point
from kit.table.paths import Path
from kit.table.units import TOLERANCE

CLEARANCE = 3 * TOLERANCE  # by which a way rounds a corner
ARC_STEP = np.radians(2)
BLOCK = 256  # corners compared with all the others at once, to bound memory


class Ways:
    """A visibility graph. A shortest way bends only at jutting corners, and meets them at a tangent."""

    def __init__(self, free: Geometry) -> None:
        self.free = free
        shapely.prepare(free)
        before, here, after = _corners(free.buffer(-CLEARANCE, join_style="mitre"))
        jutting = _cross(here - before, after - here) < 0
        self.corners = here[jutting]
        self._arms = np.stack([before, after])[:, jutting] - self.corners
        self._field = lru_cache(maxsize=16)(self._field)  # type: ignore[method-assign]

    def path(self, start: Point, goals: tuple[Point, ...]) -> Path | None:
        """The shortest way to the nearest of some goals, if there is one. Asking again for them is quick."""
        if not shapely.intersects_xy(self.free, *start):
            return None
        points, onward, nexts = self._field(goals)
        totals = onward + np.hypot(*(points - start).T)
        totals[: len(self.corners)][~self._tangent(self.corners - start)] = np.inf
        order = totals.argsort(kind="stable")[: np.isfinite(totals).sum()]
        for batch in (order[:4], order[4:24], order[24:]):
            if (clear := self._clear(np.array(start), points[batch])).any():
                way = [batch[clear.argmax()]]
                while nexts[way[-1]] >= 0:
                    way.append(nexts[way[-1]])
                return (start, *((x, y) for x, y in points[way].tolist() if dist((x, y), start) > 0))
        return None

    def within(self, start: Point, distance: float) -> Geometry:
        """Everywhere that a way of at most this length reaches: what each corner newly sees, with what is left."""
        if distance <= 0 or not shapely.intersects_xy(self.free, *start):
            return shapely.Polygon()
        points, gone, parents = self._field((start,))
        _, starts, ends = _corners(self.free)
        fans = [_fan(np.array(start), distance, 0, 2 * np.pi, starts, ends)]
        for corner in np.flatnonzero(gone[:-1] < distance):
            onward = points[corner] - points[parents[corner]]
            turns = np.arctan2(_cross(onward, self._arms[:, corner]), self._arms[:, corner] @ onward)
            turn = turns[abs(turns).argmin()]
            first = np.arctan2(onward[1], onward[0]) + min(turn, 0) - 1e-3  # fans overlap, to leave no crack
            fans.append(_fan(points[corner], distance - gone[corner], first, abs(turn) + 2e-3, starts, ends))
        return shapely.union_all(
            [fan if ok else fan.buffer(0) for fan, ok in zip(fans, shapely.is_valid(fans), strict=True)]
        )

    def _field(self, goals: tuple[Point, ...]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The corners and then the goals; each one's distance from the nearest goal; and its next on the way."""
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import dijkstra

        points, count = np.vstack([self.corners, goals]), len(self.corners)
        goal, corner = np.nonzero(self._tangent(self.corners - points[count:, None]))
        clear = self._clear(points[count + goal], points[corner])
        one, other = np.hstack([self._links, [count + goal[clear], corner[clear]]])
        lengths = np.hypot(*(points[one] - points[other]).T) + 1e-12
        graph = coo_array((lengths, (one, other)), shape=(len(points),) * 2).tocsr()
        sources = np.arange(count, len(points))
        distances, nexts, _ = dijkstra(graph, False, sources, return_predecessors=True, min_only=True)
        return points, distances, nexts

    @cached_property
    def _links(self) -> np.ndarray:
        """The pairs of corners that a taut string can join."""
        corners = self.corners
        blocks = [self._tangent(corners - corners[at : at + BLOCK, None]) for at in range(0, len(corners), BLOCK)]
        tangent = np.vstack(blocks) if blocks else np.zeros((0, 0), bool)
        pairs = np.array(np.nonzero(np.triu(tangent & tangent.T, k=1)))
        return pairs[:, self._clear(corners[pairs[0]], corners[pairs[1]])]

    def _tangent(self, directions: np.ndarray) -> np.ndarray:
        """Whether a line in each direction grazes each corner, with both its arms on one side."""
        one, other = (_cross(directions, arms) for arms in self._arms)
        return np.asarray((one * other >= 0) | (abs(one) < 1e-9) | (abs(other) < 1e-9))

    def _clear(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        legs = np.empty((len(ends), 2, 2))
        legs[:, 0], legs[:, 1] = starts, ends
        return np.asarray(shapely.contains_properly(self._loose, shapely.linestrings(legs)))

    @cached_property
    def _loose(self) -> Geometry:
        """The region and a hair more, for a test that is far quicker than `covers` and gives the same answers."""
        loose = self.free.buffer(TOLERANCE / 1000, join_style="mitre")
        shapely.prepare(loose)
        return loose


def _cross(one: np.ndarray, other: np.ndarray) -> Any:
    return one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0]


def _corners(region: Geometry) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each corner's predecessor, itself and its successor, going round with the region on the left."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(region)))
    points, ring = shapely.get_coordinates(rings, return_index=True)
    here = np.flatnonzero(ring[:-1] == ring[1:])
    closing = np.searchsorted(ring, ring[here], side="right") - 1
    before = np.where((here > 0) & (ring[here - 1] == ring[here]), here - 1, closing - 1)
    return points[before], points[here], points[here + 1]


def _fan(eye: np.ndarray, reach: float, first: float, sweep: float, starts: np.ndarray, ends: np.ndarray) -> Geometry:
    """What an eye sees of a sector, among some edges. Rays are cast wherever the outline may bend."""
    starts, ends = starts - eye, ends - eye
    if sweep < np.pi:  # most edges lie wholly to one side of a narrow sector
        right, left = (np.array([-np.sin(angle), np.cos(angle)]) for angle in (first, first + sweep))
        within = (np.maximum(starts @ right, ends @ right) >= 0) & (np.minimum(starts @ left, ends @ left) <= 0)
        starts, ends = starts[within], ends[within]
    legs = ends - starts
    along, squares = -(starts * legs).sum(axis=1), (legs**2).sum(axis=1)
    nearest = starts + legs * (along / squares).clip(0, 1)[:, None]
    facing = (_cross(starts, legs) >= 0) & (np.hypot(*nearest.T) < reach)
    starts, legs, along, squares = starts[facing], legs[facing], along[facing], squares[facing]
    spread = np.sqrt((along**2 - squares * ((starts**2).sum(axis=1) - reach**2)).clip(0))
    # Where each edge enters and leaves the circle, or else its ends.
    bends = np.vstack([starts + legs * ((along + side) / squares).clip(0, 1)[:, None] for side in (-spread, spread)])
    angles = (np.arctan2(bends[:, 1], bends[:, 0]) - first) % (2 * np.pi)
    angles = np.unique(np.r_[angles - 1e-8, angles + 1e-8, np.arange(0, sweep, ARC_STEP), sweep].round(10))
    angles = first + angles[(angles >= 0) & (angles <= sweep + 1e-10)]
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    with np.errstate(divide="ignore", invalid="ignore"):
        slant = _cross(rays[:, None], legs)
        ranges, shares = _cross(starts, legs) / slant, _cross(starts, rays[:, None]) / slant
    ranges = np.where((slant > 0) & (shares >= 0) & (shares <= 1), ranges, np.inf)
    ranges = np.column_stack([np.full(len(rays), reach), ranges])
    struck = ranges.argmin(axis=1)
    # Of the rays that end on one edge, the first and last are enough.
    needed = np.r_[True, (struck[1:-1] == 0) | (struck[1:-1] != struck[:-2]) | (struck[1:-1] != struck[2:]), True]
    outline = (eye + rays * ranges.min(axis=1)[:, None])[needed]
    return shapely.polygons(outline[:-1] if sweep >= 2 * np.pi else np.vstack([eye, outline]))
