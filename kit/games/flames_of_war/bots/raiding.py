"""How the automatic players raid, by the route planner, and how they hunt."""

from math import dist

import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.bots.tactics import Now, Orders, advance, carried_by, gap, march, platoons, unmoved
from kit.games.flames_of_war.bots.tasking import pace, patrols, tasking
from kit.games.flames_of_war.combat.gunnery import direct_weapons, fire_hindrance, volleys, weapon_range
from kit.games.flames_of_war.forces.weapons import under
from kit.games.flames_of_war.movement.command import escort
from kit.games.flames_of_war.movement.routes import is_open
from kit.games.flames_of_war.movement.rules import double_bars
from kit.games.flames_of_war.rules.ratings import Going
from kit.games.flames_of_war.scenarios.markers import Attempt, Chart, crew, to_hold, to_try
from kit.games.flames_of_war.scenarios.scoring import charted, goals
from kit.play.checked import Point
from kit.table.geometry import paths
from kit.table.geometry.paths import Path
from kit.table.geometry.shapes import carried, middle, nearest_point
from kit.table.table import Edge, Side

LAST_SURVEY = 14  # the turn after which raiders make for home with whatever they have
SWERVES = (50, -50)


def attempts(now: Now) -> Orders:
    """A try at each marker that a team is next to."""
    state = now()
    spots = shapely.MultiPoint([each.at for each in state.on_table(state.side)])
    for target in to_try(state, state.side):
        if shapely.dwithin(state.table[target.name].shape, spots, state.touch + state.widest_base) and crew(
            now(), target
        ):
            yield Chart(target.name) if target.name in state.hazards else Attempt(target.name)


def goal_of(state: State, marker: str | None) -> tuple[shapely.Geometry, str]:
    """A marker or else the side's exit, with its name."""
    edge = state.way_out(state.side) or Edge.EAST
    return (state.table[marker].shape, marker) if marker else (state.table.edge(edge), edge)


def _threat(state: State, point: Point) -> float:
    """The enemy's dice that could reach a point: at full rate standing still, or one a team after a move."""
    dice = 0.0
    for enemy in state.on_table(state.side.enemy):
        far = dist(point, enemy.at) - state.inch
        if guns := direct_weapons(state, enemy.team):
            standing = [gun.rof for gun in guns if far <= gun.range * state.inch]
            dice += max(standing) if standing else far <= weapon_range(state, enemy) + pace(state, [enemy])
    return dice


def _ahead(line: Path, distance: float) -> Point:
    return paths.cut(line, distance)[-1]


def _swerve(state: State, teams: list[Stand], here: Point, straight: Point) -> Point | None:
    """The safest spot that halves the danger ahead. It must be open: steering as well would lose the way."""
    if not (danger := _threat(state, straight)):
        return None
    risks = {spot: _threat(state, spot) for spot in (carried(straight, turn=turn, about=here) for turn in SWERVES)}
    safer = (spot for spot in sorted(risks, key=risks.__getitem__) if risks[spot] < danger / 2)
    return next(((x, y) for x, y in safer if is_open(state, teams, (x - here[0], y - here[1]), wary=True)), None)


def may_double(state: State, teams: list[Stand], goal: Geometry, moves: float) -> bool:
    """Whether a goal is over so many moves away, and no enemy could fire on teams that doubled towards it."""
    here, speed = middle(each.at for each in teams), pace(state, teams)
    line = here, nearest_point(goal, here)
    barred = any(double_bars(state, teams[0], Going.CROSS_COUNTRY))
    return dist(*line) > moves * speed and not barred and not _threat(state, _ahead(line, 2 * speed))


def make_for(now: Now, platoon: str, goal: Geometry, name: str) -> Orders:
    """Doubling when out of danger, swerving from fire, and stepping aside if other teams are in the way."""
    state = now()
    teams = unmoved(state, platoon)
    here, speed = middle(each.at for each in teams), pace(state, teams)
    line = here, nearest_point(goal, here)
    double = may_double(state, teams, goal, 1 if name in state.table else 2)  # it can't take a platoon off the table
    if dist(*line) > 1.5 * speed and not double and (spot := _swerve(state, teams, here, _ahead(line, speed))):
        yield from march(now, platoon, spot)
    yield from advance(now, platoon, goal, name, double)
    if now() is state and dist(*line) > state.inch:
        for turn in (90, -90):
            yield from march(now, platoon, carried(_ahead(line, speed / 2), turn=turn, about=here))


def clever_raider(now: Now) -> Orders:
    """Follows the route planner, and leaves when it has enough."""
    if charted(now(), if_escaped=True) < max(goals(now().mission, Side.ATTACKER)):
        yield from attempts(now)
    orders = tasking(now(), opposed=True).orders if now().turn <= LAST_SURVEY and now().uncharted else {}
    for platoon in patrols(now(), Side.ATTACKER):
        if not now().over and unmoved(now(), platoon):
            yield from make_for(now, platoon, *goal_of(now(), next(iter(orders.get(platoon, ())), None)))
    yield from tag_along(now)


def tag_along(now: Now) -> Orders:
    """Independent teams keep up with the nearest platoon."""
    for platoon in now().force(now().side).platoons:
        teams = unmoved(now(), platoon.name) if platoon.independent and not now().over else []
        if teams and (host := escort(now(), teams[0])) and not now().in_reach(teams[0], host):
            yield from march(now, platoon.name, host.at)


def _quarry(state: State, hunters: list[Stand]) -> list[Stand]:
    """The enemy most worth chasing: those that carry the most, or are near a marker, for the distance."""
    open_to_them = [state.table[each.name].centre for each in to_hold(state, state.side.enemy)]

    def appeal(teams: list[Stand]) -> float:
        danger = any(dist(spot, teams[0].at) < 12 * state.inch for spot in open_to_them)
        return (carried_by(state, teams[0].platoon) + danger + 0.5) / (gap(hunters, teams) + 16 * state.inch)

    return max((patrols(state, state.side.enemy) or platoons(state, True)).values(), key=appeal, default=[])


def _fighters(state: State, teams: list[Stand]) -> list[Stand]:
    """The armed teams among some, and among their passengers."""
    return [each for stand in teams for each in (stand, *state.passengers(stand.name)) if each.team.weapons]


def hunt(now: Now, platoon: str) -> Orders:
    """Stands and fires if it can; otherwise closes, cutting off an enemy that is on its way to an exit."""
    teams = unmoved(state := now(), platoon)
    if not ((armed := _fighters(state, teams)) and (quarry := _quarry(state, teams))):
        return
    far, speed = gap(teams, quarry), pace(state, teams)
    reach = max(under(state.rules, gun).range for each in armed for gun in each.team.weapons) * state.inch
    if far < reach and any(gun.bombards for each in teams for gun in each.team.weapons):
        return
    if far < reach and not state.night:
        ready = [each for each in state.members(platoon) if not fire_hindrance(state, each)]
        if sum(volley.dice for volley in volleys(state, ready, quarry)) > len(teams):
            return
    aim = middle(each.at for each in quarry)
    # Aim off by as far as the enemy will go while the gap closes, which for the slow is the edge itself.
    if (edge := state.way_out(state.side.enemy)) and (
        lead := pace(state, quarry) * max(far - reach / 2, 0) / speed / 2
    ):
        aim = _ahead((aim, nearest_point(state.table.edge(edge), aim)), lead)
    double = far > 2 * speed + 10 * state.inch and not any(double_bars(state, teams[0], Going.CROSS_COUNTRY))
    if dist(teams[0].at, aim) > speed / 2:
        yield from march(now, platoon, aim, double)
