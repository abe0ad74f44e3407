"""Quickest routes: found on a mesh that follows the terrain, pulled taut, and then timed exactly."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree
from shapely import Geometry

from kit.games.megablitz.map.ground import INSET, Ground, Pace, Surface, legs_of
from kit.play.checked import Point
from kit.play.frozen import cached_method
from kit.table.geometry.paths import Path
from kit.table.table import Table
from kit.table.units import TOLERANCE

LATTICE = 1_500  # nodes over open ground, whatever the table's size
NEIGHBOURS = 20
RIM = 12  # nodes round each enemy
SLACK = 1e-9  # turns


class Route(NamedTuple):
    path: Path
    turns: float


class Mesh:
    """Nodes over a table, joined by legs that keep `clearance` from every one of the `enemies`."""

    def __init__(
        self, ground: Ground, terrain: tuple[np.ndarray, ...], enemies: Sequence[Point], clearance: float
    ) -> None:
        self.ground, self.spacing = ground, _spacing(ground)
        self._enemies, self._clearance = np.reshape(enemies, (-1, 2)), clearance - TOLERANCE
        self._zones = shapely.STRtree(shapely.box(*(self._enemies - clearance).T, *(self._enemies + clearance).T))
        nodes, pairs, lines, measures = terrain
        rims = self._rims(clearance)
        self.nodes = np.vstack([nodes, rims])
        self._free = np.flatnonzero(self._clear_of_enemies(self.nodes))
        self._tree = KDTree(self.nodes[self._free])
        clear = ~self._blocked(nodes[pairs[:, 0]], nodes[pairs[:, 1]], lines)
        rim, near = self._links(rims)
        added = _distinct(np.column_stack([rim + len(nodes), near]))
        self._pairs = np.vstack([pairs[clear], added])
        self._measures = np.vstack([measures[clear], self._measure(*self.nodes[added.T])])

    def turns(self, pace: Pace, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """How long each straight leg takes: for ever, if terrain or an enemy is in the way."""
        return self._timed(pace, self._measure(starts, ends))

    def spread(self, pace: Pace, sources: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each source, the turns to every node and the node before it on the way. Sources follow the nodes."""
        source, near = self._links(sources)
        pairs = np.vstack([self._pairs, np.column_stack([source + len(self.nodes), near])])
        times = np.r_[self._timed(pace, self._measures), self.turns(pace, sources[source], self.nodes[near])]
        size, passable = len(self.nodes) + len(sources), np.isfinite(times)
        graph = csr_array((times[passable] + SLACK, tuple(pairs[passable].T)), shape=(size, size))
        found = dijkstra(graph, directed=False, indices=range(len(self.nodes), size), return_predecessors=True)
        return found[0], found[1]

    def routes(self, pace: Pace, journeys: Sequence[tuple[Point, Point]]) -> list[Route | None]:
        """The quickest route for each pair of a start and an end, or None if there is none."""
        if not journeys or not pace.fastest:
            return [None] * len(journeys)
        starts, ends = np.array(journeys, dtype=float).transpose(1, 0, 2)
        direct = self.turns(pace, starts, ends)
        best = [Route(journey, float(turns)) for journey, turns in zip(journeys, direct, strict=True)]
        flat_out = np.hypot(*(ends - starts).T) / (pace.fastest * self.ground.km)
        doubtful = np.flatnonzero(direct > flat_out + SLACK)
        for number, route in self._searched(pace, starts[doubtful], ends[doubtful]).items():
            if route.turns < direct[doubtful[number]] - SLACK:
                best[doubtful[number]] = route
        return [route if np.isfinite(route.turns) else None for route in best]

    @cached_method(256)
    def deliveries(self, pace: Pace, journeys: tuple[tuple[Point, Point], ...], handover: float) -> list[Route | None]:
        """Routes that end at a stand or, if it is afloat or off the rails, at the best footing within `handover`."""
        ways = [[(start, at) for at in self.ground.landings(pace, end, handover)] for start, end in journeys]
        found = iter(self.routes(pace, [journey for each in ways for journey in each]))
        return [min(filter(None, islice(found, len(each))), key=lambda way: way.turns, default=None) for each in ways]

    def _searched(self, pace: Pace, starts: np.ndarray, ends: np.ndarray) -> dict[int, Route]:
        if not len(starts) or not len(self._free):
            return {}
        sources, source = np.unique(starts, axis=0, return_inverse=True)
        times, previous = self.spread(pace, sources)
        end, near = self._links(ends)
        totals = (times[source[end], near] + self.turns(pace, self.nodes[near], ends[end])).reshape(len(ends), -1)
        last = near.reshape(totals.shape)[range(len(ends)), totals.argmin(axis=1)]
        nodes, paths = np.vstack([self.nodes, sources]), {}
        for number in np.flatnonzero(np.isfinite(totals.min(axis=1))):
            trail, before = [last[number]], previous[source[number]]
            while before[trail[-1]] >= 0:
                trail.append(before[trail[-1]])
            paths[int(number)] = np.vstack([nodes[trail[::-1]], ends[number]])
        return dict(zip(paths, self._taut(pace, list(paths.values())), strict=True)) if paths else {}

    def _taut(self, pace: Pace, paths: list[np.ndarray]) -> list[Route]:
        """The paths without the corners that can be cut at no cost, tried alternately in all paths at once."""
        points = np.vstack(paths)
        step = np.concatenate([np.arange(len(path)) for path in paths])
        joined = np.flatnonzero(step[1:])
        onward = np.zeros(len(points))
        onward[joined] = self.turns(pace, points[joined], points[joined + 1])
        parity = idle = 0
        while idle < 2:
            corners = np.flatnonzero((step > 0) & (np.r_[step[1:], 0] > 0) & (step % 2 == parity))
            across = self.turns(pace, points[corners - 1], points[corners + 1])
            gains = across <= onward[corners - 1] + onward[corners] + SLACK
            onward[corners[gains] - 1] = across[gains]
            points, onward, step = (np.delete(each, corners[gains], axis=0) for each in (points, onward, step))
            step = np.arange(len(step)) - np.flatnonzero(step == 0)[np.cumsum(step == 0) - 1]
            parity, idle = 1 - parity, 0 if gains.any() else idle + 1
        firsts = np.flatnonzero(step == 0)
        pulled = zip(np.split(points, firsts[1:]), np.add.reduceat(onward, firsts), strict=True)
        return [Route(tuple(map(tuple, path.tolist())), float(turns)) for path, turns in pulled]

    def _links(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each point's number, once for each of the nodes nearest to it, and those nodes."""
        count = min(NEIGHBOURS, len(self._free))
        near = self._tree.query(points, count)[1].ravel() if count else np.zeros(0, int)
        return np.repeat(np.arange(len(points)), count), self._free[near]

    def _rims(self, clearance: float) -> np.ndarray:
        """Nodes just outside each enemy's zone, by which a route threads a gap that the lattice would miss."""
        angles = np.linspace(0, 2 * np.pi, RIM, endpoint=False)
        rim = np.column_stack([np.cos(angles), np.sin(angles)]) * clearance / np.cos(np.pi / RIM)
        points = (self._enemies[:, None] + rim).reshape(-1, 2)
        return np.asarray(
            points[shapely.intersects_xy(self.ground.table.shape, *points.T) & self._clear_of_enemies(points)]
        )

    def _clear_of_enemies(self, points: np.ndarray) -> np.ndarray:
        return np.asarray(KDTree(self._enemies).query(points)[0] >= self._clearance)

    def _measure(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The ground's measures of each leg, or NaN for one that an enemy blocks."""
        lines, measures = legs_of(starts, ends), np.full((len(starts), len(Surface) + 1), np.nan)
        clear = ~self._blocked(starts, ends, lines)
        measures[clear] = self.ground.measure(starts[clear], ends[clear], lines[clear])
        return measures

    def _timed(self, pace: Pace, measures: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(measures[:, -1]), np.inf, self.ground.turns(pace, measures))

    def _blocked(self, starts: np.ndarray, ends: np.ndarray, lines: np.ndarray) -> np.ndarray:
        leg, zone = self._zones.query(lines)
        way, enemy = (ends - starts)[leg], self._enemies[zone] - starts[leg]
        along = ((way * enemy).sum(axis=1) / np.maximum((way * way).sum(axis=1), TOLERANCE**2)).clip(0, 1)
        near = np.hypot(*(enemy - way * along[:, None]).T) < self._clearance
        return np.bincount(leg[near], minlength=len(starts)) > 0


class Router:
    """One table's ground, and the meshes and reaches that have been worked out on it."""

    def __init__(self, ground: Ground) -> None:
        self.ground = ground

    @cached_property
    def _terrain(self) -> tuple[np.ndarray, ...]:
        return _terrain_mesh(self.ground)

    @cached_method(8)
    def mesh(self, enemies: tuple[Point, ...] = (), clearance: float = 0) -> Mesh:
        return Mesh(self.ground, self._terrain, enemies, clearance)

    @cached_method(64)
    def reach(self, pace: Pace, start: Point) -> Geometry:
        """The ground in reach in one turn: a disc round each node of the mesh, for the time left on getting there."""
        ground = self.ground
        if not pace.fastest or not ground.bears(pace, start):
            return shapely.Polygon()
        mesh, footing = self.mesh(), ground.footing(pace)
        nodes = np.vstack([mesh.nodes, start])
        left = 1 - mesh.spread(pace, nodes[-1:])[0][0]
        centres, left = shapely.points(nodes[left > 0]), left[left > 0]
        wet, swimming = ground.surfaces[Surface.WET].shape, dict(pace.on).get(Surface.WET, 0)
        radii = left * ground.km * (pace.elsewhere or pace.fastest)
        ashore = np.nan_to_num(shapely.distance(centres, wet), nan=np.inf) if pace.elsewhere else np.zeros(len(left))
        # A wide disc is true only on dry, open ground. Near water it is kept small, and cut to the bank.
        near_water = np.minimum(left * ground.km * min(swimming, pace.elsewhere) if swimming else radii, mesh.spacing)
        radii = np.maximum(np.minimum(radii, ashore), near_water)
        discs = shapely.buffer(centres, radii, quad_segs=3)
        discs[-1] = centres[-1].buffer(radii[-1], quad_segs=16)
        wanted = shapely.distance(centres, centres[-1]) + radii >= radii[-1]
        cut = wanted & (radii > ashore)
        parts, disc = shapely.get_parts(shapely.intersection(discs[cut], footing), return_index=True)
        banks = parts[shapely.intersects(parts, centres[cut][disc])]
        return shapely.union_all([*discs[wanted & ~cut], *banks]).intersection(footing)


@lru_cache(maxsize=8)
def router_of(table: Table, km: float) -> Router:
    """The one router that all the states of a battle share, for as long as its table stays the same."""
    return Router(Ground(table, km))


def _spacing(ground: Ground) -> float:
    table = ground.table
    return float(max((table.width * table.depth / LATTICE) ** 0.5, (table.width + table.depth) / LATTICE))


def _terrain_mesh(ground: Ground) -> tuple[np.ndarray, ...]:
    """A lattice, with nodes along every road, railway and bank; and its legs as pairs, lines and measures."""
    table, spacing = ground.table, _spacing(ground)
    axes = (np.linspace(0, side, 2 + int(side / spacing)) for side in (table.width, table.depth))
    lattice = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
    areas = [ground.surfaces[surface].shape for surface in (Surface.ROAD, Surface.RAIL, Surface.WATER)]
    areas.append(table.shape.difference(ground.surfaces[Surface.WET].shape))
    inset = shapely.simplify(shapely.buffer(areas, -INSET * ground.km, join_style="mitre"), INSET * ground.km / 2)
    rings = shapely.segmentize(shapely.get_rings(shapely.get_parts(inset)), spacing)
    outlines, ring = shapely.get_coordinates(rings, return_index=True)
    nodes = np.vstack([outlines, lattice])
    along = np.flatnonzero(ring[:-1] == ring[1:])
    near = KDTree(nodes).query(nodes, NEIGHBOURS + 1)[1]
    around = np.column_stack([np.repeat(np.arange(len(nodes)), NEIGHBOURS + 1), near.ravel()])
    pairs = _distinct(np.vstack([np.column_stack([along, along + 1]), around]))
    starts, ends = nodes[pairs.T]
    lines = legs_of(starts, ends)
    return nodes, pairs, lines, ground.measure(starts, ends, lines)


def _distinct(pairs: np.ndarray) -> np.ndarray:
    """Each pair of different nodes once, whichever way round it came."""
    low, high = np.sort(pairs[pairs[:, 0] != pairs[:, 1]].astype(np.int64), axis=1).T
    return np.column_stack(np.divmod(np.unique(low << 32 | high), 1 << 32))
