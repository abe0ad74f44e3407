"""Setting teams down in an area."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from math import dist, hypot
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle import Battle
from kit.games.flames_of_war.forces import Team
from kit.games.flames_of_war.ground import Zone
from kit.games.flames_of_war.troops import Fate, Stand
from kit.play.actions import changed
from kit.play.checked import Point
from kit.play.objections import Objection, impossible
from kit.table.geometry import Oblong, rectangle
from kit.table.table import Table
from kit.table.units import TOLERANCE

MOST_RANKS = 150
NEARBY = 5  # times a team's room to turn


class Area(NamedTuple):
    """Where teams may be set down, and where they gather and face until a player moves them."""

    name: str
    shape: Geometry
    focus: Point
    facing: float
    wholly: bool = True  # or else touching it is enough

    def objections(self, battle: Battle, stand: Stand) -> Iterator[Objection]:
        base = battle.base(stand)
        corners = shapely.points(shapely.get_coordinates(base))
        out = shapely.distance(corners, self.shape).max() if self.wholly else base.distance(self.shape)
        if out > TOLERANCE:
            yield Objection("Deployment", f"{stand.name} is {battle.show(out, 0)} outside {self.name}.", base)


@lru_cache(maxsize=32)
def _ranks(width: float, depth: float, room: float) -> tuple[np.ndarray, shapely.STRtree]:
    """Spots all over a table, with so much room round each, and their index."""
    axes = [np.linspace(room, side - room, int(np.clip(side // (2 * room), 0, MOST_RANKS))) for side in (width, depth)]
    spots = np.reshape(np.meshgrid(*axes), (2, -1)).T
    return spots, shapely.STRtree(shapely.points(spots))


def draw_up(battle: Battle, teams: Sequence[Stand], area: Area) -> list[Stand]:
    """The teams in a close group on clear ground, each with room to turn. A full area overflows."""
    room = max(hypot(*battle.size(stand.team)) for stand in teams) / 2 + battle.inch / 20
    sorts, nearby = tuple(stand.team for stand in teams), NEARBY * room

    def clear_of(zones: Iterable[Zone], others: Iterable[Stand]) -> list[Point]:
        return _gathered(battle.table, tuple(zones), sorts, room, area, tuple(map(battle.oblong, others)))

    # Leaving out all that is far off makes it a question that has often been answered before.
    others = (each for each in battle.on_table() if dist(each.at, area.focus) < nearby + room + battle.elbow_room)
    spots = clear_of(battle.ground.near([area.focus], nearby + room), others)
    if not spots or any(dist(spot, area.focus) > nearby for spot in spots):
        spots = clear_of(battle.ground.zones, battle.on_table())
    if not spots:
        raise impossible("Deployment", f"The table has no clear room for {teams[0].platoon}. Take off some terrain.")
    pairs = zip(teams, spots, strict=True)
    return [changed(stand, fate=Fate.ON_TABLE, at=spot, facing=area.facing) for stand, spot in pairs]


@lru_cache(maxsize=512)
def _gathered(
    table: Table, zones: tuple[Zone, ...], teams: tuple[Team, ...], room: float, area: Area, bases: tuple[Oblong, ...]
) -> list[Point]:
    """A spot for each team, clear of some bases; or none, if they don't all fit."""
    spots = _ranks(table.width, table.depth, room)[0]

    def near(shapes: Iterable[Geometry]) -> np.ndarray:
        covered = np.zeros(len(spots), bool)
        for shape in shapes:
            covered[_ranks_near(table.width, table.depth, room, shape)] = True
        return covered

    sorts = set(teams)
    free = ~near([*(rectangle(*base) for base in bases), *(zone.shape for zone in zones if any(map(zone.bars, sorts)))])
    if free.sum() < len(teams):
        return []
    rough = near(zone.shape for zone in zones if any(zone.going(team).is_rough for team in sorts))
    inside = area.shape.buffer(100 * TOLERANCE - room, join_style="mitre") if area.wholly else area.shape
    shunned = np.where(free, 1e6 * ~shapely.contains_xy(inside, *spots.T) + 6 * room * rough, np.inf)
    from_focus = np.hypot(*(spots - area.focus).T)

    def gathered(first: int) -> list[int]:
        cost = shunned + np.hypot(*(spots - spots[first]).T) + from_focus / 100
        return list(cost.round(6).argsort(kind="stable")[: len(teams)])

    # Of the spots nearest the focus, start from the first round which the whole group is close together.
    starts = (shunned + from_focus).round(6).argsort(kind="stable")[:20]
    groups = (gathered(first) for first in starts if free[first])
    close = (group for group in groups if shapely.multipoints(spots[group]).buffer(1.2 * room).geom_type == "Polygon")
    return [(x, y) for x, y in spots[next(close, None) or gathered(starts[0])].round(6).tolist()]


@lru_cache(maxsize=1024)
def _ranks_near(width: float, depth: float, room: float, shape: Geometry) -> np.ndarray:
    return np.asarray(_ranks(width, depth, room)[1].query(shape, "dwithin", room))
