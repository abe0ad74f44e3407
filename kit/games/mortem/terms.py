"""The terms on which one piece may lie: its sector, what it must touch, and its gap from the others."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import cos, pi
from typing import NamedTuple

import shapely
from shapely import Geometry

from kit.games.mortem.house_rules import Sector
from kit.games.mortem.pieces import kinds_of
from kit.games.mortem.room import NOWHERE
from kit.games.mortem.scale import Scale
from kit.games.mortem.state import ON_TABLE, Purpose, State
from kit.games.mortem.terrain import WATERWAYS, Player, Terrain
from kit.play.objections import Objection
from kit.table.geometry.shapes import overlap
from kit.table.table import Edge, Piece, Table
from kit.table.units import TOLERANCE

ARCS = 8  # chords in a quarter circle
# A buffer's chords cut inside the true circle, so it is grown until they don't. GEOS may stretch one by half.
CHORDS = 1 / cos(1.5 * pi / (4 * ARCS))


class Zone(NamedTuple):
    """Ground that must hold all of a piece or, if not `whole`, its centre."""

    rule: str
    name: str
    shape: Geometry
    whole: bool = True


class Contact(NamedTuple):
    """Ground beyond an edge or a shore, which a piece must touch."""

    rule: str
    name: str
    beyond: Geometry


@dataclass(frozen=True)
class Terms:
    table: Table  # without the piece
    scale: Scale
    gaps: tuple[float, ...]  # from each piece on it
    zone: Zone | None
    contacts: tuple[Contact, ...]

    def objections(self, piece: Piece) -> Iterator[Objection]:
        name, shape, show = piece.name, piece.shape, self.scale.show
        yield from (replace(objection, firm=True) for objection in self.table.overhangs(name, shape))
        if zone := self.zone:
            points = shapely.points(shapely.get_coordinates(shape) if zone.whole else [piece.centre])
            outside = self.table.shape.difference(zone.shape)
            past = shapely.distance(points, zone.shape if zone.shape.area else self.table.shape.exterior).max()
            if overlap(shape, outside) if zone.whole else past > TOLERANCE and self.table.shape.covers(points[0]):
                message = f"{name} reaches {show(past, 0)} out of {zone.name}."
                yield Objection(zone.rule, message, shape.intersection(outside))
        for contact in self.contacts:
            if (apart := shape.distance(contact.beyond)) > TOLERANCE:
                message = f"{name} must touch {contact.name}, and is {show(apart, 0)} short."
                yield Objection(contact.rule, message, shapely.shortest_line(shape, contact.beyond))
        for other, gap in zip(self.table, self.gaps, strict=True):
            blocks = ", which blocks like any other piece" * (other.kind == Terrain.OPEN_AREA)
            if shared := overlap(shape, other.shape):
                yield Objection("Spacing", f"{name} overlaps {other.name}{blocks}.", shared)
            elif (apart := shape.distance(other.shape)) < gap - TOLERANCE:
                message = f"{name} is {show(apart, gap)} from {other.name}{blocks}; pieces need {show(gap)}."
                yield Objection("Spacing", message, shape.intersection(other.shape.buffer(gap)))

    @cached_property
    def free(self) -> Geometry:
        """The ground that the piece may cover."""
        ground = self.zone.shape if self.zone and self.zone.whole else self.table.shape
        for other, gap in zip(self.table, self.gaps, strict=True):
            ground = ground.difference(_surround(other.shape, gap))
        return ground.buffer(TOLERANCE / 4, join_style="mitre")  # so that a perfect fit leaves some room


@lru_cache(maxsize=256)
def _surround(shape: Geometry, gap: float) -> Geometry:
    return shape.buffer(gap * CHORDS, quad_segs=ARCS) if gap else shape


def sector(state: State, which: Sector, player: Player = Player.DEFENDER) -> Geometry:
    """A sector as a player sees it."""
    width = state.table.width
    flank = min(state.rules.flank_sector * state.bw, width / 2)
    west = (which is Sector.LEFT) == (player is Player.DEFENDER)
    left, right = (flank, width - flank) if which is Sector.CENTRE else (0, flank) if west else (width - flank, width)
    return shapely.box(left, 0, right, state.table.depth) if left < right else NOWHERE


def placing_terms(state: State) -> Terms:
    """The terms on which the latest piece is first put down."""
    piece, pick, rules = state.latest, state.picks[-1], state.rules
    table = state.table if state.hand else state.table.without(piece.name)
    zone, contacts, partners = None, _bonds(state), []
    if flank := pick.duty.flank:
        south = 0 if pick.duty.player is Player.DEFENDER else table.depth / 2
        half = shapely.box(0, south, table.width, south + table.depth / 2)
        ground = sector(state, Sector.LEFT if flank is Edge.WEST else Sector.RIGHT).intersection(half)
        zone = Zone("Secure flank", f"the {pick.duty.player}'s half of the {flank} flank (assumed)", ground)
        contacts += (Contact("Secure flank", f"the {flank} edge", _beyond(table, flank)),)
        partners = [other.name for other in state.picks if other.duty.flank is flank and other.fate in ON_TABLE]
    elif landing := pick.landing:
        name = f"the {pick.duty.player}'s {landing.sector} sector"
        zone = Zone("Sector", name, sector(state, landing.sector, pick.duty.player), rules.wholly_in_sector)
        if landing.on_edge and Terrain.FORT not in pick.kinds:
            shores = [sea.shape for sea in state.seas if rules.shore_is_edge]
            beyond = shapely.union_all([margin(table).difference(table.shape), *shores])
            contacts += (Contact("Edge contact", "a table edge" + " or the shore" * bool(shores), beyond),)
    gaps = tuple(0 if other.name in partners else _gap(state, other) for other in table)
    return Terms(table, state.scale, gaps, zone, contacts)


def moving_terms(state: State) -> Terms:
    """The terms on which the opponent may shift or pivot the latest piece."""
    piece, rules, zone = state.latest, state.rules, None
    table = state.table.without(piece.name)
    if barred_from_centre(piece) and not rules.moved_into_centre:
        flanks = table.shape.difference(sector(state, Sector.CENTRE))
        zone = Zone("Sector", "the flank sectors (house rule)", flanks, rules.wholly_in_sector)
    gaps = tuple(_gap(state, other) * rules.moved_keeps_spacing for other in table)
    return Terms(table, state.scale, gaps, zone, _bonds(state))


def barred_from_centre(piece: Piece) -> bool:
    return not all(kind.row.centre for kind in kinds_of(piece))


def _bonds(state: State) -> tuple[Contact, ...]:
    """What the latest piece must always touch."""
    pick = state.picks[-1]
    if Terrain.FORT in pick.kinds:
        return (Contact("Fort", "the defender's rear edge", _beyond(state.table, Edge.SOUTH)),)
    if Terrain.COASTAL_DUNES in pick.kinds and pick.duty.purpose is not Purpose.FLANK and state.seas:
        return (Contact("Coastal Dunes", "the deep-water flank", shapely.union_all([s.shape for s in state.seas])),)
    return ()


def _gap(state: State, other: Piece) -> float:
    if other.kind in WATERWAYS and state.rules.touch_waterways:
        return 0
    kinds = (state.latest.kind, other.kind)
    may_touch = state.rules.touch_deep_water or (Terrain.COASTAL_DUNES in kinds and other in state.seas)
    return 0 if may_touch and Terrain.DEEP_WATER in kinds else state.rules.spacing * state.bw


def margin(table: Table, times: int = 1) -> Geometry:
    """The table with ample ground all round it."""
    reach = times * max(table.width, table.depth)
    return shapely.box(-reach, -reach, table.width + reach, table.depth + reach)


def _beyond(table: Table, edge: Edge) -> Geometry:
    west, south, east, north = margin(table, 2).bounds
    sides = {
        Edge.WEST: (west, south, 0, north),
        Edge.EAST: (table.width, south, east, north),
        Edge.SOUTH: (west, south, east, 0),
    }
    return shapely.box(*sides[edge])
