"""Where a piece may lie: its sector, contacts and spacing, and every position and turn that meets them."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import cos, pi
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from kit.games.mortem.house_rules import Scale, Sector
from kit.games.mortem.squares import smallest_around
from kit.games.mortem.state import ON_TABLE, Purpose, State
from kit.games.mortem.terrain import WATERWAYS, Player, Terrain, kinds_of
from kit.play.checked import Point
from kit.play.objections import Objection
from kit.table.geometry.shapes import centre_of, moved, overlap
from kit.table.table import Edge, Piece, Table
from kit.table.units import TOLERANCE

NOWHERE = shapely.Polygon()
MOST_TRACKS = 3_000
PARALLEL = 1e-9  # radians
STEPS = (30, 10, 10 / 3, 10 / 9)  # degrees between the turns that are tried, in ever finer searches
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
class Constraints:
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
            blocks = ", which blocks like any other piece" if other.kind == Terrain.OPEN_AREA else ""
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


def placing_constraints(state: State) -> Constraints:
    """The constraints under which the latest piece is first put down."""
    piece, pick, rules = state.latest, state.pick, state.rules
    table = state.table if state.hand else state.table.without(piece.name)
    zone, contacts, partners = None, _lasting_contacts(state), []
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
            contacts += (Contact("Edge contact", "a table edge" + (" or the shore" if shores else ""), beyond),)
    gaps = tuple(0 if other.name in partners else _gap(state, other) for other in table)
    return Constraints(table, state.scale, gaps, zone, contacts)


def moving_constraints(state: State) -> Constraints:
    """The constraints under which the opponent may shift or pivot the latest piece."""
    piece, rules, zone = state.latest, state.rules, None
    table = state.table.without(piece.name)
    if barred_from_centre(piece) and not rules.moved_into_centre:
        flanks = table.shape.difference(sector(state, Sector.CENTRE))
        zone = Zone("Sector", "the flank sectors (house rule)", flanks, rules.wholly_in_sector)
    gaps = tuple(_gap(state, other) if rules.moved_keeps_spacing else 0 for other in table)
    return Constraints(table, state.scale, gaps, zone, _lasting_contacts(state))


def barred_from_centre(piece: Piece) -> bool:
    return not all(kind.row.centre for kind in kinds_of(piece))


def _lasting_contacts(state: State) -> tuple[Contact, ...]:
    """What the latest piece must always touch."""
    pick = state.pick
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


@lru_cache(maxsize=256)
def room(constraints: Constraints, shape: Geometry) -> Geometry:
    """The slides that put a shape in a legal position: an area, or lines if it must touch something."""
    slides = _within(constraints, shape, centre_of(shape))
    for contact in constraints.contacts:
        if slides.is_empty:
            return NOWHERE
        slides = slides.intersection(touching(constraints.table, contact, shape))
    return slides


def touching(table: Table, contact: Contact, shape: Geometry) -> Geometry:
    """The slides that just bring a shape into contact."""
    clear = _clear(table, contact, shape)
    return NOWHERE if clear.is_empty else clear.boundary


@lru_cache(maxsize=256)
def fitting_turn(constraints: Constraints, piece: Piece) -> float | None:
    """A turn at which a piece has room, or None: as it is, then square to the table, then ever more finely."""
    if not room(constraints, piece.shape).is_empty:
        return 0
    if constraints.free.buffer(-0.99 * shapely.maximum_inscribed_circle(piece.shape).length).is_empty:
        return None
    askew, sweeps = round(smallest_around(piece.shape).angle, 9), _sweeps(piece.shape, piece.centre)
    period = next((n for n in (90, 180) if (piece.moved(turn=n).shape ^ piece.shape).area < TOLERANCE), 360)
    arcs = deque((square - askew, 0) for square in range(0, period, 90))
    while arcs:
        turn, level = arcs.popleft()
        if level == len(STEPS) or _might_fit(constraints, sweeps[level], turn, piece.centre):
            if not room(constraints, moved(piece.shape, turn=turn, about=piece.centre)).is_empty:
                return turn
            arcs += [(turn + way * step, level + 1) for step in STEPS[level : level + 1] for way in (-1, 0, 1)]
    return None


class _Sweep(NamedTuple):
    """A shape at all the turns that are tried in an arc. Each covers the core, and lies within the halo."""

    core: Geometry
    halo: Geometry


def _sweeps(shape: Geometry, centre: Point) -> list[_Sweep]:
    """One for each of the steps, taking in all the finer ones."""
    core, halo, sweeps, slack = shapely.Polygon(shape.exterior), shape, [], shape.length / 2000
    for step in reversed(STEPS):
        cores, halos = ([moved(each, turn=way * step, about=centre) for way in (-1, 0, 1)] for each in (core, halo))
        core, halo = shapely.intersection_all(cores), shapely.GeometryCollection(halos).convex_hull
        parts = shapely.get_parts(core.buffer(-slack, join_style="mitre").simplify(slack))
        plain = max(parts, key=lambda part: part.area, default=NOWHERE)
        sweeps.append(_Sweep(plain, halo.buffer(slack, join_style="mitre").simplify(slack)))
    return sweeps[::-1]


def _might_fit(constraints: Constraints, sweep: _Sweep, turn: float, centre: Point) -> bool:
    """False only if a shape has no room at any of a sweep's turns."""
    if sweep.core.is_empty:
        return True
    slides = _within(constraints, moved(sweep.core, turn=turn, about=centre), centre)
    for contact in () if slides.is_empty else constraints.contacts:
        slides = slides.difference(_clear(constraints.table, contact, moved(sweep.halo, turn=turn, about=centre)))
    return not slides.is_empty


