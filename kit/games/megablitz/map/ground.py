"""A table as Megablitz reads it: its surfaces, and how long a straight leg over them takes."""

from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from kit.games.megablitz.ratings import Mobility, Order, Rate, movement_rate, swimming_rate
from kit.play.checked import Point
from kit.play.frozen import cached_method
from kit.play.names import Name, choose
from kit.table.table import Piece, Table
from kit.table.units import TOLERANCE

OFF_EDGE = TOLERANCE / 7  # by which a surface is grown or shrunk, so that no leg runs exactly along its edge
NEAR_MISS = 0.5  # km, by which a move or a site may miss its bank, river, bridge or railway
INSET = 0.02  # km, by which a route keeps inside a road or a bank


class Terrain(Name):
    ROAD = "road"
    RAILWAY = "railway"
    RIVER = "river"
    BRIDGE = "bridge"
    WATER = "water"
    WOOD = "wood"
    BUILT_UP = "built-up area"
    HILL = "hill"
    CROPS = "crops"
    SOFT_SAND = "soft sand"
    WALL = "wall"
    SCENERY = "scenery"
    OBJECTIVE = "objective"
    DEPLOYMENT_AREA = "deployment area"


# Kinds from other games' tables, so that those can be played on.
_KINDS = {kind.value: kind for kind in Terrain} | {
    **dict.fromkeys(["village", "town", "building", "bua"], Terrain.BUILT_UP),
    **dict.fromkeys(["lake", "sea", "oasis"], Terrain.WATER),
    **dict.fromkeys(["woods", "forest", "palm grove"], Terrain.WOOD),
}


def terrain_of(piece: Piece) -> Terrain:
    return _KINDS[choose(piece.kind, _KINDS, "Megablitz terrain")]


class Surface(IntEnum):
    ROAD = 0
    WET = 1  # water with no bridge over it
    WATER = 2
    RAIL = 3


class Pace(NamedTuple):
    """Kilometres a turn on some surfaces that don't overlap, and `elsewhere`. At 0 there is no going."""

    elsewhere: float
    on: tuple[tuple[Surface, float], ...]

    @property
    def fastest(self) -> float:
        return max(self.elsewhere, *(rate for _, rate in self.on))


def pace_of(mobility: Mobility, order: Order, amphibious: bool = False) -> Pace:
    still = Rate(0, 0)
    rate = movement_rate(mobility, order) or still
    if only := {Mobility.BOAT: Surface.WATER, Mobility.TRAIN: Surface.RAIL}.get(mobility):
        return Pace(0, ((only, rate.on_road),))
    swimming = (swimming_rate(order) if amphibious else None) or still
    return Pace(rate.off_road, ((Surface.ROAD, rate.on_road), (Surface.WET, swimming.off_road)))


