"""Setting teams down in an area."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from math import hypot
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle import Battle
from kit.games.flames_of_war.ratings import Going
from kit.games.flames_of_war.troops import Fate, Stand
from kit.play.checked import Point
from kit.play.objections import Objection, impossible
from kit.table.units import TOLERANCE

MOST_RANKS = 150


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
    spots, grid = _ranks(battle.table.width, battle.table.depth, room)

    def near(shapes: list[Geometry]) -> np.ndarray:
        return (
            np.bincount(grid.query(shapes, "dwithin", room)[1] if shapes else np.zeros(0, int), minlength=len(spots))
            > 0
        )

    goings = [(zone.shape, {zone.going(stand.team) for stand in teams}) for zone in battle.ground.zones]
    barriers = [shape for shape, going in goings if Going.IMPASSABLE in going]
    rough = [shape for shape, going in goings if any(each.is_rough for each in going)]
    free = ~near(barriers + [battle.base(stand) for stand in battle.on_table()])
    if free.sum() < len(teams):
        raise impossible("Deployment", f"The table has no clear room for {teams[0].platoon}. Take off some terrain.")
    inside = area.shape.buffer(100 * TOLERANCE - room, join_style="mitre") if area.wholly else area.shape
    shunned = np.where(free, 1e6 * ~shapely.contains_xy(inside, *spots.T) + 6 * room * near(rough), np.inf)

    def gathered(first: int) -> list[int]:
        cost = shunned + np.hypot(*(spots - spots[first]).T) + np.hypot(*(spots - area.focus).T) / 100
        return list(cost.round(6).argsort(kind="stable")[: len(teams)])

    # Of the spots nearest the focus, start from the first round which the whole group is close together.
    starts = (shunned + np.hypot(*(spots - area.focus).T)).round(6).argsort(kind="stable")[:20]
    groups = (gathered(first) for first in starts if free[first])
    close = (group for group in groups if shapely.multipoints(spots[group]).buffer(1.2 * room).geom_type == "Polygon")
    chosen = spots[next(close, None) or gathered(starts[0])].round(6).tolist()
    return [
        replace(stand, fate=Fate.ON_TABLE, at=(x, y), facing=area.facing)
        for stand, (x, y) in zip(teams, chosen, strict=True)
    ]