def _within(constraints: Constraints, shape: Geometry, centre: Point) -> Geometry:
    slides = slides_into(constraints.free, shape)
    if constraints.zone and not constraints.zone.whole:
        return slides.intersection(moved(constraints.zone.shape, (-centre[0], -centre[1])))
    return slides


def _clear(table: Table, contact: Contact, shape: Geometry) -> Geometry:
    return slides_into(margin(table, 2).difference(contact.beyond), shape)


def slides_into(free: Geometry, shape: Geometry) -> Geometry:
    """The offsets at which `free` covers a polygon.

    Their border is traced while a corner of one rubs along an edge of the other. Those tracks cut the plane into
    faces that are wholly legal or wholly not, so one trial settles each face.

    >>> slides_into(shapely.box(0, 0, 10, 6), shapely.box(0, 0, 4, 4)).bounds
    (0.0, 0.0, 6.0, 2.0)
    """
    low, high = np.reshape(np.subtract(free.bounds, shape.bounds), (2, 2))
    if free.area < shape.area or (low > high).any():
        return NOWHERE
    corners = shapely.get_coordinates(shapely.orient_polygons(shape).exterior)
    walls, body = _walls(free), _edges(shapely.LinearRing(-corners))
    tracks = np.vstack([_rubbing(walls, body), _rubbing(body, walls)])
    tracks = tracks[((tracks.max(axis=1) >= low - 1e-9) & (tracks.min(axis=1) <= high + 1e-9)).all(axis=1)]
    if len(tracks) > MOST_TRACKS and not shape.equals(hull := shape.convex_hull):
        return slides_into(free, hull)  # for a very ragged shape, erring on the safe side
    faces = shapely.get_parts(shapely.polygonize([shapely.union_all(shapely.linestrings(tracks))]))
    trials = shapely.polygons(corners + shapely.get_coordinates(shapely.point_on_surface(faces))[:, None])
    shapely.prepare(free)
    legal = faces[shapely.covers(free, trials)]
    return shapely.union_all(legal) if len(legal) else NOWHERE


class _Edges(NamedTuple):
    """A row for each edge, with the solid on its left."""

    ends: np.ndarray
    headings: np.ndarray
    turns: np.ndarray  # to the left, from the edge before


@lru_cache(maxsize=32)
def _walls(free: Geometry) -> _Edges:
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(free, exterior_cw=True)))
    return _Edges(*map(np.concatenate, zip(*map(_edges, rings), strict=True)))


def _edges(ring: Geometry) -> _Edges:
    corners = shapely.get_coordinates(shapely.remove_repeated_points(ring))
    headings = np.arctan2(*np.diff(corners, axis=0).T[::-1])
    turns = (headings - np.roll(headings, 1) + np.pi) % (2 * np.pi) - np.pi
    return _Edges(np.stack([corners[:-1], corners[1:]], axis=1), headings, turns)


def _rubbing(rails: _Edges, rider: _Edges) -> np.ndarray:
    """The tracks of the rider's convex corners along those of the rails that they can touch."""
    short = (rider.headings - rails.headings[:, None] + PARALLEL) % (2 * np.pi)
    rail, corner = np.nonzero(short <= rider.turns + 2 * PARALLEL)
    return np.asarray(rails.ends[rail] + rider.ends[corner, :1])
