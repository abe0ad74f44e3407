"""Command distance: which teams hang together."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import dist

import shapely

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Progress, Stand
from kit.games.flames_of_war.movement.rules import Route, arrived
from kit.play.checked import Point
from kit.play.frozen import changed
from kit.play.objections import Objection
from kit.table.geometry import paths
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


def _huddled(state: State, teams: Sequence[Stand], spots: list[Point]) -> bool:
    """Whether some teams would be in command at some spots, by their centres alone. Most often that settles it."""
    reaches = [state.command_distance(each) + min(state.size(each.team)) for each in teams if spots[1:]]
    return paths.chained(spots, min(reaches, default=0))


def stragglers(state: State, platoon: str) -> list[Stand]:
    """The platoon's teams that are out of command. Independent teams need none."""
    teams = state.members(platoon)
    if state.command(platoon).platoon.independent or _huddled(state, teams, [each.at for each in teams]):
        return []
    body = {stand.name for stand in main_body(state, platoon)}
    return [stand for stand in teams if stand.name not in body]


def out_of_command(state: State, stand: Stand, body: Sequence[Stand], whom: str) -> Objection:
    """The objection that a team is too far from some others."""
    line = shapely.shortest_line(state.base(stand), shapely.multipolygons([state.base(each) for each in body]))
    limit = state.command_distance(stand)
    measured = f"{stand.name} is {state.show(line.length, limit)} from {whom}"
    return Objection("Command distance", f"{measured}; it must be within {state.show(limit)}.", line)


def command_objections(state: State, platoon: str | None = None) -> Iterator[Objection]:
    """The teams that have moved out of command. One that is closing up is excused, as is a platoon that met trouble."""
    for name, teams in state.platoons(state.side).items():
        if not teams[1:] or platoon not in (None, name) or state.command(name).shaken:
            continue
        moved = [stand for stand in teams if stand.moved]
        if not moved or any(stand.hindrance for stand in moved):
            continue
        for stand in stragglers(state, name):
            if stand.progress.origin is None:
                continue
            body = main_body(state, name)
            spots = shapely.multipoints([each.at for each in body])
            before, now = shapely.distance(spots, shapely.points([stand.progress.origin, stand.at]))
            if now > before + TOLERANCE:
                fault = out_of_command(state, stand, body, f"the rest of {name}")
                yield replace(fault, message=f"{fault.message} Close up, or undo the move.")


def keeps_together(state: State, routes: Sequence[Route]) -> bool:
    """Whether some routes go somewhere, and would leave their platoon in command."""
    if not (going := {route.team: route for route in routes if len(route.path) > 1}):
        return False
    teams = state.members(platoon := state.stand(routes[0].team).platoon)
    spots = [going[each.name].path[-1] if each.name in going else each.at for each in teams]
    if _huddled(state, teams, spots):
        return True
    arrivals = (arrived(each, going[each.name]) for each in teams if each.name in going)
    after = state.with_stands(changed(each, progress=Progress(origin=going[each.name].path[0])) for each in arrivals)
    return not any(command_objections(after, platoon))


def escort(state: State, stand: Stand) -> Stand | None:
    """The nearest team of a proper platoon on the same side, however far off."""
    friends = [each for each in state.on_table(stand.side) if not state.platoon_of(each).independent]
    nearest = min((dist(stand.at, each.at) for each in friends), default=0) + state.widest_base
    return min(
        (each for each in friends if dist(stand.at, each.at) <= nearest), key=partial(state.gap, stand), default=None
    )
