"""The areas that teams are set down in: table quarters, reserves' entries, and a village's doorsteps."""

from functools import lru_cache, reduce

import shapely
from shapely import Geometry

from kit.games.flames_of_war.chart.house_rules import Entry, HouseRules, Quarter
from kit.games.flames_of_war.chart.state import State
from kit.games.flames_of_war.formations import Area
from kit.games.flames_of_war.fortress import FORT
from kit.games.flames_of_war.measures import inch
from kit.table.geometry import centre_of, heading
from kit.table.table import Edge, Table

FROM_A_BUILDING = 2
VILLAGE, COURTYARD = "village: ", "courtyard: "

_QUARTERS, _ENTRIES = frozenset(Quarter), frozenset(Entry)


def short_edges(table: Table) -> list[Edge]:
    """The edges that the attacker may choose from: on a square table, all four."""
    return [Edge.WEST, Edge.EAST] * (table.width >= table.depth) + [Edge.SOUTH, Edge.NORTH] * (
        table.width <= table.depth
    )


def area_named(state: State, name: str) -> Area:
    if name in _QUARTERS:
        return _quarter(state.table, Quarter(name), state.escape_edge)
    if name in _ENTRIES:
        return _entry(state.table, Entry(name), state.rules)
    if name.startswith(COURTYARD):
        fort = state.table[name.removeprefix(COURTYARD)]
        return Area(f"the courtyard of {fort.name}", shapely.union_all(fort.shapes_of("floor")), fort.centre, 0)
    village = state.table[name.removeprefix(VILLAGE)]
    reach = FROM_A_BUILDING * state.inch
    doorsteps = shapely.union_all(village.shapes_of("building")).buffer(reach)
    return Area(f"the {state.show(reach)} round the buildings", doorsteps, village.centre, 90, wholly=False)


def _corner(table: Table, name: str) -> tuple[float, float]:
    return table.width * ("east" in name), table.depth * ("north" in name)


@lru_cache(maxsize=64)
def _quarter(table: Table, quarter: Quarter, escape_edge: Edge | None) -> Area:
    if quarter is Quarter.ANY:
        home = next(each for each in Quarter if escape_edge and escape_edge in each)
        return _quarter(table, home, escape_edge)._replace(name="the table", shape=_outside_forts(table, table.shape))
    shape = shapely.MultiPoint([_corner(table, quarter), centre_of(table.shape)]).envelope
    return Area(f"the {quarter}", _outside_forts(table, shape), centre_of(shape), 180 if "east" in quarter else 0)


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
    else:
        (x, y), reach = _corner(table, entry), rules.corner_reach * inch(table.unit)
        name, corner = f"the {entry}", shapely.box(x - reach, y - reach, x + reach, y + reach)
        gate = table.shape.exterior.intersection(corner)
        focus = (abs(x - reach / 2), y)
    strip = shapely.line_merge(gate).buffer(depth, cap_style="flat", join_style="mitre").intersection(table.shape)
    inward = 90 * round(heading(focus, centre_of(table.shape)) / 90) if "edge" in name else 270 if focus[1] else 90
    return Area(name, strip, focus, inward % 360)
