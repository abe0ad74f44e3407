"""Where a team can get to, and by which way. Both come from the zones that the movement rule checks."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from math import dist

import numpy as np
import shapely
from shapely import Geometry

from kit.games.flames_of_war import movement
from kit.games.flames_of_war.bare_table import bare_battle, spot_on
from kit.games.flames_of_war.battle import Battle
from kit.games.flames_of_war.core_rules import CoreRules
from kit.games.flames_of_war.forces import Team
from kit.games.flames_of_war.ground import Ground, Zone
from kit.games.flames_of_war.ratings import Arm, Going, Mobility, Side
from kit.games.flames_of_war.troops import Fate, Stand
from kit.play.checked import Point
from kit.table import paths
from kit.table.geometry import nearest_point
from kit.table.paths import Path
from kit.table.table import Table
from kit.table.units import TOLERANCE
from kit.table.ways import Ways

GOINGS = (Going.ROAD, Going.CROSS_COUNTRY, Going.VERY_DIFFICULT)
"""The worst going that a move may touch, for each of a team's three allowances."""

MOST_APPROACHES = 32


def reach(
    table: Table,
    point: Point,
    mobility: str,
    *,
    double: bool = False,
    night: bool = False,
    findings: Mapping[str, str] | None = None,
    rules: CoreRules | None = None,
) -> Geometry:
    """The region that a point-sized team can reach in one move. Hazards are uncharted, but for any `findings`.

    >>> reach(Table(72, 48), (30, 20), "jeep").bounds
    (18.0, 8.0, 42.0, 32.0)
    """
    battle = replace(bare_battle(table, findings, rules), night=night)
    stand = Stand("", "", Side.ATTACKER, Team("team", Mobility(mobility)), Fate.ON_TABLE, spot_on(table, point))
    return _region(battle, stand, double, 0)


def team_reach(battle: Battle, stand: Stand, double: bool = False) -> Geometry:
    """Where the centre of a team can still get to in this turn, with room for its base at some facing."""
    if stand.hindrance:
        return shapely.Polygon()
    radius, table = movement.radius(battle, stand), battle.table
    edges = [table.edge(edge) for edge in table.margins(table.shape) if edge != battle.way_out(stand.side)]
    others = [battle.base(each) for each in battle.on_table() if each.platoon != stand.platoon]
    taken = shapely.union_all(shapely.buffer([*edges, *others], radius, quad_segs=3))
    return _region(battle, stand, double, radius).difference(taken)


def _region(battle: Battle, stand: Stand, double: bool, radius: float) -> Geometry:
    fields = _fields(battle, stand, double, radius)
    return shapely.union_all([shapely.Polygon(), *(ways.within(stand.at, left) for ways, left in fields)])


def way_to(battle: Battle, stand: Stand, end: Point, double: bool) -> Path | None:
    """A legal way to a point in what is left of a team's move, through the best going that allows one."""
    fields = _fields(battle, stand, double, movement.radius(battle, stand), end)
    found = ((ways.path(stand.at, (end,)), left) for ways, left in fields)
    return next((path for path, left in found if path and paths.length(path) <= left + TOLERANCE), None)


def _fields(
    battle: Battle, stand: Stand, double: bool, radius: float, end: Point | None = None
) -> Iterator[tuple[Ways, float]]:
    """For each allowance that is open to a team, the ground that it may use and the distance that it has left."""
    double, rules = double or stand.progress.doubled, battle.rules
    if double and any(movement.double_bars(battle, stand, stand.progress.going)):
        return
    shunned = _near_the_enemy(battle, stand, radius) if double else ()
    for going in GOINGS:
        left = movement.allowance(battle, stand.team.mobility, going, double) - stand.progress.distance
        barred = going.or_worse(stand.progress.going) is not going or (
            double and going.is_rough and not rules.double_in_rough
        )
        if barred or left <= 0 or (end and dist(stand.at, end) > left + TOLERANCE):
            continue
        near = shapely.points(stand.at).buffer(left * 1.05, quad_segs=4).intersection(battle.table.shape)
        if going.or_worse(rules.open_ground) is not going:
            near = near.intersection(battle.ground.paved(going))
        if shapely.intersects_xy(near, *stand.at):
            obstacles = (zone.grown(radius) for zone in _obstacles(battle.ground, stand.team, going, mines=False))
            yield _ways(near, (*(each for each in obstacles if each.intersects(near)), *shunned)), left


