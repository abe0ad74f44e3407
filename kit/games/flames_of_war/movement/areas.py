"""The areas that teams are set down in: a side's own, table quarters, reserves' entries, and round a piece."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from typing import NamedTuple

import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Placement, Stand
from kit.games.flames_of_war.rules.house_rules import Entry, HouseRules, Quarter, inch
from kit.games.flames_of_war.terrain.fort import FORT
from kit.play.checked import Point
from kit.play.objections import Objection
from kit.table.geometry.shapes import centre_of, heading
from kit.table.table import DEPLOYMENT_AREA, Edge, Piece, Side, Table
from kit.table.units import TOLERANCE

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

    def objections(self, state: State, stand: Stand) -> Iterator[Objection]:
        base = state.base(stand)
        corners = shapely.points(shapely.get_coordinates(base))
        out = shapely.distance(corners, self.shape).max() if self.wholly else base.distance(self.shape)
        if out > TOLERANCE:
            yield Objection("Deployment", f"{stand.name} is {state.show(out, 0)} outside {self.name}.", base)


def deployment_areas(table: Table, side: Side | None = None) -> list[Piece]:
    return [piece for piece in table if piece.kind == DEPLOYMENT_AREA and side in (None, piece.side)]


def area_of(state: State, placement: Placement) -> Area:
    match placement:
        case Quarter():
            return _quarter(state.table, placement, state.escape_edge)
        case Entry():
            return _entry(state.table, placement, state.rules)
        case Side():
            return _own_area(state, placement)
    piece = state.table[placement.piece]
    if piece.kind == FORT:
        return Area("the fort", state.plan.square, piece.centre, 0)
    reach = FROM_A_BUILDING * state.inch
    doorsteps = shapely.union_all(piece.shapes_of("building")).buffer(reach)
    return Area(f"the {state.show(reach)} round the buildings", doorsteps, piece.centre, 90, wholly=False)


def _own_area(state: State, side: Side) -> Area:
    """The attacker's area, which is all outside the fort if none is drawn; or the fort and the defender's areas."""
    table, plan = state.table, state.plan
    drawn = [piece.shape for piece in deployment_areas(table, side)]
    if side is Side.DEFENDER:
        name = "the fort and the defender's area" if drawn else "the fort"
        return Area(name, shapely.union_all([plan.square, *drawn]), plan.centre, plan.threshold.outwards)
    shape = shapely.union_all(drawn or [table.shape]).difference(plan.square)
    near = shape if drawn else max(map(table.edge, Edge), key=plan.square.distance)
    focus = (0, 0) if near.is_empty else shapely.shortest_line(near, plan.square.centroid).coords[0]
    return Area("the attacker's area", shape, focus, round(heading(focus, plan.centre)))


def _corner(table: Table, quarter: Quarter) -> Point:
    edges = CORNERS[quarter]
    return table.width if Edge.EAST in edges else 0, table.depth if Edge.NORTH in edges else 0


@lru_cache(maxsize=64)
def _quarter(table: Table, quarter: Quarter, escape_edge: Edge | None) -> Area:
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
def _entry(table: Table, entry: Entry, rules: HouseRules) -> Area:
    depth = rules.entry_depth * inch(table.unit)
    if entry in (Entry.FAR_EDGE, Entry.NEAR_EDGE):
        near, far = (Edge.SOUTH, Edge.NORTH) if table.width >= table.depth else (Edge.WEST, Edge.EAST)
        edge = far if entry is Entry.FAR_EDGE else near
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
