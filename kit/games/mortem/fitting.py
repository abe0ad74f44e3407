"""Where a piece meets its terms: every legal position at one turn, and a turn at which there is any."""

from collections import deque
from functools import lru_cache
from typing import NamedTuple

import shapely
from shapely import Geometry

from kit.games.mortem.room import NOWHERE, slides_into
from kit.games.mortem.squares import smallest_around
from kit.games.mortem.terms import Contact, Terms, margin
from kit.play.checked import Point
from kit.table.geometry.shapes import centre_of, moved
from kit.table.table import Piece, Table
from kit.table.units import TOLERANCE

STEPS = (30, 10, 10 / 3, 10 / 9)  # degrees between the turns that are tried, in ever finer searches


@lru_cache(maxsize=256)
def room(terms: Terms, shape: Geometry) -> Geometry:
    """The slides that put a shape in a legal position: an area, or lines if it must touch something."""
    slides = _within(terms, shape, centre_of(shape))
    for contact in terms.contacts:
        if slides.is_empty:
            return NOWHERE
        slides = slides.intersection(touching(terms.table, contact, shape))
    return slides


def touching(table: Table, contact: Contact, shape: Geometry) -> Geometry:
    """The slides that just bring a shape into contact."""
    clear = _clear(table, contact, shape)
    return NOWHERE if clear.is_empty else clear.boundary


@lru_cache(maxsize=256)
def fitting_turn(terms: Terms, piece: Piece) -> float | None:
    """A turn at which a piece has room, or None: as it is, then square to the table, then ever more finely."""
    if not room(terms, piece.shape).is_empty:
        return 0
    if terms.free.buffer(-0.99 * shapely.maximum_inscribed_circle(piece.shape).length).is_empty:
        return None
    askew, sweeps = round(smallest_around(piece.shape).angle, 9), _sweeps(piece.shape, piece.centre)
    period = next((n for n in (90, 180) if (piece.moved(turn=n).shape ^ piece.shape).area < TOLERANCE), 360)
    arcs = deque((square - askew, 0) for square in range(0, period, 90))
    while arcs:
        turn, level = arcs.popleft()
        if level == len(STEPS) or _might_fit(terms, sweeps[level], turn, piece.centre):
            if not room(terms, moved(piece.shape, turn=turn, about=piece.centre)).is_empty:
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


def _might_fit(terms: Terms, sweep: _Sweep, turn: float, centre: Point) -> bool:
    """False only if a shape has no room at any of a sweep's turns."""
    if sweep.core.is_empty:
        return True
    slides = _within(terms, moved(sweep.core, turn=turn, about=centre), centre)
    for contact in () if slides.is_empty else terms.contacts:
        slides = slides.difference(_clear(terms.table, contact, moved(sweep.halo, turn=turn, about=centre)))
    return not slides.is_empty


def _within(terms: Terms, shape: Geometry, centre: Point) -> Geometry:
    slides = slides_into(terms.free, shape)
    if terms.zone and not terms.zone.whole:
        return slides.intersection(moved(terms.zone.shape, (-centre[0], -centre[1])))
    return slides


def _clear(table: Table, contact: Contact, shape: Geometry) -> Geometry:
    return slides_into(_this_side(table, contact), shape)


@lru_cache(maxsize=16)
def _this_side(table: Table, contact: Contact) -> Geometry:
    return margin(table, 2).difference(contact.beyond)
