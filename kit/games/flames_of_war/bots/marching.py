"""How an automatic player gets a platoon across the table, and keeps it together."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import product
from math import dist

import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.bots import lanes
from kit.games.flames_of_war.bots.tactics import Now, Orders, unmoved
from kit.games.flames_of_war.movement import routes
from kit.games.flames_of_war.movement.command import keeps_together
from kit.games.flames_of_war.movement.limits import Route, bogs, pinned_by, stride
from kit.games.flames_of_war.movement.move import Move
from kit.games.flames_of_war.rules.ratings import Going
from kit.play.checked import Point
from kit.play.frozen import unchecked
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
    to = str(name) or nearest_point(goal, teams[0].at)
    for hurry, found in _choices(state, teams, goal, double):
        if keeps_together(state, found):
            yield unchecked(Move, who=platoon, to=to, double=hurry, routes=found)
        if now() is not state:
            return
    # They are in one another's way, or on either side of something: let each go as it can.
    for stand in teams:
        if keeps_together(now(), found := routes.towards(now(), [stand], goal, (), False)):
            yield Move(stand.name, to, routes=found)


def _choices(
    state: State, teams: list[Stand], goal: Geometry, double: bool
) -> Iterator[tuple[bool, tuple[Route, ...]]]:
    """Routes to try, and whether At the Double: by the lanes, then to the inch as a player's would be, then in file."""
    for hurry in dict.fromkeys([double, False]):
        yield from ((hurry, found) for found in lanes.by_lanes(state, teams, goal, hurry))
    wary = _shunning_hazards(state, teams)
    for seen in (state,) if wary.findings == state.findings else (wary, state):
        yield False, routes.towards(seen, teams, goal, (), False)
        yield from ((False, found) for found in (routes.in_file(seen, teams, goal, False) if teams[1:] else ()))


def _shunning_hazards(state: State, teams: list[Stand]) -> State:
    """The state as if no hazard were charted but those that some teams are in. The ways round are then seldom new."""
    shunned = [name for name in state.hazards if not state.near(teams, state.table[name], 0)]
    return state.but(findings=tuple([pair for pair in state.findings if pair[0] not in shunned]))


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
        for by in (step for step in steps if lanes.is_open(state, teams, step, wary)):
            found = lanes.abreast(state, teams, by, hurry)
            if max([paths.length(each.path) for each in found]) < SHUFFLE * state.inch:
                return
            if keeps_together(state, found):
                yield unchecked(Move, who=platoon, to=carried(here, by), double=hurry, routes=found)
            if now() is not state:
                return
    ways = state.uncharted_ground.footing(teams[0].team).roomy.ways(Going.VERY_DIFFICULT, True)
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
