"""How each automatic player moves: a clever one and a naive one for each side."""

from math import dist

import shapely

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.bots.tactics import Now, Orders, Player, advance, gap, march, platoons, unmoved
from kit.games.flames_of_war.bots.tasking import pace, patrols, tasking
from kit.games.flames_of_war.combat.gunnery import direct_weapons, fire_hindrance, volleys, weapon_range
from kit.games.flames_of_war.forces.weapons import under
from kit.games.flames_of_war.movement.command import escort
from kit.games.flames_of_war.movement.routes import is_open
from kit.games.flames_of_war.scenarios.charting import Chart, surveyors
from kit.games.flames_of_war.scenarios.scoring import BEST, charted
from kit.play.checked import Point
from kit.play.names import Name
from kit.table.geometry import paths
from kit.table.geometry.paths import Path
from kit.table.geometry.shapes import carried, centre_of, middle, nearest_point
from kit.table.table import Edge, Side
from kit.table.units import TOLERANCE

LAST_SURVEY = 14  # the turn after which raiders make for home with whatever they have
SWERVES = (50, -50)


class Wits(Name):
    CLEVER = "clever"
    NAIVE = "naive"


def _surveys(now: Now) -> Orders:
    """A try at each hazard that a team can chart. Only those that a team is near are worth asking about."""
    state = now()
    reach, spots = state.touch + state.widest_base / 2 + TOLERANCE, [each.at for each in state.on_table(state.side)]
    near = {zone.piece.name for spot in spots for zone in state.ground.near([spot], reach) if zone.uncharted}
    return (Chart(name) for name in state.uncharted if name in near and surveyors(now(), name))


def _goal(state: State, hazard: str | None) -> tuple[shapely.Geometry, str]:
    edge = state.escape_edge or Edge.EAST
    return (state.table[hazard].shape, hazard) if hazard else (state.table.edge(edge), edge)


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


def clever_raider(now: Now) -> Orders:
    """Follows the route planner, doubles when out of danger, swerves from fire, and leaves when it has enough."""
    if charted(now(), if_escaped=True) < BEST:
        yield from _surveys(now)
    orders = tasking(now(), opposed=True).orders if now().turn <= LAST_SURVEY and now().uncharted else {}
    for platoon in patrols(now()):
        if now().over or not (teams := unmoved(state := now(), platoon)):
            continue
        goal, name = _goal(state, next(iter(orders.get(platoon, ())), None))
        here, speed = middle(each.at for each in teams), pace(state, teams)
        line = here, nearest_point(goal, here)
        far = dist(*line)
        # Doubling can't take a platoon off the table, and draws twice the fire.
        double = far > (speed if name in state.table else 2 * speed) and not state.night
        double = double and not _threat(state, _ahead(line, 2 * speed))
        if far > 1.5 * speed and not double and (spot := _swerve(state, teams, here, _ahead(line, speed))):
            yield from march(now, platoon, spot)
        yield from advance(now, platoon, goal, name, double)
        if now() is state and far > state.inch:  # other teams are in the way
            for turn in (90, -90):
                aside = carried(_ahead(line, speed / 2), turn=turn, about=here)
                yield from march(now, platoon, aside)
    yield from _tag_along(now)


def _tag_along(now: Now) -> Orders:
    for platoon in now().force(Side.ATTACKER).platoons:
        teams = unmoved(now(), platoon.name) if platoon.independent and not now().over else []
        if teams and (host := escort(now(), teams[0])) and not now().in_reach(teams[0], host):
            yield from march(now, platoon.name, host.at)


def naive_raider(now: Now) -> Orders:
    """Each platoon drives at the nearest uncharted hazard until there are none, and then for the edge."""
    yield from _surveys(now)
    for platoon, teams in patrols(now()).items():
        state = now()
        left = state.uncharted if state.turn <= LAST_SURVEY else []
        gaps = {name: state.table[name].shape.distance(state.base(teams[0])) for name in left}
        if not state.over:
            yield from advance(now, platoon, *_goal(state, min(gaps, key=gaps.__getitem__, default=None)))


def _quarry(state: State, hunters: list[Stand]) -> list[Stand]:
    """The raiders most worth chasing: those that carry the most surveys for the distance."""

    def appeal(teams: list[Stand]) -> float:
        carried = sum(state.worth(survey.hazard) for survey in state.surveys if survey.platoon == teams[0].platoon)
        return (carried + 0.5) / (gap(hunters, teams) + 16 * state.inch)

    return max(patrols(state).values(), key=appeal)


def _fighters(state: State, teams: list[Stand]) -> list[Stand]:
    """The armed teams among some, and among their passengers."""
    return [each for stand in teams for each in (stand, *state.passengers(stand.name)) if each.team.weapons]


def clever_defender(now: Now) -> Orders:
    """Stands and fires if it can; otherwise cuts the raiders off, on their way to the escape edge."""
    for platoon in platoons(now()):
        teams = unmoved(state := now(), platoon)
        if state.over or not (armed := _fighters(state, teams)):
            continue
        quarry, edge = _quarry(state, teams), _goal(state, None)[0]
        far, speed = gap(teams, quarry), pace(state, teams)
        reach = max(under(state.rules, gun).range for each in armed for gun in each.team.weapons) * state.inch
        if far < reach and any(gun.bombards for each in teams for gun in each.team.weapons):
            continue
        if far < reach and not state.night:
            ready = [each for each in state.members(platoon) if not fire_hindrance(state, each)]
            if sum(volley.dice for volley in volleys(state, ready, quarry)) > len(teams):
                continue
        # Aim off by as far as the raiders will go while the gap closes, which for the slow is the edge itself.
        lead = pace(state, quarry) * max(far - reach / 2, 0) / speed / 2
        there = middle(each.at for each in quarry)
        aim = _ahead((there, nearest_point(edge, there)), lead) if lead else there
        double = far > 2 * speed + 10 * state.inch and not state.night
        if dist(teams[0].at, aim) > speed / 2:
            yield from march(now, platoon, aim, double)


def naive_defender(now: Now) -> Orders:
    """Makes for the middle of the table, and fires at whatever comes by."""
    for platoon, teams in platoons(now()).items():
        centre = centre_of(now().table.shape)
        if dist(teams[0].at, centre) > 6 * now().inch:
            yield from march(now, platoon, centre)


PLAYERS: dict[tuple[Side, Wits], Player] = {
    (Side.ATTACKER, Wits.CLEVER): clever_raider,
    (Side.ATTACKER, Wits.NAIVE): naive_raider,
    (Side.DEFENDER, Wits.CLEVER): clever_defender,
    (Side.DEFENDER, Wits.NAIVE): naive_defender,
}
