"""Who may stand where in the fort, whether there is room, and who is at a port."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product

import numpy as np
import shapely
from shapely import Geometry

from kit.games.flames_of_war import standing
from kit.games.flames_of_war.forces import Team
from kit.games.flames_of_war.ratings import ON_FOOT, Arm
from kit.games.flames_of_war.troops import Fate, Stand, base_shape
from kit.games.flames_of_war.walls.going import GARRISON_ARMS
from kit.games.flames_of_war.walls.plan import Face, Level, Port, PortKind, Section
from kit.games.flames_of_war.walls.state import W, Walled
from kit.play.checked import Point
from kit.play.names import counted, listed
from kit.play.objections import Objection, impossible
from kit.table.clearance import core
from kit.table.geometry import carried
from kit.table.units import TOLERANCE

STEPS = 24  # places tried along a face, to a base's width

# By level, for a wall and for a tower.
OCCUPANTS = {
    Level.BATTLEMENTS: (frozenset({Arm.INFANTRY}), ON_FOOT),
    Level.GROUND: (GARRISON_ARMS, GARRISON_ARMS),
}


def may_occupy(arm: Arm, section: Section, level: Level) -> bool:
    return arm in OCCUPANTS[level][section.is_tower]


def own_port(state: Walled, stand: Stand) -> PortKind:
    """The kind of port that a team shoots through."""
    rifles = ON_FOOT if state.rules.man_packed_at_rifle_ports else {Arm.INFANTRY}
    return PortKind.RIFLE if stand.team.arm in rifles else PortKind.GUN


def ports_at(state: Walled, stand: Stand) -> list[Port]:
    """The ports, of either kind, that a team at ground level is adjacent to."""
    _, section, level = state.post(stand)
    if section is None or level is not Level.GROUND:
        return []
    return [port for port in section.ports if port.shape.distance(state.base(stand)) <= state.touch + TOLERANCE]


def firing_ports(state: Walled, stand: Stand) -> list[Port]:
    return [port for port in ports_at(state, stand) if port.kind is own_port(state, stand)]


def _unwelcome(stand: Stand, section: Section, level: Level) -> Objection:
    allowed = listed(arm for arm in Arm if may_occupy(arm, section, level))
    message = f"Only {allowed} may occupy the {level} of the {section.name}, and {stand.name} is not among them."
    return Objection(level.capitalize(), message, section.on(level))


def _confines(state: Walled, stand: Stand, section: Section, level: Level) -> Geometry:
    """Where the base of a team in a wall or tower must lie. One that is deeper than a wall may stick out behind."""
    trails = level is Level.GROUND and state.size(stand.team)[1] > state.plan.thickness
    return _joined(section.on(level), *[state.plan.floor] * trails)


@lru_cache(maxsize=64)
def _joined(*shapes: Geometry) -> Geometry:
    whole = shapely.union_all(shapely.buffer(shapes, 2 * TOLERANCE, join_style="mitre"))
    shapely.prepare(whole)
    return whole


def post_objections(state: Walled, stand: Stand) -> Iterator[Objection]:
    """Why a team may not be where it is, among those on its own level."""
    _, section, level = state.post(stand)
    if section and not may_occupy(stand.team.arm, section, level):
        yield _unwelcome(stand, section, level)
        return
    if section and not _confines(state, stand, section, level).covers(state.base(stand)):
        yield Objection(
            "Room", f"{stand.name} has no room there on the {level} of the {section.name}.", state.base(stand)
        )
    yield from standing.standing_objections(state.met_by(stand), stand, state.on_level(level))


@lru_cache(maxsize=256)
def _places(faces: tuple[Face, ...], width: float, depth: float, rank: int) -> tuple[np.ndarray, np.ndarray]:
    """Rows of x, y and facing, and their bases, along some faces: rank 0 is just inside, 1 behind that, -1 outside."""
    rows = []
    for line, outwards in faces:
        ends = (0, line.length) if rank < 0 else (width / 2, line.length - width / 2)
        stations = np.arange(ends[0], ends[1] + TOLERANCE, width / STEPS)
        # From both ends, so that a base can go right into either corner.
        for point in shapely.get_coordinates(line.interpolate(np.r_[stations, line.length - stations])).tolist():
            rows.append((*carried((-(rank + 0.5) * depth, 0), point, outwards), (outwards + 180 * (rank < 0)) % 360))
    bases = [base_shape((x, y), facing, (width - 2 * TOLERANCE, depth - 2 * TOLERANCE)) for x, y, facing in rows]
    return np.reshape(rows, (-1, 3)), np.array(bases, dtype=object)


def _vacant(state: Walled, stand: Stand, level: Level, bases: np.ndarray) -> np.ndarray:
    others = shapely.STRtree([state.base(each) for each in state.on_level(level) if each.name != stand.name])
    return ~np.isin(np.arange(len(bases)), others.query(bases, "intersects")[0])


def _placed(stand: Stand, place: np.ndarray) -> Stand:
    x, y, facing = place.tolist()
    return replace(stand, fate=Fate.ON_TABLE, at=(x, y), facing=facing)


def berth(
    state: Walled, stand: Stand, section: Section, level: Level, near: Point | None = None, over: Geometry | None = None
) -> Stand | None:
    """The team in the best free place in a wall or tower, facing out: at its own kind of port, and `near` a point.

    With `over`, the place must overlap that shape.
    """
    width, depth = state.size(stand.team)
    ranks = [_places(section.faces, width, depth, rank) for rank in (0, 1)]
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
    state: Walled, stand: Stand, faces: tuple[Face, ...], near: Point, level: Level = Level.GROUND
) -> Iterator[Stand]:
    """The team in each free place against the outside of some faces, nearest to a point first."""
    places, bases = _places(faces, *state.size(stand.team), -1)
    places = places[_vacant(state, stand, level, bases)]
    battle = state.met_by(stand)
    for place in places[np.hypot(*(places[:, :2] - near).T).round(9).argsort(kind="stable")]:
        there = _placed(stand, place)
        if not (standing.barriers_under(battle, there) or any(state.table.overhangs("", state.base(there)))):
            yield there


def _lifted(state: Walled, teams: Sequence[Stand]) -> Walled:
    """The battle with some teams in the player's hand, so that their old places are free."""
    names = {stand.name for stand in teams}
    return replace(state, stands=tuple(replace(s, fate=Fate.WAITING) if s.name in names else s for s in state.stands))