class Ground:
    def __init__(self, table: Table, km: float) -> None:
        self.table, self.km = table, km
        water = self.area(Terrain.RIVER, Terrain.WATER)
        wet = water.difference(self.area(Terrain.BRIDGE))
        # Water runs on past the table's edge, or shrinking it would leave a dry strip there to walk along.
        spill = wet.buffer(100 * OFF_EDGE, join_style="mitre").difference(table.shape)
        self.surfaces = {
            Surface.ROAD: _Region(self.area(Terrain.ROAD, Terrain.BRIDGE).difference(wet), OFF_EDGE),
            Surface.WET: _Region(wet.union(spill), -OFF_EDGE),
            Surface.WATER: _Region(water, OFF_EDGE),
            Surface.RAIL: _Region(self.area(Terrain.RAILWAY).difference(wet), OFF_EDGE),
        }

    def area(self, *kinds: Terrain) -> Geometry:
        return shapely.union_all([shapely.Polygon(), *(each.shape for each in self.table if terrain_of(each) in kinds)])

    @cached_property
    def built_up(self) -> Geometry:
        return self.area(Terrain.BUILT_UP)

    @cached_property
    def cover(self) -> Geometry:
        return self.area(Terrain.BUILT_UP, Terrain.WOOD)

    @cached_method(64)
    def footing(self, pace: Pace) -> Geometry:
        """All the ground that can be crossed at a pace."""
        shapes = [self.surfaces[surface].shape for surface, rate in pace.on if bool(rate) != bool(pace.elsewhere)]
        unlike = shapely.union_all([shapely.Polygon(), *shapes])
        return self.table.shape.difference(unlike) if pace.elsewhere else unlike

    @cached_method(64)
    def _firm_footing(self, pace: Pace) -> Geometry:
        return self.footing(pace).buffer(-INSET * self.km, join_style="mitre")

    def bears(self, pace: Pace, point: Point) -> bool:
        return bool(shapely.intersects_xy(self.footing(pace), *point))

    def landings(self, pace: Pace, point: Point, reach: float) -> list[Point]:
        """The point itself or, if it is no footing at a pace, the nearest of each bank in reach, nearest first."""
        if self.bears(pace, point):
            return [point]
        here = shapely.points(point)
        banks = shapely.get_parts(self._firm_footing(pace).intersection(here.buffer(reach)))
        steps = sorted(shapely.shortest_line(banks[~shapely.is_empty(banks)], here), key=shapely.length)
        return [step.coords[0] for step in steps] or [point]

    def measure(self, starts: np.ndarray, ends: np.ndarray, lines: np.ndarray | None = None) -> np.ndarray:
        """For each leg, its length on every `Surface` and, last, its whole length."""
        lines = legs_of(starts, ends) if lines is None else lines
        shares = [self.surfaces[surface].shares(starts, ends, lines) for surface in Surface]
        return np.asarray(np.column_stack([*shares, np.ones(len(starts))]) * np.hypot(*(ends - starts).T)[:, None])

    def turns(self, pace: Pace, measures: np.ndarray) -> np.ndarray:
        """How many turns each measured leg takes: infinitely many, if it can't be crossed."""
        parts = [(measures[:, surface], rate) for surface, rate in pace.on]
        parts.append((measures[:, -1] - sum(length for length, _ in parts), pace.elsewhere))
        times = [
            length / (rate * self.km) if rate else np.where(length > TOLERANCE, np.inf, 0) for length, rate in parts
        ]
        return np.asarray(np.sum(times, axis=0).clip(0))

    def timetable(self, pace: Pace, path: tuple[Point, ...]) -> np.ndarray:
        """When each point of a path is reached, in turns."""
        points = np.array(path, dtype=float)
        return np.concatenate([[0], self.turns(pace, self.measure(points[:-1], points[1:])).cumsum()])


def legs_of(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    return np.asarray(shapely.linestrings(np.stack([starts, ends], axis=1)))


class _Region:
    """An area that measures thousands of legs at once, as shapely's `intersection` is too slow to."""

    def __init__(self, shape: Geometry, grown: float) -> None:
        self.shape = shape.buffer(grown, join_style="mitre")
        shapely.prepare(self.shape)
        rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(self.shape)))
        corners, ring = shapely.get_coordinates(rings, return_index=True)
        joined = ring[:-1] == ring[1:]
        self._starts, self._ends = corners[:-1][joined], corners[1:][joined]
        self._tree = shapely.STRtree(legs_of(self._starts, self._ends))

    def shares(self, starts: np.ndarray, ends: np.ndarray, lines: np.ndarray) -> np.ndarray:
        """The share of each leg that lies inside: each way in adds the rest of the leg; each way out takes it off."""
        if self.shape.is_empty:
            return np.zeros(len(starts))
        leg, edge = self._tree.query(lines)
        way, a, b = (ends - starts)[leg], self._starts[edge] - starts[leg], self._ends[edge] - starts[leg]
        left_a, left_b = _cross(way, a), _cross(way, b)
        met = (left_a > 0) != (left_b > 0)
        along = _cross(a, b)[met] / (left_b - left_a)[met]
        rest = np.where(left_a[met] > 0, 1, -1) * (1 - along) * ((along > 0) & (along < 1))
        inside = shapely.contains_xy(self.shape, *starts.T)
        return np.asarray((inside + np.bincount(leg[met], rest, len(starts))).clip(0, 1))


def _cross(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.asarray(one[:, 0] * other[:, 1] - one[:, 1] * other[:, 0])
