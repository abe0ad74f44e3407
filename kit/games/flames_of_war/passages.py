"""What a team meets along a path. A moving team is a disc as wide as the narrow side of its base."""

from functools import lru_cache
from itertools import pairwise
from math import dist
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


@lru_cache(maxsize=4096)
def passage(ground: Ground, path: Path, team: Team, radius: float) -> Passage:
    """Kept for a while, as a move asks of the same path when it is planned, checked and made."""
    if len(path) == 1:  # turning on the spot meets nothing
        return Passage((), Going.ROAD)
    if not (near := ground.near(path, radius)):
        return Passage((), ground.bare)
    line, crossings = line_of(path), []
    touched = [zone for zone in near if zone.grown(radius).intersects(line)]
    paved = any(zone.lie.going.or_worse(ground.bare) is not zone.lie.going for zone in touched)
    going = ground.surface(path) if paved else ground.bare
    for zone in touched:
        if zone.mines or zone.slows(team):
            crossings.append(Crossing(_met_after(zone.grown(radius), path), zone))
        else:
            going = going.or_worse(zone.going(team))
    return Passage(tuple(sorted(crossings, key=attrgetter("distance"))), going)


def _met_after(area: Geometry, path: Path) -> float:
    """How far along a path it first touches an area."""
    gone = 0.0
    for start, end in pairwise(path):
        if area.intersects(leg := line_of([start, end])):
            touched = shapely.get_coordinates(leg.intersection(area)).tolist()
            return gone + min((dist(start, point) for point in touched), default=0)
        gone += dist(start, end)
    return gone
