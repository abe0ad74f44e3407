"""What the automatic players have in common: running a turn, moving together, and picking targets.

A player is a generator of the actions that it would like, best first. It reads the state afresh after each,
which may have been played or refused. It sees only the state, which holds no secret: not the dice to come.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from math import dist, inf
from typing import Any

import shapely
from shapely import Geometry

from kit.games.flames_of_war import movement, routes
from kit.games.flames_of_war.assault import Assault
from kit.games.flames_of_war.battle import Battle, Phase
from kit.games.flames_of_war.chart import reserves
from kit.games.flames_of_war.chart.state import State
from kit.games.flames_of_war.chart.turns import EndStep, EndTurn, StartTurn
from kit.games.flames_of_war.command_distance import command_objections, main_body, stragglers
from kit.games.flames_of_war.gunnery import fire_hindrance, firepower
from kit.games.flames_of_war.ratings import Arm, Going, Mobility
from kit.games.flames_of_war.reaching import way_towards
from kit.games.flames_of_war.shooting import Shoot
from kit.games.flames_of_war.troops import Progress, Stand
from kit.games.flames_of_war.walls.moving import Move
from kit.play.actions import Action, changed
from kit.play.checked import Point
from kit.table.geometry import centre_of, nearest_point

Now = Callable[[], State]
Orders = Iterator[Action[Any]]
Player = Callable[[Now], Orders]
"""Gives the orders of a Movement step."""


def turn_orders(now: Now, moves: Player) -> Orders:
    """The rest of the present side's turn."""
    if now().phase is Phase.STARTING:
        yield StartTurn()
    for _ in range(now().arrivals):
        quickest = max(reserves.next_up(now()), key=lambda platoon: _speed(now(), platoon.teams[0].mobility))
        yield reserves.CallUp(quickest.name, tuple(each.name for each in reserves.in_reserve(now(), independent=True)))
    if now().phase is Phase.RESERVES:
        yield EndStep()
    if now().phase is Phase.MOVEMENT:
        yield from moves(now)
        yield from _closing_up(now)
    for phase, orders in ((Phase.SHOOTING, _shots), (Phase.ASSAULT, _charges)):
        if not now().over and now().phase is not Phase.ASSAULT and any(orders(now)):
            yield from (EndStep() for _ in range(2) if now().phase is not phase and not now().over)
        if now().phase is phase:
            yield from orders(now)
    if not now().over:
        yield EndTurn()


def _speed(state: State, mobility: Mobility) -> float:
    return movement.allowance(state, mobility, Going.CROSS_COUNTRY)


def platoons(state: Battle, enemy: bool = False) -> dict[str, list[Stand]]:
    """The teams on the table of the side whose turn it is, or of its enemy, by platoon."""
    found: dict[str, list[Stand]] = {}
    for stand in state.on_table(state.side.enemy if enemy else state.side):
        found.setdefault(stand.platoon, []).append(stand)
    return found


def unmoved(state: State, platoon: str) -> list[Stand]:
    """A platoon's teams that can move, unless it has already begun to, or is being set down."""
    teams = state.members(platoon)
    # An arrival from reserve has moved, but only from where it stands.
    begun = any(each.progress.spent or each.progress.origin not in (None, each.at) for each in teams)
    return [] if begun else [each for each in teams if not each.hindrance]


def gap(ours: list[Stand], theirs: list[Stand]) -> float:
    """Between the nearest two centres."""
    return min([dist(one.at, other.at) for one in ours for other in theirs], default=inf)


def advance(now: Now, platoon: str, goal: Geometry, name: str = "", double: bool = False) -> Orders:
    """Ways for a platoon to make for a goal and stay in command, until one is taken."""
    state = now()
    if not (teams := unmoved(state, platoon)):
        return
    to = name or nearest_point(goal, teams[0].at)
    for hurry, in_file in [(True, False)] * double + [(False, False), (False, True)]:
        way = way_towards(state, teams[0], goal) if in_file else None
        found = routes.towards(state, teams, goal, way[1:] if way else (), hurry)
        if keeps_together(state, move := Move(platoon, to, double=hurry, routes=found)):
            yield move
            if now() is not state:
                return
    # They are in one another's way, or on either side of something: let each go as it can.
    for stand in teams:
        if keeps_together(now(), move := Move(stand.name, to, routes=routes.towards(now(), [stand], goal, (), False))):
            yield move


def keeps_together(state: State, move: Move) -> bool:
    """Whether a move goes somewhere, and would leave its platoon in command."""
    pairs = [(state.stand(route.team), route) for route in move.routes if len(route.path) > 1]
    arrivals = [changed(movement.arrived(stand, route), progress=Progress(origin=stand.at)) for stand, route in pairs]
    return bool(arrivals) and not any(command_objections(state.with_stands(arrivals), arrivals[0].platoon))


def _closing_up(now: Now) -> Orders:
    """Whatever is left of their moves, for any teams that a player has left out of command."""
    for platoon in platoons(now()) if any(command_objections(now())) else ():
        for stand in stragglers(now(), platoon):
            goal = shapely.multipoints([each.at for each in main_body(now(), platoon)])
            yield Move(stand.name, centre_of(goal), routes=routes.towards(now(), [stand], goal, (), False))


def _shots(now: Now) -> Orders:
    """Each platoon fires at those in range that it can hurt: any that carry surveys first, then the nearest."""
    state = now()
    enemies = platoons(state, enemy=True)
    carrying = {survey.platoon for survey in state.surveys if state.worth(survey.hazard)}
    for name, teams in platoons(state).items() if enemies else ():
        if armed := _armed(state, teams):
            gun = firepower(state, armed[0].team.armament)
            soft = (each for each, theirs in enemies.items() if (theirs[0].team.armour or 0) < gun.anti_tank)
            for _, far, target in sorted((each not in carrying, gap(armed, enemies[each]), each) for each in soft):
                if far <= (gun.range + 1.5) * state.inch and _armed(now(), now().members(name)):
                    yield Shoot(name, target)


def _armed(state: State, teams: list[Stand]) -> list[Stand]:
    return [each for each in teams if not fire_hindrance(state, each)]


def _charges(now: Now) -> Orders:
    """Only infantry and guns can be hurt in an assault, and only those with the numbers start one."""
    state = now()
    prey = {name: teams for name, teams in platoons(state, enemy=True).items() if teams[0].team.arm is not Arm.VEHICLE}
    for name, teams in platoons(state).items() if prey else ():
        for target, theirs in prey.items():
            if len(teams) > len(theirs) and gap(teams, theirs) <= (state.rules.charge_range + 1) * state.inch:
                yield Assault(name, target)


def lattice(state: State, point: Point) -> Geometry:
    """The nearest of some fixed points, for which the ways are worked out once and kept."""
    step, table = 4 * state.inch, state.table
    x, y = (
        min(max(round(at / step), 1), side // step - 1) * step
        for at, side in zip(point, (table.width, table.depth), strict=True)
    )
    return _spot((x, y))


_spot = lru_cache(maxsize=1024)(shapely.points)
