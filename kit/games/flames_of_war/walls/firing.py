"""A garrison's fields of fire, and the ground that they miss."""

from collections.abc import Sequence

import shapely
from shapely import Geometry

from kit.games.flames_of_war.gunnery import (
    firepower,
    weapon_range,
)
from kit.games.flames_of_war.ratings import Weapon
from kit.games.flames_of_war.troops import Stand
from kit.games.flames_of_war.walls import views
from kit.games.flames_of_war.walls.state import Walled


def field_of_fire(state: Walled, teams: Sequence[Stand]) -> Geometry:
    """The ground outside the fort that any of some teams can shoot at."""
    armed = (stand for stand in teams if weapon_range(state, stand))
    fields = (
        views.seen_outside(state, views.eyes(state, stand, to_shoot=True), stand.team.arm)
        & state.base(stand).buffer(weapon_range(state, stand))
        for stand in armed
    )
    return shapely.union_all([shapely.Polygon(), *fields])


def garrison_of(state: Walled) -> list[Stand]:
    """The teams inside, of the side that holds the fort."""
    return [stand for stand in state.on_table(state.holder) if state.plan.holds(stand.at)]


def dead_ground(state: Walled) -> Geometry:
    """The ground within rifle range of the walls that none of the garrison can shoot at."""
    near = state.plan.square.buffer(firepower(state, Weapon.RIFLE).range * state.inch) & state.table.shape
    return near - state.plan.square - field_of_fire(state, garrison_of(state))
