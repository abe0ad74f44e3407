"""Numerals as shapes, which grow with the map as lettering doesn't."""

import numpy as np
import shapely
from shapely import Geometry

from kit.play.checked import Point
from kit.table.geometry.shapes import carried


def _arc(height: float, start: float, end: float) -> list[Point]:
    return [carried((1, 0), (0, height), turn) for turn in np.linspace(start, end, 33).tolist()]


# Each is one stroke of the pen, 2 wide and 4 high about the origin.
_SIX = [*_arc(1, 45, 180), *_arc(-1, 180, 540)]
DIGITS: dict[str, list[Point]] = {
    "0": [*_arc(1, 0, 180), *_arc(-1, 180, 360), (1, 1)],
    "1": [(-0.7, 1.3), (0.2, 2), (0.2, -2)],
    "2": [*_arc(1, 165, -35), (-1, -2), (1, -2)],
    "3": [*_arc(1, 155, -90), *_arc(-1, 90, -155)],
    "4": [(0.6, -2), (0.6, 2), (-1.2, -0.9), (1.2, -0.9)],
    "5": [(0.9, 2), (-0.7, 2), (-0.85, 0.1), *((x, 1.2 * y - 0.8) for x, y in _arc(0, 120, -150))],
    "6": _SIX,
    "7": [(-1, 2), (1, 2), (-0.4, -2)],
    "8": [*_arc(1, -90, 270), *_arc(-1, 90, 450)],
    "9": [(-x, -y) for x, y in _SIX],
}


def numeral(number: int, height: float) -> Geometry:
    """A whole number about the origin."""
    digits = str(number)
    strokes = [np.add(DIGITS[digit], (3 * n - 1.5 * (len(digits) - 1), 0)) for n, digit in enumerate(digits)]
    return shapely.MultiLineString([stroke * height / 4.6 for stroke in strokes]).buffer(0.3 * height / 4.6)
