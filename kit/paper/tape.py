"""Two points that fix a piece on the table, and what a tape measure reads to them."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from kit.play.checked import Point
from kit.table.table import Edge, Table
from kit.table.units import Unit

SHARP = np.radians(50)  # the least turn that looks like a corner

_ANGLES = np.radians(np.arange(0.5, 360, 2))
_COMPASS = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])


class Reading(NamedTuple):
    edge: Edge
    distance: float


def marked_points(shape: Geometry) -> dict[str, Point]:
    """A and B, from west to east: the two corners furthest apart or, if there are none far enough, the two tips.

    >>> marked_points(shapely.Polygon([(0, 0), (9, 1), (4, 3)]))
    {'A': (0.0, 0.0), 'B': (9.0, 1.0)}
    """
    tips = _furthest(shapely.get_coordinates(shape))
    corners = np.vstack([_corners(part.exterior) for part in shapely.get_parts(shape)])
    pair = _furthest(corners) if len(corners) else tips
    best = pair if np.linalg.norm(pair[0] - pair[1]) > 0.75 * np.linalg.norm(tips[0] - tips[1]) else tips
    a, b = sorted((float(x), float(y)) for x, y in best)
    return {"A": a, "B": b}


def readings(table: Table, point: Point) -> tuple[Reading, Reading]:
    """How far a point is from the nearer of the west and east edges, and of the south and north."""
    margins = table.margins(shapely.Point(point))
    across, up = (min(pair, key=margins.__getitem__) for pair in ((Edge.WEST, Edge.EAST), (Edge.SOUTH, Edge.NORTH)))
    return Reading(across, margins[across]), Reading(up, margins[up])


def on_tape(length: float, unit: Unit) -> str:
    """A length to the nearest eighth of an inch, or millimetre.

    >>> on_tape(12.4, Unit.INCH), on_tape(0.5, Unit.INCH), on_tape(7.97, Unit.INCH), on_tape(12.44, Unit.CM)
    ('12 3/8"', '1/2"', '8"', '12.4 cm')
    """
    if unit is Unit.CM:
        return unit.show(abs(length))
    whole, eighths = divmod(round(length * 8), 8)
    return (" ".join(str(each) for each in (whole, Fraction(eighths, 8)) if each) or "0") + unit.sign


def in_words(reading: Reading, unit: Unit) -> str:
    length = on_tape(reading.distance, unit)
    return f"on {reading.edge} edge" if length == on_tape(0, unit) else f"{length} from {reading.edge}"


def _corners(ring: Geometry) -> np.ndarray:
    points = shapely.get_coordinates(ring.simplify(ring.length / 2000))
    sides = np.diff(points, axis=0) @ [1, 1j]
    return np.asarray(points[:-1][abs(np.angle(sides * np.roll(sides, 1).conj())) > SHARP])


def _furthest(points: np.ndarray) -> np.ndarray:
    """The two points furthest apart, of those that stand out in some direction; the first such pair, in a tie."""
    outer = points[np.unique((points @ _COMPASS).argmax(axis=0))]
    apart = np.linalg.norm(outer[:, None] - outer[None], axis=-1).round(6)
    return np.asarray(outer[list(np.unravel_index(apart.argmax(), apart.shape))])
