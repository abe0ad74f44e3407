"""What a team meets along a path. A moving team is a disc as wide as the narrow side of its base."""

from functools import lru_cache
from itertools import pairwise
from math import dist, hypot
from operator import attrgetter
from typing import NamedTuple

import shapely
from shapely import Geometry

from kit.games.flames_of_war.forces import Team
from kit.games.flames_of_war.ground import Ground, Zone
from kit.games.flames_of_war.ratings import Going
from kit.table.paths import Path, line_of


class Crossing(NamedTuple):
    """A zone, and how far along a path a team first touches it."""

    distance: float
    zone: Zone


class Passage(NamedTuple):
    """The rough going, barriers and minefields on a path, in order, and the worst going apart from those."""

    crossings: tuple[Crossing, ...]
    going: Going


class Footing:
    """The ground as one sort of team finds it."""

    def __init__(self, ground: Ground, team: Team, size: tuple[float, float]) -> None:
        self.radius, self._swing = min(size) / 2, hypot(*size) / 2
        self._ground, self._team = ground, team
        self._hindrances = ground.boxes.only(lambda zone: zone.mines or zone.slows(team))
        self._barriers = self._hindrances.only(lambda zone: zone.bars(team))

    def hindrances(self, path: Path) -> list[Zone]:
        """The rough going, barriers and minefields on a path, in no order."""
        near = self._hindrances.near(path, self.radius)
        return near and self._touched(near, path)

    def barriers_near(self, path: Path) -> list[Zone]:
        """The ground that the team may not overlap, and that its base might somewhere on a path."""
        return self._barriers.near(path, self._swing)

    @lru_cache(maxsize=256)  # noqa: B019 - it keeps a few footings alive, as their own cache does
    def passage(self, path: Path) -> Passage:
        """Kept for a while, as a move asks of the same path when it is planned, checked and made."""
        if len(path) == 1:  # turning on the spot meets nothing
            return Passage((), Going.ROAD)
        crossings = [Crossing(_met_after(zone.grown(self.radius), path), zone) for zone in self.hindrances(path)]
        if (going := self._ground.surface(path)) is Going.ROAD:
            verges = [z for z in self._ground.near(path, self.radius) if z.going(self._team) is Going.CROSS_COUNTRY]
            going = Going.CROSS_COUNTRY if self._touched(verges, path) else going
        return Passage(tuple(sorted(crossings, key=attrgetter("distance"))), going)

    def _touched(self, zones: list[Zone], path: Path) -> list[Zone]:
        line = line_of(path)
        return [zone for zone in zones if zone.grown(self.radius).intersects(line)]


footing_of = lru_cache(maxsize=1024)(Footing)


def _met_after(area: Geometry, path: Path) -> float:
    """How far along a path it first touches an area."""
    gone = 0.0
    for start, end in pairwise(path):
        if area.intersects(leg := line_of([start, end])):
            touched = shapely.get_coordinates(leg.intersection(area)).tolist()
            return gone + min((dist(start, point) for point in touched), default=0)
        gone += dist(start, end)
    return gone
