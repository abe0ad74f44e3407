"""Who may stand where in the fort, whether there is room, and who is at a port."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import dist

import numpy as np
import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle.sight import firing_ports, own_port
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Fate, Stand
from kit.games.flames_of_war.forces.teams import Team
from kit.games.flames_of_war.movement.limits import barriers_under, bases_under, standing_objections
from kit.games.flames_of_war.rules.ratings import GARRISON_ARMS, ON_FOOT, Arm
from kit.games.flames_of_war.terrain.fort import Face, Level, Section, places_along
from kit.play.checked import Point
from kit.play.frozen import changed
from kit.play.names import counted, listed
from kit.play.objections import Objection, impossible
from kit.table.geometry.clearance import core
from kit.table.units import TOLERANCE

# By level, for a wall and for a tower.
OCCUPANTS = {
    Level.BATTLEMENTS: (frozenset({Arm.INFANTRY}), ON_FOOT),
    Level.GROUND: (GARRISON_ARMS, GARRISON_ARMS),
}


def may_occupy(arm: Arm, section: Section, level: Level) -> bool:
    return arm in OCCUPANTS[level][section.is_tower]


def _unwelcome(stand: Stand, section: Section, level: Level) -> Objection:
    allowed = listed(arm for arm in Arm if may_occupy(arm, section, level))
    message = f"Only {allowed} may occupy the {level} of the {section.name}, and {stand.name} is not among them."
    return Objection(level.capitalize(), message, section.on(level))


def _confines(state: State, stand: Stand, section: Section, level: Level) -> Geometry:
    """Where the base of a team in a wall or tower must lie. One that is deeper than a wall may stick out behind."""
    trails = level is Level.GROUND and state.size(stand.team)[1] > state.plan.thickness
    return state.plan.confines(section, level, trails)


def post_objections(state: State, stand: Stand) -> Iterator[Objection]:
    """Why a team may not be where it is, among those on its own level."""
    _, section, level = state.post(stand)
    if section and not may_occupy(stand.team.arm, section, level):
        yield _unwelcome(stand, section, level)
        return
    if section and not _confines(state, stand, section, level).covers(state.base(stand)):
        yield Objection(
            "Room", f"{stand.name} has no room there on the {level} of the {section.name}.", state.base(stand)
        )
    yield from standing_objections(state, stand, state.on_level(level))


def _vacant(state: State, stand: Stand, level: Level, bases: np.ndarray) -> np.ndarray:
    others = shapely.STRtree([state.base(each) for each in state.on_level(level) if each.name != stand.name])
    return ~np.isin(np.arange(len(bases)), others.query(bases, "intersects")[0])


def _placed(stand: Stand, place: np.ndarray) -> Stand:
    x, y, facing = place.tolist()
    return changed(stand, fate=Fate.ON_TABLE, at=(x, y), facing=facing)


def free_place(
    state: State, stand: Stand, section: Section, level: Level, near: Point | None = None, over: Geometry | None = None
) -> Stand | None:
    """The team in the best free place in a wall or tower, facing out: at its own kind of port, and `near` a point.

    With `over`, the place must overlap that shape.
    """
    width, depth = state.size(stand.team)
    ranks = [section.places(width, depth, rank) for rank in (0, 1)]
    places, bases = (np.concatenate(each) for each in zip(*ranks, strict=True))
    free = shapely.covers(_confines(state, stand, section, level), bases) & _vacant(state, stand, level, bases)
    free &= shapely.contains_xy(core(section.on(level)), *places[:, :2].T)
    if over is not None:
        free &= shapely.intersects(over, bases)
    if not free.any():
        return None
    cost = np.hypot(*(places[:, :2] - near).T) if near else np.arange(len(places)) * TOLERANCE
    cost[len(ranks[0][0]) :] += depth  # the second rank
    if level is Level.GROUND:
        ports = shapely.multipolygons([port.shape for port in section.ports if port.kind is own_port(state, stand)])
        cost = cost + width * ~shapely.dwithin(ports, bases, state.touch / 2)
    return _placed(stand, places[np.where(free, cost, np.inf).round(9).argmin()])


def footholds(
    state: State,
    stand: Stand,
    faces: tuple[Face, ...],
    near: Point,
    level: Level = Level.GROUND,
    within: float = np.inf,
) -> Iterator[Stand]:
    """The team in each free place against the outside of some faces, nearest to a point first."""
    places = places_along(faces, *state.size(stand.team), -1)
    others = [each for each in state.on_level(level) if dist(each.at, near) < within + state.widest_base]
    for each in (each for each in others if each.name != stand.name):  # too near to be clear, at any facing
        least = (min(state.size(stand.team)) + min(state.size(each.team))) / 2 - 10 * TOLERANCE
        places = places[np.hypot(*(places[:, :2] - each.at).T) >= least]
    away = np.hypot(*(places[:, :2] - near).T)
    for place in places[away.round(9).argsort(kind="stable")][: np.count_nonzero(away <= within)]:
        there = _placed(stand, place)
        if not (
            bases_under(state, there, others)
            or barriers_under(state, there)
            or any(state.table.overhangs("", state.base(there)))
        ):
            yield there


def _lifted(state: State, teams: Sequence[Stand]) -> State:
    """The battle with some teams in the player's hand, so that their old places are free."""
    names = {stand.name for stand in teams}
    return replace(state, stands=tuple(replace(s, fate=Fate.WAITING) if s.name in names else s for s in state.stands))