def _near_the_enemy(battle: Battle, stand: Stand, radius: float) -> tuple[Geometry, ...]:
    if not battle.rules.double_clearance:
        return ()
    # A buffer's chords cut inside its circle, so it is drawn a little wide.
    reach = (battle.rules.double_clearance * battle.inch + radius) / np.cos(np.pi / 40) + TOLERANCE
    return tuple(battle.base(enemy).buffer(reach, quad_segs=12) for enemy in battle.on_table(stand.side.enemy))


def _obstacles(ground: Ground, team: Team, going: Going, mines: bool) -> tuple[Zone, ...]:
    """What a team must go round, if it is to meet nothing worse than some going, or any `mines`."""
    return tuple(z for z in ground.zones if going.or_worse(z.going(team)) is not going or (mines and z.mines))


@lru_cache(maxsize=384)
def _ways(ground: Geometry, obstacles: tuple[Geometry, ...]) -> Ways:
    blocked = shapely.union_all(obstacles).buffer(TOLERANCE / 100, join_style="mitre")
    return Ways(ground.difference(blocked))


def way_towards(battle: Battle, stand: Stand, goal: Geometry) -> Path | None:
    """The quickest way to a goal, however many turns it takes, crossing mines only if there is no other."""
    radius, mobility = movement.radius(battle, stand), stand.team.mobility

    spot = nearest_point(goal, stand.at) if isinstance(goal, shapely.Point) else None

    def way(going: Going, mines: bool) -> Path | None:
        ways = _whole_table(battle.ground, battle.table, radius, stand.team, going, mines)
        approaches = (spot,) if spot and ways.allows(spot) else _approaches(ways, goal, radius)
        return ways.path(stand.at, approaches) if approaches else None

    # Rough going slows one move and may bog the team, which is worth a detour of about one move.
    detour = movement.allowance(battle, mobility, Going.CROSS_COUNTRY) * (stand.team.arm is Arm.VEHICLE) + TOLERANCE
    smooth = way(Going.CROSS_COUNTRY, True)
    if smooth and paths.length(smooth) <= dist(smooth[0], smooth[-1]) + detour / 2:
        return smooth
    rough = way(Going.VERY_DIFFICULT, True)
    if smooth and rough:
        return smooth if paths.length(smooth) <= paths.length(rough) + detour else rough
    return smooth or rough or way(Going.VERY_DIFFICULT, False)


@lru_cache(maxsize=512)
def _whole_table(ground: Ground, table: Table, radius: float, team: Team, going: Going, mines: bool) -> Ways:
    return _round_zones(table, _obstacles(ground, team, going, mines), radius)


@lru_cache(maxsize=512)
def _round_zones(table: Table, zones: tuple[Zone, ...], radius: float) -> Ways:
    """Grounds that differ only in what this team can cross share their ways."""
    return _ways(table.shape, tuple(zone.grown(radius) for zone in zones))


@lru_cache(maxsize=1024)
def _approaches(ways: Ways, goal: Geometry, radius: float) -> tuple[Point, ...]:
    points = _all_round(goal, radius)
    return tuple((x, y) for x, y in points[shapely.contains_xy(ways.free, *points.T)].tolist())


@lru_cache(maxsize=512)
def _all_round(goal: Geometry, radius: float) -> np.ndarray:
    """Points just short of a goal, all round it."""
    rings = shapely.get_parts(goal.buffer(radius * 1.1 + 100 * TOLERANCE, quad_segs=2).boundary)
    shares = np.linspace(0, 1, MOST_APPROACHES * (1 + (goal.area == 0)), endpoint=False)
    return np.asarray(shapely.get_coordinates(shapely.line_interpolate_point(rings[:, None], shares, normalized=True)))
