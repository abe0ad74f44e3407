"""The areas that teams are set down in: a side's own, table quarters, reserves' entries, and round a piece."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from math import ceil, dist, sqrt
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle.mission import Mission
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Hiding, Placement, Stand
from kit.games.flames_of_war.rules.house_rules import Entry, HouseRules, Quarter, inch
from kit.games.flames_of_war.rules.ratings import Sheltered
from kit.games.flames_of_war.terrain.fort import FORT
from kit.play.checked import Point
from kit.play.names import fold
from kit.play.objections import Objection
from kit.table.geometry.shapes import centre_of, heading, nearest_point
from kit.table.table import DEPLOYMENT_AREA, Edge, Piece, Side, Table
from kit.table.units import TOLERANCE, Unit

FROM_A_BUILDING = 2
CORNERS = {
    Quarter.NORTH_WEST: (Edge.NORTH, Edge.WEST),
    Quarter.NORTH_EAST: (Edge.NORTH, Edge.EAST),
    Quarter.SOUTH_EAST: (Edge.SOUTH, Edge.EAST),
    Quarter.SOUTH_WEST: (Edge.SOUTH, Edge.WEST),
}


class Area(NamedTuple):
    """Where teams may be set down, and where they gather and face until a player moves them."""

    name: str
    shape: Geometry
    focus: Point
    facing: float
    wholly: bool = True  # or else touching it is enough

    def __hash__(self) -> int:
        """A shape is slow to hash."""
        return hash((self.name, self.focus))

    def objections(self, state: State, stand: Stand) -> Iterator[Objection]:
        if self.shape.covers(base := state.base(stand)):
            return
        corners = shapely.points(shapely.get_coordinates(base))
        out = shapely.distance(corners, self.shape).max() if self.wholly else base.distance(self.shape)
        if out > TOLERANCE:
            yield Objection("Deployment", f"{stand.name} is {state.show(out, 0)} outside {self.name}.", base)


def deployment_areas(table: Table, side: Side | None = None) -> list[Piece]:
    return [piece for piece in table if piece.kind == DEPLOYMENT_AREA and side in (None, piece.side)]


def area_of(state: State, placement: Placement) -> Area:
    match placement:
        case Quarter():
            return _quarter(state.table, placement, state.way_out(Side.ATTACKER) or Edge.WEST)
        case Entry() | Edge():
            return _entry(state.table, placement, state.rules)
        case Hiding():
            return _ambush(state)
        case Side():
            return _own_area(state, placement)
    piece = state.table[placement.piece]
    if piece.kind == FORT:
        return Area("the fort", state.plan.square, piece.centre, 0)
    return _doorsteps(piece, state.table.unit)


@lru_cache(maxsize=64)
def _doorsteps(village: Piece, unit: Unit) -> Area:
    reach = FROM_A_BUILDING * inch(unit)
    shape = shapely.union_all(village.shapes_of("building")).buffer(reach)
    return Area(f"the {unit.show(reach)} round the buildings", shape, village.centre, 90, wholly=False)


def own_ground(mission: Mission, table: Table, side: Side) -> Geometry | None:
    """The deployment area that a mission gives a side, or else those that are drawn for it, if any are."""
    if region := mission.orders(side).deploy:
        return region.on(table)
    drawn = [piece.shape for piece in deployment_areas(table, side)]
    return shapely.union_all(drawn) if drawn else None


def idle_areas(mission: Mission, table: Table) -> list[Piece]:
    """The deployment areas on a table that a mission has no use for."""
    regions = [*(mission.orders(side).deploy for side in Side), *(marker.area for marker in mission.markers)]
    named = {fold(region.drawn) for region in regions if region and region.drawn}
    given = [side for side in Side if mission.orders(side).deploy or mission.orders(side).all_in_reserve]
    return [piece for piece in deployment_areas(table) if piece.side in given and fold(piece.name) not in named]


def _own_area(state: State, side: Side) -> Area:
    """A fort is the defender's too. An attacker who is given no area may go anywhere outside it."""
    table, own, name = state.table, own_ground(state.mission, state.table, side), f"the {side}'s area"
    if not (state.fort and state.mission.fort):
        shape, theirs = own or table.shape, own_ground(state.mission, table, side.enemy) or table.shape
        focus = nearest_point(shape, centre_of(shape))
        if state.fort:
            shape = shape | state.plan.square if side is Side.DEFENDER else shape - state.plan.square
        return Area(name, shape, focus, 90 * round(heading(focus, centre_of(theirs)) / 90) % 360)
    plan = state.plan
    if side is Side.DEFENDER:
        shape = shapely.union_all([plan.square, own])
        return Area(f"the fort and {name}" if own else "the fort", shape, plan.centre, plan.threshold.outwards)
    shape = (own or table.shape).difference(plan.square)
    near = shape if own else max(map(table.edge, Edge), key=plan.square.distance)
    focus = (0, 0) if near.is_empty else shapely.shortest_line(near, plan.square.centroid).coords[0]
    return Area(name, shape, focus, round(heading(focus, plan.centre)))


