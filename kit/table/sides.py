"""The two long sides of an outline, however it bends."""

from functools import lru_cache

import numpy as np
import shapely
from shapely import Geometry

STATIONS = 64
RUNGS = np.linspace(0, 1, 18)[1:-1]


@lru_cache(maxsize=256)
def long_sides(outline: Geometry) -> tuple[Geometry, Geometry]:
    """The two sides as lines, the longer first, each with the outline's inside on its left.

    The ends are the two points at which the rim folds most closely onto itself, like a zip. Each side
    then stops half a width short of them, or at a sharp corner if there is one thereabouts.

    >>> sorted(round(side.centroid.y) for side in long_sides(shapely.box(0, 0, 20, 4)))
    [0, 4]
    """
    rim = shapely.orient_polygons(outline).exterior
    corners = shapely.get_coordinates(rim)
    marks = np.r_[0, np.hypot(*np.diff(corners, axis=0).T).cumsum()]
    length = marks[-1]

    def at(distances: np.ndarray) -> np.ndarray:
        return np.stack([np.interp(distances % length, marks, axis) for axis in corners.T], axis=-1)

    if len(marks) <= STATIONS:
        stations = np.sort(np.r_[marks[:-1], (marks[:-1] + marks[1:]) / 2])
    else:
        stations = np.linspace(0, length, 2 * STATIONS, endpoint=False)
    first, second = (stations[index, None] for index in np.triu_indices(len(stations), k=1))
    span = second - first
    apart = at(first + span * RUNGS) - at(first - (length - span) * RUNGS)
    best = (apart**2).sum(axis=(1, 2)).round(9).argmin()
    start, end = first[best, 0], second[best, 0]
    # The width of the rectangle that has this area and this rim.
    width = length / 4 - np.sqrt(max(length**2 / 16 - outline.area, 0))

    laps = np.r_[marks[:-1], marks[:-1] + length, 2 * length]
    headings = np.arctan2(*np.diff(corners, axis=0).T[::-1])
    bends = (headings - np.roll(headings, 1) + np.pi) % (2 * np.pi) - np.pi
    sharp = laps[np.r_[bends, bends, bends[0]] > np.radians(50)]

    def snapped(guess: float, low: float, high: float) -> float:
        near = sharp[(abs(sharp - guess) < width / 2) & (low <= sharp) & (sharp <= high)]
        return float(near[abs(near - guess).argmin()]) if len(near) else guess

    def side(a: float, b: float) -> Geometry:
        trim, third = min(width / 2, (b - a) / 4), (b - a) / 3
        a, b = snapped(a + trim, a, a + third), snapped(b - trim, b - third, b)
        return shapely.LineString(at(np.r_[a, laps[(laps > a + 1e-9) & (laps < b - 1e-9)], b]))

    one, other = side(start, end), side(end, start + length)
    return (one, other) if one.length >= other.length - 1e-9 else (other, one)
