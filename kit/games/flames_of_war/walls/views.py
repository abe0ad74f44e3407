"""Seeing and being seen through the fort, and the cover that it gives."""

from collections.abc import Iterable
from functools import lru_cache
from math import hypot
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle import Battle
from kit.games.flames_of_war.ratings import Arm
from kit.games.flames_of_war.seeing import Look, SightLine, team_line
from kit.games.flames_of_war.shelter import Shelter, shelter
from kit.games.flames_of_war.troops import Stand
from kit.games.flames_of_war.walls.garrison import firing_ports, ports_at
from kit.games.flames_of_war.walls.going import Door
from kit.games.flames_of_war.walls.plan import Level, Port
from kit.games.flames_of_war.walls.state import Walled
from kit.play.checked import Point
from kit.table.geometry import carried, heading
from kit.table.shadows import shadows
from kit.table.table import Table
from kit.table.units import TOLERANCE


class Eye(NamedTuple):
    """A place that a team looks from: through a port, over the walls, or else level with them."""

    at: Point
    port: Port | None = None
    aloft: bool = False


def eyes(state: Walled, stand: Stand, to_shoot: bool = False) -> list[Eye]:
    """Where a team looks out from. It sees through any port that it is at, but shoots only through its own kind."""
    _, section, level = state.post(stand)
    if section is None or level is Level.BATTLEMENTS:
        return [Eye(stand.at, aloft=section is not None)]
    return [Eye(port.mouth, port) for port in (firing_ports if to_shoot else ports_at)(state, stand)]


def solid(state: Walled) -> Geometry:
    """All of the fort that can't be seen through."""
    plan = state.plan
    return shapely.GeometryCollection([plan.masonry, *[plan.threshold.line] * (state.door is Door.SHUT)])


@lru_cache(maxsize=16)
def _without(table: Table, fort: str) -> Table:
    return table.without(fort)


def surroundings(state: Walled) -> Battle:
    """The table as it would be without the fort."""
    table = _without(state.table, state.plan.piece.name)
    return Battle(table=table, rules=state.rules, findings=state.findings, night=state.night)


def look(state: Walled, eye: Eye, point: Point, arms: tuple[Arm, Arm], inwards: bool = False) -> SightLine:
    """The line from an eye to a point, or `inwards` from the point to the eye. `arms` are the viewer's and target's."""
    start, end = (point, eye.at) if inwards else (eye.at, point)
    line, name = shapely.LineString([start, end]), state.plan.piece.name
    if eye.port:
        aside = abs((heading(eye.at, point) - eye.port.outwards + 180) % 360 - 180)
        if aside > state.rules.port_arc / 2 + TOLERANCE:
            return SightLine(False, blocked_at=eye.at, by=f"the side of the {eye.port.kind}")
    elif not eye.aloft and line.intersects(walls := solid(state)):
        return SightLine(False, blocked_at=shapely.shortest_line(line & walls, shapely.Point(start)).coords[0], by=name)
    return Look(surroundings(state), start, *arms).at(end)


def sight_line(state: Walled, viewer: Stand, target: Stand, to_shoot: bool = False) -> SightLine:
    """Whether one team sees another, or with `to_shoot` has a line of fire; and in what shelter."""
    if state.fort is None:
        return team_line(state, viewer, target)
    plan, line = state.plan, SightLine(True)
    if not (plan.holds(viewer.at) and plan.holds(target.at)):
        inwards, arms = plan.holds(target.at), (viewer.team.arm, target.team.arm)
        near, far = (target, viewer) if inwards else (viewer, target)
        lines = [look(state, eye, far.at, arms, inwards) for eye in eyes(state, near, to_shoot and not inwards)]
        walled = SightLine(False, blocked_at=near.at, by=f"the {state.post(near).section}, for want of a port")
        line = max(lines, key=lambda each: (each.seen, not each.concealed), default=walled)
    if not line.seen:
        return line
    concealed, bulletproof = cover(state, target, from_inside=plan.holds(viewer.at))
    return line._replace(concealed=line.concealed or concealed, bulletproof=line.bulletproof or bulletproof)


def lying_low(state: Walled, stand: Stand) -> bool:
    """Whether a team spent all of its latest turn in the walls and towers without shooting."""
    return state.post(stand).section is not None and not (stand.progress.fired or stand.name in state.stirred)


def cover(state: Walled, stand: Stand, from_inside: bool) -> Shelter:
    """A team's shelter from fire that comes from inside the fort, or from outside, as bombardments and aircraft do."""
    concealed, bulletproof = shelter(state, stand)
    walled = state.post(stand).section is not None and not from_inside
    hidden = lying_low(state, stand) and state.rules.lying_low_inside
    return Shelter(concealed or walled or hidden, bulletproof or walled)


def gone_to_ground(state: Walled, stand: Stand) -> bool:
    """Whether a team kept still and silent in its latest turn. In a wall or tower that never hides it."""
    return not (stand.moved or stand.progress.fired or stand.name in state.stirred or state.post(stand).section)


def may_bombard(state: Walled, stand: Stand) -> bool:
    """Whether the fort lets a team fire a bombardment from where it is. It can't through a port."""
    _, section, level = state.post(stand)
    return section is None or level is Level.BATTLEMENTS


def seen_outside(state: Walled, vantage: Iterable[Eye], arm: Arm = Arm.INFANTRY) -> Geometry:
    """The ground outside the fort on which some eyes see infantry."""
    far, regions = hypot(state.table.width, state.table.depth), [shapely.Polygon()]
    for eye in vantage:
        region = _seen(surroundings(state), eye.at, arm)
        if eye.port:
            rays = eye.port.outwards + np.linspace(-0.5, 0.5, 5) * state.rules.port_arc
            region &= shapely.Polygon([eye.at, *(carried((2 * far, 0), eye.at, ray) for ray in rays)])
        elif not eye.aloft:
            region -= shapely.union_all(shadows(eye.at, list(solid(state).geoms), far))
        regions.append(region)
    return shapely.union_all(regions).difference(state.plan.square)


@lru_cache(maxsize=256)
def _seen(battle: Battle, eye: Point, arm: Arm) -> Geometry:
    return Look(battle, eye, arm).seen()
