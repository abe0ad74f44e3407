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
from kit.table.boxes import Boxes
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
        return _touched(self._hindrances, path, self.radius)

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
            verges = (zone.going(self._team) for zone in _touched(self._ground.boxes, path, self.radius))
            going = Going.CROSS_COUNTRY if Going.CROSS_COUNTRY in verges else going
        return Passage(tuple(sorted(crossings, key=attrgetter("distance"))), going)


footing_of = lru_cache(maxsize=2048)(Footing)


@lru_cache(maxsize=64)
def _touched(zones: Boxes[Zone], path: Path, radius: float) -> list[Zone]:
    return [zone for zone in zones.near(path, radius) if zone.grown(radius).intersects(line_of(path))]


def _met_after(area: Geometry, path: Path) -> float:
    """How far along a path it first touches an area."""
    gone = 0.0
    for start, end in pairwise(path):
        if area.intersects(leg := line_of([start, end])):
            touched = shapely.get_coordinates(leg.intersection(area)).tolist()
            return gone + min((dist(start, point) for point in touched), default=0)
        gone += dist(start, end)
    return gone