def manning(state: State, teams: Sequence[Stand], section: Section, level: Level, near: Point | None) -> list[Stand]:
    """Some teams in one wall or tower. A group is packed from one end, which wastes no room."""
    state, placed = _lifted(state, teams), list[Stand]()
    for stand in teams:
        if not may_occupy(stand.team.arm, section, level):
            unwelcome = _unwelcome(stand, section, level)
            raise impossible(unwelcome.rule, unwelcome.message, unwelcome.where)
        if not (there := free_place(state, stand, section, level, near if len(teams) == 1 else None)):
            room = f"room for {len(placed)} of these {counted(len(teams), 'team')}" if placed else "no room left"
            mend = "Move them singly" if placed else "Try the other level, or another wall"
            raise impossible("Room", f"The {section.name} has {room} on its {level}. {mend}.", section.on(level))
        state = state.posting([there], level)
        placed.append(there)
    return placed


def settled(state: State, teams: Sequence[Stand], level: Level) -> list[Stand]:
    """Teams as they were dropped, but with any that came down in a wall or tower squared up in it."""
    state, placed = _lifted(state, teams), []
    for stand in teams:
        if (section := state.section_at(stand.at, level)) and may_occupy(stand.team.arm, section, level):
            stand = free_place(state, stand, section, level, stand.at) or stand
        state = state.posting([stand], level)
        placed.append(stand)
    return placed


def room(state: State, team: Team, section: Section, level: Level) -> int:
    """How many more teams of a sort a wall or tower has room for."""
    count = 0
    while may_occupy(team.arm, section, level) and (
        there := free_place(state, Stand(f"\n{count}", "", state.side, team), section, level)
    ):
        state, count = state.posting([there], level), count + 1
    return count


def garrisoned(state: State, teams: Sequence[Stand], focus: Point) -> State:
    """Infantry take the walls' battlements three at a time, and each platoon of guns a tower, nearest a point first.

    A wall or tower that only looks off the table is manned last.
    """
    threat, field = shapely.Point(focus), state.table.shape.buffer(-state.plan.thickness)
    blind = {each for each in state.plan.sections if not any(field.contains(f.line.centroid) for f in each.faces)}
    for stand in teams:
        infantry = stand.team.arm is Arm.INFANTRY
        rivals = (each for each in state.on_table() if infantry or each.platoon != stand.platoon)
        crowds = Counter(state.post(each).section for each in rivals)
        order = {
            each: (
                each in blind,
                each.is_tower == infantry,
                crowds[each] // (3 if infantry else 1),
                round(threat.distance(each.masonry), 6),
            )
            for each in state.plan.sections
        }
        levels = [Level.BATTLEMENTS, Level.GROUND] if infantry else [Level.GROUND]
        for level, section in product(levels, sorted(order, key=order.__getitem__)):
            if may_occupy(stand.team.arm, section, level) and (
                there := free_place(state, stand, section, level, focus)
            ):
                state = state.posting([there], level)
                break
    return state


def post_in_words(state: State, stand: Stand) -> str:
    """Where in the fort a team is, and at which port."""
    post, ports = state.post(stand), firing_ports(state, stand)
    if post.section is None or post.level is Level.BATTLEMENTS:
        return str(post)
    return f"{post}, at {f'a {ports[0].kind}' if ports else 'no port of its own'}"


def garrison_of(state: State) -> list[Stand]:
    """The teams inside, of the side that holds the fort."""
    return [stand for stand in state.on_table(state.holder) if state.inside(stand)]
