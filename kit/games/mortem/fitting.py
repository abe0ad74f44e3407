"""Where a piece meets its terms: every legal position at one turn, and a turn at which there is any."""

from collections import deque
from functools import lru_cache
from math import radians

import numpy as np
import shapely
from shapely import Geometry

from kit.games.mortem.room import NOWHERE, slides_into
from kit.games.mortem.squares import smallest_around
from kit.games.mortem.terms import Contact, Terms, margin
from kit.play.checked import Point
from kit.table.geometry import centre_of, moved
from kit.table.table import Piece, Table
from kit.table.units import TOLERANCE

FINEST = 1  # degrees between the turns that are tried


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
    askew, lever = round(smallest_around(piece.shape).angle, 9), _lever(piece.shape, piece.centre)
    period = next((n for n in (90, 180) if (piece.moved(turn=n).shape ^ piece.shape).area < TOLERANCE), 360)
    arcs = deque((square - askew, 90.0) for square in range(0, period, 90))
    while arcs:
        turn, arc = arcs.popleft()
        shape = moved(piece.shape, turn=turn, about=piece.centre)
        if _might_fit(terms, shape, piece.centre, sway=lever * radians(arc / 2)):
            if not room(terms, shape).is_empty:
                return turn
            arcs += [(turn + way * arc / 3, arc / 3) for way in (-1, 0, 1) if arc / 3 > FINEST]
    return None


def _might_fit(terms: Terms, shape: Geometry, centre: Point, sway: float) -> bool:
    """False only if a shape has no room at any turn that moves its rim in or out by up to `sway`.

    Each such turn covers the core, and lies within the halo.
    """
    cores = shapely.get_parts(shapely.Polygon(shape.exterior).buffer(-sway, join_style="mitre"))
    if (core := max(cores, key=lambda part: part.area, default=NOWHERE)).is_empty:
        return True
    slides = _within(terms, core, centre)
    for contact in () if slides.is_empty else terms.contacts:
        halo = shape.convex_hull.buffer(sway, join_style="mitre")
        slides = slides.difference(_clear(terms.table, contact, halo))
    return not slides.is_empty


def _lever(shape: Geometry, centre: Point) -> float:
    """How fast a rim moves in or out for each radian that it turns: a circle's not at all."""
    corners = (shapely.get_coordinates(shapely.remove_repeated_points(shape.exterior)) - centre) @ (1, 1j)
    legs = np.diff(corners)
    ends = np.stack([corners[:-1], corners[1:]]) * abs(legs) / legs  # along each edge, and square to it
    doubles_back = ends.imag.min() <= 0 <= ends.imag.max()
    return float(abs(corners if doubles_back else ends.real).max())


def _within(terms: Terms, shape: Geometry, centre: Point) -> Geometry:
    slides = slides_into(terms.free, shape)
    if terms.zone and not terms.zone.whole:
        return slides.intersection(moved(terms.zone.shape, (-centre[0], -centre[1])))
    return slides


def _clear(table: Table, contact: Contact, shape: Geometry) -> Geometry:
    return slides_into(margin(table, 2).difference(contact.beyond), shape)
