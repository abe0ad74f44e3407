"""The two long sides of an outline, however it bends."""

from functools import lru_cache

import numpy as np
import shapely
from shapely import Geometry

STATIONS = 96
RUNGS = np.linspace(0, 1, 18)[1:-1]
SHARP = np.radians(55)

Span = tuple[float, float]
"""From and to, as distances round the rim."""


@lru_cache(maxsize=256)
def long_sides(outline: Geometry) -> tuple[Geometry, Geometry]:
    """The two sides as lines, the longer first, each with the outline's inside on its left.

    >>> sorted(round(side.centroid.y) for side in long_sides(shapely.box(0, 0, 20, 4)))
    [0, 4]
    """
    rim = _Rim(outline)
    one, other = (rim.line(*span) for span in rim.between_corners() or rim.zipped())
    return (one, other) if one.length >= other.length - 1e-9 else (other, one)


class _Rim:
    def __init__(self, outline: Geometry) -> None:
        ring = shapely.remove_repeated_points(shapely.orient_polygons(outline).exterior)
        self.corners, self.area, self.length = shapely.get_coordinates(ring), outline.area, ring.length
        self.legs = np.diff(self.corners, axis=0)
        self.marks = np.r_[0, np.hypot(*self.legs.T).cumsum()]

    def at(self, distances: np.ndarray) -> np.ndarray:
        return np.stack([np.interp(distances % self.length, self.marks, axis) for axis in self.corners.T], -1)

    def line(self, start: float, end: float) -> Geometry:
        laps = np.r_[self.marks[:-1], self.marks + self.length]
        return shapely.LineString(self.at(np.r_[start, laps[(laps > start + 1e-9) & (laps < end - 1e-9)], end]))

    def between_corners(self) -> tuple[Span, Span] | None:
        """A strip with square ends has four sharp corners, and its sides are the longer pair between them."""
        headings = np.arctan2(self.legs[:, 1], self.legs[:, 0])
        bends = (headings - np.roll(headings, 1) + np.pi) % (2 * np.pi) - np.pi
        if (abs(bends) > SHARP).sum() != 4 or (bends > SHARP).sum() != 4:
            return None
        a, b, c, d = self.marks[:-1][bends > SHARP]
        return ((a, b), (c, d)) if b - a + d - c >= self.length / 2 else ((b, c), (d, a + self.length))

    def zipped(self) -> tuple[Span, Span]:
        """Any other's ends are where it folds most closely onto itself; sides stop half a width short."""
        stations = np.linspace(0, self.length, STATIONS, endpoint=False)
        first, second = (stations[index, None] for index in np.triu_indices(STATIONS, k=STATIONS // 4))
        span = second - first
        apart = self.at(first + span * RUNGS) - self.at(first - (self.length - span) * RUNGS)
        best = (apart**2).sum(axis=(1, 2)).round(9).argmin()
        start, end = first[best, 0], second[best, 0]
        # The width of the rectangle that has this area and this rim.
        width = self.length / 4 - np.sqrt(max(self.length**2 / 16 - self.area, 0))
        trim = min(width / 2, (end - start) / 4, (self.length - end + start) / 4)
        return (start + trim, end - trim), (end + trim, start + self.length - trim)
