"""How an automatic player gets a platoon across the table, and keeps it together."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import product
from math import dist

import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle.mission import TimeOfDay
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Command, Stand
from kit.games.flames_of_war.bots.tactics import Now, Orders, unmoved
from kit.games.flames_of_war.movement import routes
from kit.games.flames_of_war.movement.command import keeps_together
from kit.games.flames_of_war.movement.move import Move
from kit.games.flames_of_war.movement.rules import Route, barriers_under, bogs, pinned_by, stride
from kit.games.flames_of_war.rules.ratings import Going
from kit.play.checked import Point
from kit.play.objections import Illegal
from kit.table.geometry import paths
from kit.table.geometry.paths import Ways
from kit.table.geometry.shapes import carried, middle, nearest_point

SHUFFLE = 0.5  # inches: a move that is not worth the fire that it costs
STEERING = (0, 20, -20, 40, -40)  # degrees off a straight line; any more, and it would shuttle along a cliff
LANDMARKS = 6  # inches between the points that a platoon makes for when it can't steer by eye


def advance(now: Now, platoon: str, goal: Geometry, name: str = "", double: bool = False) -> Orders:
    """Ways for a platoon to make for a goal and stay in command, until one is taken."""
    state = now()
    if not (teams := unmoved(state, platoon)):
        return
    if state.is_pinned(teams[0]):
        far = stride(state, teams, False)
        ends = (paths.cut((each.at, nearest_point(goal, each.at)), far)[-1] for each in teams)
        if any(map(partial(pinned_by, state), teams, ends)):
            return
    to = name or nearest_point(goal, teams[0].at)
    for hurry, found in _choices(state, platoon, goal, double, bool(name)):
        if found:
            yield Move(platoon, to, double=hurry, routes=found)
        if now() is not state:
            return
    # They are in one another's way, or on either side of something: let each go as it can.
    for stand in teams:
        if keeps_together(now(), found := routes.towards(now(), [stand], goal, (), False)):
            yield Move(stand.name, to, routes=found)


def _choices(
    state: State, platoon: str, goal: Geometry, double: bool, named: bool
) -> Iterator[tuple[bool, tuple[Route, ...]]]:
    """Routes to try, and whether At the Double. To a `named` place the usual ones come first, which mind nobody."""
    wary = _shunning_hazards(state, state.members(platoon))
    for hurry in dict.fromkeys([double, False]):
        if named:
            yield hurry, _usual_routes(_by_itself(wary, platoon), platoon, goal, hurry)
        else:
            yield hurry, next(_routes(wary, platoon, goal, hurry), ())
    yield from ((False, found) for found in _routes(state, platoon, goal, False))


def _routes(state: State, platoon: str, goal: Geometry, double: bool) -> Iterator[tuple[Route, ...]]:
    """Those that keep a platoon together: in formation, each team by its own way, or in file."""
    teams = unmoved(state, platoon)
    for plan in (routes.as_one, partial(routes.towards, via=())):
        if keeps_together(state, found := plan(state, teams, goal, double=double)):
            yield found
    yield from filter(partial(keeps_together, state), routes.in_file(state, teams, goal, double) if teams[1:] else ())


@lru_cache(maxsize=4096)
def _usual_routes(state: State, platoon: str, goal: Geometry, double: bool) -> tuple[Route, ...]:
    return next(_routes(state, platoon, goal, double), ())


def _by_itself(state: State, platoon: str) -> State:
    """A platoon alone on the table, in no turn in particular: a state that comes up again in game after game."""
    command = Command(state.command(platoon).platoon, state.side)
    teams = tuple(state.members(platoon))
    return state.but(turn=0, time_of_day=TimeOfDay.DAYLIGHT, targets=(), commands=(command,), stands=teams, stirred=())


def _shunning_hazards(state: State, teams: list[Stand]) -> State:
    """The state as if no hazard were charted, unless a team is in one.

    Most are bad going, so little is lost by going round them all, and the ways round are then the same in every game.
    """
    spare = tuple([pair for pair in state.findings if pair[0] not in state.hazards])
    wary = state if len(spare) == len(state.findings) else state.but(findings=spare)
    return state if wary is state or any(barriers_under(wary, each) for each in teams) else wary


def march(now: Now, platoon: str, aim: Point, double: bool = False) -> Orders:
    """Ways for a platoon to go in the direction of a point: abreast, steering by eye, or else by the shortest way."""
    state = now()
    if not (teams := unmoved(state, platoon)):
        return
    here = middle([each.at for each in teams])
    may_bog = any(bogs(state, each) for each in teams)
    for hurry, wary, worth_trying in ((True, True, double), (False, True, may_bog), (False, False, True)):
        if not worth_trying:
            continue
        x, y = paths.cut((here, aim), stride(state, teams, hurry))[-1]
        steps = (carried((x - here[0], y - here[1]), turn=turn) for turn in STEERING)
        by = next((step for step in steps if routes.is_open(state, teams, step, wary)), None)
        if by and keeps_together(state, found := routes.abreast(state, teams, by, hurry)):
            if max([paths.length(each.path) for each in found]) < SHUFFLE * state.inch:
                return
            yield Move(platoon, carried(here, by), double=hurry, routes=found)
            if now() is not state:
                return
    ways = _shunning_hazards(state, teams).footing(teams[0]).ways(Going.VERY_DIFFICULT, True)
    landmark = min(_landmarks(ways, LANDMARKS * state.inch), key=partial(dist, aim), default=aim)
    yield from advance(now, platoon, shapely.points(landmark), double=double)


@lru_cache(maxsize=64)
def _landmarks(ways: Ways, step: float) -> list[Point]:
    """Fixed points on open ground, to which the ways are worked out once and kept."""
    *_, east, north = ways.free.bounds
    step = max(step, east / 40, north / 40)
    axes = ([(number + 0.5) * step for number in range(int(side / step + 0.5))] for side in (east, north))
    return [(x, y) for x, y in product(*axes) if ways.allows((x, y))]


def in_command(now: Now, move: Move) -> Orders:
    """A move that is left to find its own routes, provided that they keep the platoon together."""
    try:
        move = move.resolved(now())
    except Illegal:
        return
    if keeps_together(now(), move.routes):
        yield move
