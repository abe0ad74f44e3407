"""Command distance: which teams hang together."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from math import dist

import shapely

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Command, Progress, Stand
from kit.games.flames_of_war.forces.teams import Platoon
from kit.games.flames_of_war.movement.limits import Route, arrived
from kit.games.flames_of_war.terrain.ground import Scenery
from kit.play.checked import Point
from kit.play.frozen import remembered
from kit.play.objections import Objection
from kit.table.geometry import paths
from kit.table.table import Side
from kit.table.units import TOLERANCE


def main_body(state: State, platoon: str) -> list[Stand]:
    """The platoon's strongest chain of teams, each in reach of the next.

    It is the one with the command team. With none, strength is teams that can move; a tie goes to those who stayed put.
    """
    loose, chains = state.members(platoon), []
    while loose:
        chain = [loose.pop(0)]
        for link in chain:  # which grows as it goes
            for each in list(loose):
                if state.in_reach(each, link) or state.in_reach(link, each):
                    loose = [other for other in loose if other is not each]
                    chain.append(each)
        chains.append(chain)

    def strength(chain: list[Stand]) -> tuple[int, ...]:
        led = any(each.team.rank for each in chain)
        return led, sum(not each.stuck for each in chain), sum(not each.moved for each in chain)

    return max(chains, key=strength, default=[])


def _huddled(state: State, platoon: str, spots: list[Point]) -> bool:
    """Whether a platoon would be in command at some spots, by their centres alone. Most often that settles it."""
    return not spots[1:] or paths.chained(spots, _least_reach(state.scenery, state.command(platoon).platoon))


@lru_cache(maxsize=128)
def _least_reach(scenery: Scenery, platoon: Platoon) -> float:
    """Between centres, of any of a platoon's teams at any facing."""
    command = Command(platoon, Side.ATTACKER)
    state = State(table=scenery.table, rules=scenery.rules, commands=(command,))
    return min(state.command_distance(each) for each in command.stands) + min(min(state.size(t)) for t in platoon.teams)


def stragglers(state: State, platoon: str) -> list[Stand]:
    """The platoon's teams that are out of command. Independent teams need none."""
    teams = state.members(platoon)
    if state.command(platoon).platoon.independent or _huddled(state, platoon, [each.at for each in teams]):
        return []
    body = {stand.name for stand in main_body(state, platoon)}
    return [stand for stand in teams if stand.name not in body]


def out_of_command(state: State, stand: Stand, body: Sequence[Stand], whom: str) -> Objection:
    """The objection that a team is too far from some others."""
    line = shapely.shortest_line(state.base(stand), shapely.multipolygons([state.base(each) for each in body]))
    limit = state.command_distance(stand)
    measured = f"{stand.name} is {state.show(line.length, limit)} from {whom}"
    return Objection("Command distance", f"{measured}; it must be within {state.show(limit)}.", line)


@remembered
def strays(state: State) -> list[Stand]:
    """The teams of the side whose turn it is that have moved out of command."""
    return [stand for teams in state.platoons(state.side).values() for stand in _strays(state, teams)]


def _strays(state: State, teams: list[Stand]) -> list[Stand]:
    """One that is closing up is excused, as is a platoon that met trouble."""
    platoon, moved = teams[0].platoon, [stand for stand in teams if stand.moved]
    if not (moved and (astray := stragglers(state, platoon))):
        return []
    if state.command(platoon).shaken or any(stand.hindrance for stand in moved):
        return []
    body = [stand.at for stand in teams if stand not in astray]

    def apart(point: Point) -> float:
        return min([dist(point, spot) for spot in body])

    return [each for each in astray if (was := each.progress.origin) and apart(each.at) > apart(was) + TOLERANCE]


def command_objections(state: State) -> Iterator[Objection]:
    for stand in strays(state):
        fault = out_of_command(state, stand, main_body(state, stand.platoon), f"the rest of {stand.platoon}")
        yield replace(fault, message=f"{fault.message} Close up, or undo the move.")


def keeps_together(state: State, routes: Sequence[Route]) -> bool:
    """Whether some routes go somewhere, and would leave their platoon in command."""
    if not (going := {route.team: route for route in routes if len(route.path) > 1}):
        return False
    teams = state.members(platoon := state.stand(routes[0].team).platoon)
    spots = [going[each.name].path[-1] if each.name in going else each.at for each in teams]
    if _huddled(state, platoon, spots):
        return True
    after = state.with_stands(arrived(s, going[s.name], Progress(origin=s.at)) for s in teams if s.name in going)
    return not ((teams := after.members(platoon)) and _strays(after, teams))


def escort(state: State, stand: Stand) -> Stand | None:
    """The nearest team of a proper platoon on the same side, however far off."""
    friends = [each for each in state.on_table(stand.side) if not state.platoon_of(each).independent]
    nearest = min((dist(stand.at, each.at) for each in friends), default=0) + state.widest_base
    return min(
        (each for each in friends if dist(stand.at, each.at) <= nearest), key=partial(state.gap, stand), default=None
    )
