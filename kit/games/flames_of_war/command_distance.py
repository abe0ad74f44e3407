"""Command distance: which teams hang together."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from math import dist

import shapely

from kit.games.flames_of_war.battle import Battle
from kit.games.flames_of_war.movement import Route, arrived
from kit.games.flames_of_war.troops import Progress, Stand
from kit.play.actions import changed
from kit.play.objections import Objection
from kit.table.units import TOLERANCE


def command_distance(battle: Battle, stand: Stand) -> float:
    distances = battle.rules.command_tanks if stand.team.is_tank else battle.rules.command_others
    return float(getattr(distances, battle.platoon_of(stand).skill)) * battle.inch


def in_reach(battle: Battle, stand: Stand, other: Stand) -> bool:
    """Whether a team is within its own command distance of another."""
    return battle.within(stand, other, command_distance(battle, stand))


def main_body(battle: Battle, platoon: str) -> list[Stand]:
    """The platoon's strongest chain of teams, each in reach of the next.

    With no leader to measure from, strength is teams that can move; a tie goes to the chain that stayed put.
    """
    loose, chains = battle.members(platoon), []
    while loose:
        chain = [loose.pop(0)]
        for link in chain:  # which grows as it goes
            for each in list(loose):
                if in_reach(battle, each, link) or in_reach(battle, link, each):
                    loose = [other for other in loose if other is not each]
                    chain.append(each)
        chains.append(chain)

    def strength(chain: list[Stand]) -> tuple[int, int]:
        return sum(not (each.bogged or each.bailed_out) for each in chain), sum(not each.moved for each in chain)

    return max(chains, key=strength, default=[])


def stragglers(battle: Battle, platoon: str) -> list[Stand]:
    """The platoon's teams that are out of command. Independent teams need none."""
    teams = battle.members(platoon)
    if battle.command(platoon).platoon.independent or all(in_reach(battle, *pair) for pair in pairwise(teams)):
        return []
    body = {stand.name for stand in main_body(battle, platoon)}
    return [stand for stand in teams if stand.name not in body]


def out_of_command(battle: Battle, stand: Stand, body: Sequence[Stand], whom: str) -> Objection:
    """The objection that a team is too far from some others."""
    line = shapely.shortest_line(battle.base(stand), shapely.multipolygons([battle.base(each) for each in body]))
    limit = command_distance(battle, stand)
    measured = f"{stand.name} is {battle.show(line.length, limit)} from {whom}"
    return Objection("Command distance", f"{measured}; it must be within {battle.show(limit)}.", line)


def command_objections(battle: Battle, platoon: str | None = None) -> Iterator[Objection]:
    """The teams that have moved out of command. One that is closing up is excused, as is a platoon that met trouble."""
    for command in battle.commands:
        if command.side is not battle.side or command.shaken or platoon not in (None, command.name):
            continue
        moved = [stand for stand in battle.members(command.name) if stand.moved]
        if not moved or any(stand.hindrance for stand in moved):
            continue
        for stand in stragglers(battle, command.name):
            if stand.progress.origin is None:
                continue
            body = main_body(battle, command.name)
            spots = shapely.multipoints([each.at for each in body])
            before, now = shapely.distance(spots, shapely.points([stand.progress.origin, stand.at]))
            if now > before + TOLERANCE:
                fault = out_of_command(battle, stand, body, f"the rest of {command.name}")
                yield replace(fault, message=f"{fault.message} Close up, or undo the move.")


def keeps_together(battle: Battle, routes: Sequence[Route]) -> bool:
    """Whether some routes go somewhere, and would leave their platoon in command."""
    if not (going := {route.team: route for route in routes if len(route.path) > 1}):
        return False
    teams = battle.members(platoon := battle.stand(routes[0].team).platoon)
    spots = [going[each.name].path[-1] if each.name in going else each.at for each in teams]
    if max(map(dist, spots, spots[1:]), default=0) <= min(command_distance(battle, each) for each in teams):
        return True
    arrivals = (arrived(each, going[each.name]) for each in teams if each.name in going)
    after = battle.with_stands(changed(each, progress=Progress(origin=going[each.name].path[0])) for each in arrivals)
    return not any(command_objections(after, platoon))


def escort(battle: Battle, stand: Stand) -> Stand | None:
    """The nearest team of a proper platoon on the same side, however far off."""
    friends = [each for each in battle.on_table(stand.side) if not battle.platoon_of(each).independent]
    return min(friends, key=partial(battle.gap, stand), default=None)