def _ambush(state: State) -> Area:
    """The side's own area, but well away from the enemy, or less far in terrain that conceals."""
    area, rules = _own_area(state, state.side), state.rules
    enemies = shapely.union_all([shapely.Polygon(), *map(state.base, state.on_table(state.side.enemy))])
    hidden = shapely.union_all([z.shape for z in state.ground.zones if z.effect.conceals is Sheltered.ALL_TEAMS])
    watched = enemies.buffer(rules.ambush_in_open * state.inch).difference(hidden)
    shape = area.shape.difference(watched.union(enemies.buffer(rules.ambush_in_cover * state.inch)))
    focus = area.focus if shape.is_empty or enemies.is_empty else shapely.shortest_line(shape, enemies).coords[0]
    return area._replace(name="the ground that is open to an ambush", shape=shape, focus=focus)


def quarter_at(state: State, point: Point) -> Area:
    return min((area_of(state, each) for each in CORNERS), key=lambda area: dist(area.focus, point))


def _corner(table: Table, quarter: Quarter) -> Point:
    edges = CORNERS[quarter]
    return table.width if Edge.EAST in edges else 0, table.depth if Edge.NORTH in edges else 0


@lru_cache(maxsize=64)
def _quarter(table: Table, quarter: Quarter, escape_edge: Edge) -> Area:
    if quarter is Quarter.ANY:
        home = next(each for each, edges in CORNERS.items() if escape_edge in edges)
        return _quarter(table, home, escape_edge)._replace(name="the table", shape=_outside_forts(table, table.shape))
    shape = shapely.MultiPoint([_corner(table, quarter), centre_of(table.shape)]).envelope
    return Area(
        f"the {quarter}", _outside_forts(table, shape), centre_of(shape), 180 if Edge.EAST in CORNERS[quarter] else 0
    )


def _outside_forts(table: Table, shape: Geometry) -> Geometry:
    return reduce(shapely.difference, (piece.shape for piece in table if piece.kind == FORT), shape)


@lru_cache(maxsize=64)
def _entry(table: Table, entry: Entry | Edge, rules: HouseRules) -> Area:
    depth = rules.entry_depth * inch(table.unit)
    if isinstance(entry, Edge) or entry in (Entry.FAR_EDGE, Entry.NEAR_EDGE):
        near, far = (Edge.SOUTH, Edge.NORTH) if table.width >= table.depth else (Edge.WEST, Edge.EAST)
        edge = entry if isinstance(entry, Edge) else far if entry is Entry.FAR_EDGE else near
        name, gate = f"the {edge} edge", table.edge(edge)
        focus = centre_of(gate)
        inward = 90 * round(heading(focus, centre_of(table.shape)) / 90)
    else:
        (x, y), reach = _corner(table, Quarter[entry.name]), rules.corner_reach * inch(table.unit)
        name, corner = f"the {entry}", shapely.box(x - reach, y - reach, x + reach, y + reach)
        gate = table.shape.exterior.intersection(corner)
        focus, inward = (abs(x - reach / 2), y), 270 if y else 90
    strip = shapely.line_merge(gate).buffer(depth, cap_style="flat", join_style="mitre").intersection(table.shape)
    return Area(name, strip, focus, inward % 360)


def spread_over(area: Geometry, free: Geometry, count: int, apart: float) -> list[Point]:
    """So many points in even rows over an area, each moved onto the nearest free ground; fewer if there is none."""
    if count <= 0 or area.is_empty:
        return []
    west, south, east, north = area.bounds
    across = min(max(round(sqrt(count * (east - west) / (north - south))), 1), count)
    rows, spots = np.array_split(np.arange(count), ceil(count / across)), []
    for up, row in enumerate(rows):
        for along in range(len(row)):
            x, y = west + (east - west) * (along + 0.5) / len(row), south + (north - south) * (up + 0.5) / len(rows)
            if not free.is_empty:
                spots.append(nearest_point(free, (x, y)))
                free = free.difference(shapely.Point(spots[-1]).buffer(apart))
    return spots
