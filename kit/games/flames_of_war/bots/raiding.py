"""How the automatic players make for a marker or an exit, and how they hunt."""

from collections.abc import Callable
from functools import partial
from math import dist

import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.bots.lanes import lane
from kit.games.flames_of_war.bots.marching import advance, march
from kit.games.flames_of_war.bots.tactics import Now, Orders, charging_gap, gap, guns_of, platoons, unmoved
from kit.games.flames_of_war.bots.tasking import has_a_plan, pace, patrols
from kit.games.flames_of_war.bots.threats import carried_by, fire_worth
from kit.games.flames_of_war.combat.gunnery import fire_hindrance, weapon_range
from kit.games.flames_of_war.movement.limits import why_no_double
from kit.games.flames_of_war.rules.ratings import Going
from kit.games.flames_of_war.scenarios.markers import Attempt, Chart, adjacent, crew, to_hold, to_try
from kit.games.flames_of_war.scenarios.scoring import earned, goals
from kit.play.checked import Point
from kit.table.geometry import paths
from kit.table.geometry.paths import Path
from kit.table.geometry.shapes import carried, middle, nearest_point
from kit.table.table import Edge, Side, Table

LAST_SURVEY = 14  # the turn after which raiders make for home with whatever they have
STAND_FOR = 0.25  # the worth of fire for which a hunter stays where it is
OUTPACED = 1.25  # times its own pace, at which an enemy is not worth chasing


def attempts(now: Now) -> Orders:
    """A try at each marker that a team is next to."""
    state = now()
    for target in to_try(state, state.side):
        if crew(now(), target):
            yield Chart(target.name) if target.name in state.hazards else Attempt(target.name)


def goal_of(state: State, marker: str | None) -> tuple[shapely.Geometry, str]:
    """A marker or else the side's exit, with its name."""
    edge = state.way_out(state.side) or Edge.EAST
    return (state.table[marker].shape, marker) if marker else (state.table.edge(edge), edge)


def _under_fire(state: State, point: Point) -> bool:
    """Whether any enemy could shoot at a point after a move."""
    return any(
        (reach := weapon_range(state, enemy)) and dist(point, enemy.at) - state.inch <= reach + pace(state, [enemy])
        for enemy in state.on_table(state.side.enemy)
    )


def _ahead(line: Path, distance: float) -> Point:
    return paths.cut(line, distance)[-1]


def line_to(state: State, teams: list[Stand], goal: Geometry) -> Path:
    """The first team's lane, or else its line as the crow flies."""
    return lane(state, teams[0], goal) or (teams[0].at, nearest_point(goal, teams[0].at))


def may_double(state: State, teams: list[Stand], line: Path, moves: float) -> bool:
    """Whether a line is over so many moves long, and no enemy could fire on teams that doubled along it."""
    return (
        _free_to_double(state, teams)
        and paths.length(line) > moves * (speed := pace(state, teams))
        and not _under_fire(state, _ahead(line, 2 * speed))
    )


def _free_to_double(state: State, teams: list[Stand]) -> bool:
    """The rules allow it, and no ambush is waiting to punish it."""
    ambushes = (each.in_ambush for each in state.commands if each.side is not state.side)
    return not (any(why_no_double(state, teams[0], Going.CROSS_COUNTRY)) or any(ambushes))


def make_for(now: Now, platoon: str, goal: Geometry, name: str) -> Orders:
    """Doubling when out of danger, and stepping aside if other teams are in the way."""
    state = now()
    teams = unmoved(state, platoon)
    line = line_to(state, teams, goal)
    double = may_double(state, teams, line, 1 if name in state.table else 2)  # it can't take a platoon off the table
    yield from advance(now, platoon, goal, name, double)
    if now() is state and paths.length(line) > state.inch and not state.is_pinned(teams[0]):
        here, ahead = middle([each.at for each in teams]), _ahead(line, pace(state, teams) / 2)
        for turn in (90, -90):
            yield from march(now, platoon, carried(ahead, turn=turn, about=here))


def has_enough(state: State) -> bool:
    """Whether a side's markers would give it its best result."""
    return _on_course_for(state, state.side, max)


def has_a_win(state: State, side: Side) -> bool:
    """Whether a side's markers would give it the least of its wins."""
    return _on_course_for(state, side, min)


def _on_course_for(state: State, side: Side, which: Callable[[list[int]], int]) -> bool:
    counts = goals(state.mission, side)
    return bool(counts) and earned(state, side, hoped=True) >= which(counts)


def tag_along(now: Now) -> Orders:
    """Independent teams keep up with the nearest platoon, and lend it a hand at any other marker that is close by."""
    for platoon in [each.name for each in now().force(now().side).platoons if each.independent]:
        teams = [] if (state := now()).over else unmoved(state, platoon)
        if not (teams and (friends := [each for patrol in patrols(state, state.side).values() for each in patrol])):
            continue
        if marker := _spare_marker(state, teams[0], friends):
            yield from advance(now, platoon, *goal_of(state, marker))
        elif not any(state.in_reach(teams[0], each) for each in friends):
            nearest = min((each.at for each in friends), key=partial(dist, teams[0].at))
            if _is_of_use(state, teams) or not _under_fire(state, _ahead((teams[0].at, nearest), pace(state, teams))):
                yield from march(now, platoon, nearest)


