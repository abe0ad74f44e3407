"""What one team sees of another, and in what cover: in the open, through a fort's ports or over its walls."""

from collections.abc import Iterable
from functools import lru_cache
from math import hypot
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.rules.ratings import ON_FOOT, Arm
from kit.games.flames_of_war.terrain.fort import Level, Port, PortKind
from kit.games.flames_of_war.terrain.ground import Scenery
from kit.games.flames_of_war.terrain.sight import CLEAR, SightLine, Viewpoint, sheltered
from kit.play.checked import Point
from kit.table.geometry.shadows import shadows
from kit.table.geometry.shapes import carried, heading
from kit.table.units import TOLERANCE


class Shelter(NamedTuple):
    concealed: bool
    bulletproof: bool


def shelter(state: State, stand: Stand) -> Shelter:
    """What a team gets from its foxhole, the night, and the ground under its centre, wherever the enemy is."""
    concealed, bulletproof = state.ground.shelter(stand.at, stand.team.arm, not stand.moved)
    return Shelter(concealed or stand.dug_in or state.night, bulletproof or stand.dug_in)


def lying_low(state: State, stand: Stand) -> bool:
    """Whether a team spent all of its latest turn in the walls and towers without shooting."""
    return state.post(stand).section is not None and not (stand.progress.fired or stand.name in state.stirred)


def cover(state: State, stand: Stand, from_inside: bool) -> Shelter:
    """A team's shelter from fire that comes from inside the fort, or from outside, as bombardments and aircraft do."""
    concealed, bulletproof = shelter(state, stand)
    walled = state.post(stand).section is not None and not from_inside
    hidden = lying_low(state, stand) and state.rules.lying_low_inside
    return Shelter(concealed or walled or hidden, bulletproof or walled)


def gone_to_ground(state: State, stand: Stand) -> bool:
    """Whether a team kept still and silent in its latest turn; recce may have moved, short of the Double.

    In a wall or tower that never hides it.
    """
    moved = stand.progress.doubled if stand.team.recce else stand.moved
    return not (moved or stand.progress.fired or stand.name in state.stirred or state.post(stand).section)


class Eye(NamedTuple):
    """A place that a team looks from: through a port, over the walls, or else level with them."""

    at: Point
    port: Port | None = None
    aloft: bool = False


def own_port(state: State, stand: Stand) -> PortKind:
    """The kind of port that a team shoots through."""
    rifles = ON_FOOT if state.rules.man_packed_at_rifle_ports else {Arm.INFANTRY}
    return PortKind.RIFLE if stand.team.arm in rifles else PortKind.GUN


def ports_at(state: State, stand: Stand) -> list[Port]:
    """The ports, of either kind, that a team at ground level is adjacent to."""
    _, section, level = state.post(stand)
    if section is None or level is not Level.GROUND:
        return []
    return [port for port in section.ports if port.shape.distance(state.base(stand)) <= state.touch + TOLERANCE]


def firing_ports(state: State, stand: Stand) -> list[Port]:
    return [port for port in ports_at(state, stand) if port.kind is own_port(state, stand)]


def eyes(state: State, stand: Stand, to_shoot: bool = False) -> list[Eye]:
    """Where a team looks out from. It sees through any port that it is at, but shoots only through its own kind."""
    _, section, level = state.post(stand)
    if section is None or level is Level.BATTLEMENTS:
        return [Eye(stand.at, aloft=section is not None)]
    return [Eye(port.mouth, port) for port in (firing_ports if to_shoot else ports_at)(state, stand)]


def look(state: State, eye: Eye, point: Point, arms: tuple[Arm, Arm], inwards: bool = False) -> SightLine:
    """The line from an eye to a point, or `inwards` from the point to the eye. `arms` are the viewer's and target's."""
    start, end = (point, eye.at) if inwards else (eye.at, point)
    line, name = shapely.LineString([start, end]), state.plan.piece.name
    if eye.port:
        aside = abs((heading(eye.at, point) - eye.port.outwards + 180) % 360 - 180)
        if aside > state.rules.port_arc / 2 + TOLERANCE:
            return SightLine(False, blocked_at=eye.at, by=f"the side of the {eye.port.kind}")
    elif not eye.aloft and line.intersects(walls := state.plan.solid(state.door)):
        return SightLine(False, blocked_at=shapely.shortest_line(line & walls, shapely.Point(start)).coords[0], by=name)
    return _line(state.scenery.without_fort, start, end, arms)


@lru_cache(maxsize=512)
def _line(scenery: Scenery, eye: Point, point: Point, arms: tuple[Arm, Arm]) -> SightLine:
    """Kept, as a shot is weighed, then checked, and then fired."""
    return Viewpoint(scenery, eye, *arms).at(point)


def team_line(state: State, viewer: Stand, target: Stand, to_shoot: bool = False) -> SightLine:
    """Whether one team sees another, or with `to_shoot` has a line of fire; and in what shelter."""
    arms = viewer.team.arm, target.team.arm
    if state.fort is None:
        line = _line(state.scenery, viewer.at, target.at, arms)
        return sheltered(line, *shelter(state, target)) if line.seen else line
    line, from_inside, inwards = CLEAR, state.inside(viewer), state.inside(target)
    if not (from_inside and inwards):
        near, far = (target, viewer) if inwards else (viewer, target)
        lines = [look(state, eye, far.at, arms, inwards) for eye in eyes(state, near, to_shoot and not inwards)]
        walled = SightLine(False, blocked_at=near.at, by=f"the {state.post(near).section}, for want of a port")
        line = max(lines, key=lambda each: (each.seen, not each.concealed), default=walled)
    return sheltered(line, *cover(state, target, from_inside)) if line.seen else line


def may_bombard(state: State, stand: Stand) -> bool:
    """Whether the fort lets a team fire a bombardment from where it is. It can't through a port."""
    _, section, level = state.post(stand)
    return section is None or level is Level.BATTLEMENTS


def seen_outside(state: State, vantage: Iterable[Eye], arm: Arm = Arm.INFANTRY) -> Geometry:
    """The ground outside the fort on which some eyes see infantry."""
    far, regions = hypot(state.table.width, state.table.depth), [shapely.Polygon()]
    for eye in vantage:
        region = _seen(state.scenery.without_fort, eye.at, arm)
        if eye.port:
            rays = eye.port.outwards + np.linspace(-0.5, 0.5, 5) * state.rules.port_arc
            region &= shapely.Polygon([eye.at, *(carried((2 * far, 0), eye.at, ray) for ray in rays)])
        elif not eye.aloft:
            region -= shapely.union_all(shadows(eye.at, list(state.plan.solid(state.door).geoms), far))
        regions.append(region)
    return shapely.union_all(regions).difference(state.plan.square)


@lru_cache(maxsize=256)
def _seen(scenery: Scenery, eye: Point, arm: Arm) -> Geometry:
    return Viewpoint(scenery, eye, arm).seen()