def manning(state: Walled, teams: Sequence[Stand], section: Section, level: Level, near: Point | None) -> list[Stand]:
    """Some teams in one wall or tower. A group is packed from one end, which wastes no room."""
    state, placed = _lifted(state, teams), list[Stand]()
    for stand in teams:
        if not may_occupy(stand.team.arm, section, level):
            unwelcome = _unwelcome(stand, section, level)
            raise impossible(unwelcome.rule, unwelcome.message, unwelcome.where)
        if not (there := berth(state, stand, section, level, near if len(teams) == 1 else None)):
            room = f"room for {len(placed)} of these {counted(len(teams), 'team')}" if placed else "no room left"
            mend = "Move them singly" if placed else "Try the other level, or another wall"
            raise impossible("Room", f"The {section.name} has {room} on its {level}. {mend}.", section.on(level))
        state = state.posting([there], level)
        placed.append(there)
    return placed


def settled(state: Walled, teams: Sequence[Stand], level: Level) -> list[Stand]:
    """Teams as they were dropped, but with any that came down in a wall or tower squared up in it."""
    state, placed = _lifted(state, teams), []
    for stand in teams:
        if (section := state.section_at(stand.at, level)) and may_occupy(stand.team.arm, section, level):
            stand = berth(state, stand, section, level, stand.at) or stand
        state = state.posting([stand], level)
        placed.append(stand)
    return placed


def room(state: Walled, team: Team, section: Section, level: Level) -> int:
    """How many more teams of a sort a wall or tower has room for."""
    count = 0
    while may_occupy(team.arm, section, level) and (
        there := berth(state, Stand(f"\n{count}", "", state.side, team), section, level)
    ):
        state, count = state.posting([there], level), count + 1
    return count


def garrisoned(state: W, teams: Sequence[Stand], focus: Point) -> W:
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
        for level, section in product(
            [Level.BATTLEMENTS] * infantry + [Level.GROUND], sorted(order, key=order.__getitem__)
        ):
            if may_occupy(stand.team.arm, section, level) and (there := berth(state, stand, section, level, focus)):
                state = state.posting([there], level)
                break
    return state


def post_in_words(state: Walled, stand: Stand) -> str:
    """Where in the fort a team is, and at which port."""
    post, ports = state.post(stand), firing_ports(state, stand)
    if post.section is None or post.level is Level.BATTLEMENTS:
        return str(post)
    return f"{post}, at {f'a {ports[0].kind}' if ports else 'no port of its own'}"
