"""Where a team can get to, and by which way. Both come from the zones that the movement rule checks."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from math import dist

import numpy as np
import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Fate, Stand
from kit.games.flames_of_war.forces.teams import Team
from kit.games.flames_of_war.movement.garrison import may_occupy
from kit.games.flames_of_war.movement.limits import allowance, kept_from, moves_open, why_still
from kit.games.flames_of_war.rules.house_rules import USUAL, HouseRules
from kit.games.flames_of_war.rules.ratings import Arm, Going, Mobility
from kit.games.flames_of_war.terrain.fort import Level
from kit.games.flames_of_war.terrain.ground import Footing, checked_findings, spot_on, ways_within
from kit.play.checked import Point
from kit.table.geometry import paths
from kit.table.geometry.paths import Path, Ways
from kit.table.geometry.shapes import nearest_point
from kit.table.table import Edge, Side, Table
from kit.table.units import TOLERANCE

MOST_APPROACHES = 32


def reach(
    table: Table,
    point: Point,
    mobility: str,
    *,
    double: bool = False,
    night: bool = False,
    findings: Mapping[str, str] | None = None,
    rules: HouseRules | None = None,
) -> Geometry:
    """The region that a point-sized team can reach in one move. Hazards are uncharted, but for any `findings`.

    >>> reach(Table(72, 48), (30, 20), "jeep").bounds
    (18.0, 8.0, 42.0, 32.0)
    """
    state = State(table=table, rules=rules or USUAL, findings=checked_findings(table, findings), night=night)
    stand = Stand("", "", Side.ATTACKER, Team("team", Mobility(mobility)), Fate.ON_TABLE, spot_on(table, point))
    return _region(state, stand, double, 0)


def team_reach(state: State, stand: Stand, double: bool = False, level: Level = Level.GROUND) -> Geometry:
    """Where the centre of a team can still get to in this turn, with room for its base, if it is to end on a level."""
    if why_still(state, stand):
        return shapely.Polygon()
    radius, table = state.footing(stand).radius, state.table
    edges = [table.edge(edge) for edge in Edge if edge != state.way_out(stand.side)]
    others = (each for each in state.on_table() if each.platoon != stand.platoon)
    in_the_way = (
        each for each in others if not state.fort or each.side is not stand.side or state.level(each) is level
    )
    taken = list(shapely.buffer([*edges, *map(state.base, in_the_way)], radius, quad_segs=3))
    feared = kept_from(state, stand, state.on_table(stand.side.enemy))
    taken += [shapely.Point(each.at).buffer(dist(each.at, stand.at), quad_segs=64) for each in feared]
    if state.fort:
        taken += [each.on(level) for each in state.plan.sections if not may_occupy(stand.team.arm, each, level)]
    return _region(state, stand, double, radius).difference(shapely.union_all(taken))


def _region(state: State, stand: Stand, double: bool, radius: float) -> Geometry:
    fields = _fields(state, stand, double, radius)
    return shapely.union_all([shapely.Polygon(), *(ways.within(stand.at, left) for ways, left in fields)])


def way_to(state: State, stand: Stand, end: Point, double: bool) -> Path | None:
    """A legal way to a point in what is left of a team's move, through the best going that allows one."""
    fields = _fields(state, stand, double, state.footing(stand).radius, end)
    found = ((ways.path(stand.at, (end,)), left) for ways, left in fields)
    return next((path for path, left in found if path and paths.length(path) <= left + TOLERANCE), None)


def _fields(
    state: State, stand: Stand, double: bool, radius: float, end: Point | None = None
) -> Iterator[tuple[Ways, float]]:
    """For each allowance that is open to a team, the ground that it may use and the distance that it has left."""
    shunned = _near_the_enemy(state, stand, radius) if double or stand.progress.doubled else ()
    for going, left in moves_open(state, stand, double).items():
        if end and dist(stand.at, end) > left + TOLERANCE:
            continue
        near = shapely.points(stand.at).buffer(left * 1.05, quad_segs=4).intersection(state.table.shape)
        if going.or_worse(state.rules.open_ground) is not going:
            near = near.intersection(state.ground.paved(going))
        if shapely.intersects_xy(near, *stand.at):
            obstacles = (zone.grown(radius) for zone in state.footing(stand).obstacles(going, mines=False))
            yield ways_within(near, (*(each for each in obstacles if each.intersects(near)), *shunned)), left


def _near_the_enemy(state: State, stand: Stand, radius: float) -> tuple[Geometry, ...]:
    if not state.rules.double_clearance:
        return ()
    # A buffer's chords cut inside its circle, so it is drawn a little wide.
    reach = (state.rules.double_clearance * state.inch + radius) / np.cos(np.pi / 40) + TOLERANCE
    return tuple(state.base(enemy).buffer(reach, quad_segs=12) for enemy in state.on_table(stand.side.enemy))


def way_towards(state: State, stand: Stand, goal: Geometry) -> Path | None:
    """The quickest way to a goal, however many turns it takes, crossing mines only if there is no other."""
    return quickest_way(state.footing(stand), stand.at, goal, detour_for(state, stand.team))


def detour_for(state: State, team: Team) -> float:
    """Rough going slows one move and may bog a vehicle, which is worth a detour of about one move."""
    return TOLERANCE + (allowance(state, team.mobility, Going.CROSS_COUNTRY) if team.arm is Arm.VEHICLE else 0)


def quickest_way(footing: Footing, start: Point, goal: Geometry, detour: float) -> Path | None:
    spot = nearest_point(goal, start) if isinstance(goal, shapely.Point) else None

    def way(going: Going, mines: bool) -> Path | None:
        ways = footing.ways(going, mines)
        ends = (spot,) if spot and ways.allows(spot) else approaches(ways, goal, footing.radius)
        return ways.path(start, ends) if ends else None

    smooth = way(Going.CROSS_COUNTRY, True)
    if smooth and paths.length(smooth) <= dist(smooth[0], smooth[-1]) + detour / 2:
        return smooth
    rough = way(Going.VERY_DIFFICULT, True)
    if smooth and rough:
        return smooth if paths.length(smooth) <= paths.length(rough) + detour else rough
    return smooth or rough or way(Going.VERY_DIFFICULT, False)


@lru_cache(maxsize=1024)
def approaches(ways: Ways, goal: Geometry, radius: float) -> tuple[Point, ...]:
    points = _all_round(goal, radius)
    return tuple((x, y) for x, y in points[shapely.contains_xy(ways.free, *points.T)].tolist())


def _all_round(goal: Geometry, radius: float) -> np.ndarray:
    """Points just short of a goal, all round it."""
    rings = shapely.get_parts(goal.buffer(radius * 1.1 + 100 * TOLERANCE, quad_segs=2).boundary)
    shares = np.linspace(0, 1, MOST_APPROACHES * (1 + (goal.area == 0)), endpoint=False)
    return np.asarray(shapely.get_coordinates(shapely.line_interpolate_point(rings[:, None], shares, normalized=True)))