def _is_of_use(state: State, teams: list[Stand]) -> bool:
    """Whether Independent teams have a reason to go into danger: to fight, lead, reach a marker or get home."""
    errands = state.way_out(state.side) or any(each.team.weapons or each.team.rank for each in teams)
    return bool(errands or to_try(state, state.side) or to_hold(state, state.side))


def _spare_marker(state: State, stand: Stand, friends: list[Stand]) -> str | None:
    """The nearest that no platoon is at, and that an independent team could try while in command distance of one."""
    if has_a_plan(state) or not (left := to_try(state, state.side)) or has_enough(state):
        return None
    pieces, reach = [state.table[each.name] for each in left], state.command_distance(stand) + state.widest_base
    spare = [p for p in pieces if state.near(friends, p, reach) and not adjacent(state, friends, p.name)]
    return min(spare, key=lambda piece: dist(piece.centre, stand.at)).name if spare else None


def quarry(state: State, hunters: list[Stand]) -> list[Stand]:
    """The enemy most worth chasing: those that carry the most, or are near a marker, for the distance."""
    enemies = list((patrols(state, state.side.enemy) or platoons(state, True)).values())
    if not enemies[1:]:
        return enemies[0] if enemies else []
    open_to_them = [state.table[each.name].centre for each in to_hold(state, state.side.enemy)]

    def appeal(teams: list[Stand]) -> float:
        danger = any(dist(spot, teams[0].at) < 12 * state.inch for spot in open_to_them)
        return (carried_by(state, teams[0].platoon) + danger + 0.5) / (gap(hunters, teams) + 16 * state.inch)

    return max(enemies, key=appeal)


def _fighters(state: State, teams: list[Stand]) -> list[Stand]:
    """The armed teams among some, and among their passengers."""
    riders = [each for stand in teams if stand.team.is_transport for each in state.passengers(stand.name)]
    return [each for each in teams + riders if each.team.weapons]


def _way_off(table: Table, edge: Edge, point: Point) -> Point:
    """Where something at a point would leave by an edge."""
    x, y = point
    return {Edge.NORTH: (x, table.depth), Edge.EAST: (table.width, y), Edge.SOUTH: (x, 0), Edge.WEST: (0, y)}[edge]


def _too_late(state: State, teams: list[Stand], reach: float, speed: float) -> bool:
    """Whether the enemy is on its way home with a win, and will be gone before some teams have its exit in range."""
    side = state.side.enemy
    if not (edge := state.way_out(side)):
        return False
    runs = ((theirs, _way_off(state.table, edge, theirs[0].at)) for theirs in patrols(state, side).values())
    turns = ((dist(theirs[0].at, end) / pace(state, theirs), end) for theirs, end in runs)
    return all(dist(teams[0].at, end) - reach >= left * speed for left, end in turns) and has_a_win(state, side)


def hunt(now: Now, platoon: str) -> Orders:
    """Stands and fires if it can; otherwise closes, cutting off an enemy that is on its way to an exit.

    A platoon that could never catch its quarry lies in wait at the nearest marker that the enemy still wants, and
    one that is too late stays where it is.
    """
    teams = unmoved(state := now(), platoon)
    if not ((armed := _fighters(state, teams)) and (prey := quarry(state, teams))):
        return
    far, (reach, _, bombards) = gap(teams, prey), guns_of(state, armed)
    if far < reach:
        ready = [each for each in armed if each.on_table and not fire_hindrance(state, each)]
        close = far < charging_gap(state)  # so that a move would only cost it dice
        if (bombards and ready) or fire_worth(state, ready, prey) > (0 if close else STAND_FOR):
            return
    speed, flight = pace(state, teams), pace(state, prey)
    if (far_off := far > reach + speed) and _too_late(state, teams, reach, speed):
        return
    if far_off and OUTPACED * speed < flight and (lures := to_try(state, state.side.enemy)):
        lure = min((state.table[each.name] for each in lures), key=lambda piece: dist(piece.centre, teams[0].at))
        if dist(lure.centre, teams[0].at) > max(reach / 2, lure.radius + speed / 2):
            yield from march(now, platoon, lure.centre)
        return
    aim = middle(each.at for each in prey)
    # Aim off by as far as the enemy will go while the gap closes, which for the slow is the edge itself.
    if (edge := state.way_out(state.side.enemy)) and (lead := flight * max(far - reach / 2, 0) / speed / 2):
        aim = _ahead((aim, _way_off(state.table, edge, aim)), lead)
    double = far > 2 * speed + 10 * state.inch and _free_to_double(state, teams)
    if dist(teams[0].at, aim) > speed / 2:
        yield from march(now, platoon, aim, double)
