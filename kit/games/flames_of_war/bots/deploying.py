"""How the better automatic players arrange their platoons, once Random Deployment has given each its quarter."""

from collections.abc import Iterator
from functools import lru_cache
from math import dist
from typing import cast

import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Command, Fate, Stand
from kit.games.flames_of_war.bots.lanes import berths
from kit.games.flames_of_war.bots.tactics import Now
from kit.games.flames_of_war.bots.tasking import can_be_planned, patrols, tour_from
from kit.games.flames_of_war.movement.areas import Area, area_of, quarter_at
from kit.games.flames_of_war.movement.command import escort
from kit.games.flames_of_war.movement.deployment import Deploy, Place, set_down
from kit.games.flames_of_war.rules.house_rules import Quarter
from kit.games.flames_of_war.scenarios.markers import adjacent, to_try
from kit.games.flames_of_war.terrain.ground import Footing
from kit.play.frozen import changed, unchecked
from kit.table.geometry.shapes import heading
from kit.table.table import Piece, Side


def arrangements(now: Now, side: Side) -> Iterator[Deploy]:
    """Each platoon starts at a marker of its own, and then each Independent team joins the nearest platoon."""
    rolled = [each for each in now().commands if each.side is side and isinstance(each.area, Quarter)]
    rolled.sort(key=lambda each: (each.platoon.independent, each.area is Quarter.ANY))  # the freest choose last
    for command in rolled if now().positions else ():
        if places := (_beside_a_platoon if command.platoon.independent else _at_a_marker)(now(), command):
            yield unchecked(Deploy, who=command.name, places=places)


def _at_a_marker(state: State, command: Command) -> tuple[Place, ...]:
    """At a free marker where the platoon has room: the nearest to the side's exit.

    Armour is given most of the charting to do, so it starts where the best tour of the free hazards does.
    """
    teams, quarter = state.members(command.name), cast(Quarter, command.area)
    hosts = [each for name, theirs in patrols(state, command.side).items() if name != command.name for each in theirs]
    free = [state.table[each.name] for each in to_try(state, command.side) if not adjacent(state, hosts, each.name)]
    edge = state.way_out(command.side)
    home = state.table.edge(edge) if edge else shapely.Point(teams[0].at)
    free.sort(key=lambda piece: piece.shape.distance(home))
    if teams[0].team.armour is not None and can_be_planned(state):
        names = [each.name for each in free]
        free.sort(key=lambda piece: tour_from(state, teams[0].team, piece.name, names))
    for marker in free:
        area = quarter_at(state, marker.centre) if quarter is Quarter.ANY else area_of(state, quarter)
        if places := _lined_up(state, teams, marker, area, home):
            return places
    return ()


def _lined_up(state: State, teams: list[Stand], marker: Piece, area: Area, home: Geometry) -> tuple[Place, ...]:
    """A place for every team, clear of all the others and in command; or none."""
    swings, taken = state.scenery.swings, list[Place]()
    discs = [(each.at, swings[each.team.footprint]) for each in state.on_table() if each.platoon != teams[0].platoon]
    for stand in teams:
        swing, reach = swings[stand.team.footprint], state.command_distance(stand)
        for at, facing in _places(state.footing(stand), marker, area, home):
            in_command = not taken or any(dist(at, other) <= reach for other, _ in taken)
            if in_command and all(dist(at, other) >= swing + room for other, room in discs):
                taken.append((at, facing))
                discs.append((at, swing))
                break
        else:
            return ()
    return tuple(taken)


@lru_cache(maxsize=256)
def _places(footing: Footing, marker: Piece, area: Area, home: Geometry) -> list[Place]:
    """Those in an area where a team's nose is at a marker: the nearest to home, and then the nearest to that."""
    inside = area.shape.buffer(-footing.swing)
    steps = (step for step in berths(footing, marker.shape) if step[1:] and shapely.contains_xy(inside, *step[-1]))
    places = [(step[-1], heading(*step[-2:])) for step in steps]
    first = min((at for at, _ in places), key=lambda at: home.distance(shapely.Point(at)), default=(0, 0))
    return sorted(places, key=lambda place: dist(place[0], first))


def _beside_a_platoon(state: State, command: Command) -> tuple[Place, ...]:
    """For an Independent team that has been left out of command."""
    teams = state.members(command.name)
    if not (host := escort(state, teams[0])) or all(state.in_reach(each, host) for each in teams):
        return ()
    lifted = state.with_stands(changed(each, fate=Fate.WAITING) for each in teams)
    put = set_down(lifted, command.name, Quarter.ANY, beside=[host]).members(command.name)
    return tuple((each.at, each.facing) for each in put)
