"""Natural-looking outlines, the same for the same seed, and the two long sides of any outline."""

import random
from functools import lru_cache

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Geometry

from kit.play.checked import Point


def blob(width: float, depth: float, seed: int | str = 0, corners: int = 32) -> Geometry:
    """A rounded, uneven patch that measures exactly `width` by `depth`."""
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    radii = 1 + _wobble(angles, seed, {2: 0.07, 3: 0.09, 4: 0.04, 5: 0.04})
    points = np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])
    points = (points - points.min(axis=0)) / np.ptp(points, axis=0) - 0.5
    return shapely.Polygon((points * (width, depth)).round(3))


def meander(length: float, seed: int | str = 0, bends: int = 12) -> Geometry:
    """A gently winding line, running east and west."""
    along = np.linspace(-0.5, 0.5, bends + 1)
    across = _wobble(2 * np.pi * along, seed, {1: 0.05, 2: 0.015})
    return shapely.LineString(np.column_stack([along, across]) * length)


def winding(start: Point, end: Point, seed: int, bends: int = 6) -> tuple[Point, ...]:
    """The points of a gently winding course between two others."""
    along = np.linspace(0, 1, bends + 1)
    across = _wobble(2 * np.pi * along, seed, {1: 0.06, 2: 0.015}) * np.sin(np.pi * along)
    course = complex(*start) + (along + 1j * across) * (complex(*end) - complex(*start))
    return start, *((round(each.real, 2), round(each.imag, 2)) for each in course[1:-1].tolist()), end


def ribbon(length: float, width: float, seed: int | str = 0, bends: int = 12) -> Geometry:
    """A gently winding strip with square ends, running east and west."""
    strip = meander(length, seed, bends).buffer(width / 2, cap_style="flat", join_style="mitre")
    return shapely.transform(strip, lambda corners: corners.round(3))


def _wobble(angles: NDArray[np.floating], seed: int | str, waves: dict[int, float]) -> NDArray[np.floating]:
    """A sum of sine waves, given as frequency: height, at random phases."""
    luck = random.Random(seed)
    phased = [height * np.sin(n * angles + luck.uniform(0, 2 * np.pi)) for n, height in waves.items()]
    return np.asarray(np.sum(phased, axis=0))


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


def midline(outline: Geometry) -> Geometry:
    """The line half way between a strip's two long sides.

    >>> midline(shapely.box(0, 0, 20, 4)).bounds
    (0.0, 2.0, 20.0, 2.0)
    """
    one, other = long_sides(outline)
    stations = one.interpolate(np.linspace(0, 1, STATIONS), normalized=True)
    rungs = shapely.get_coordinates(shapely.shortest_line(stations, other)).reshape(-1, 2, 2)
    rungs[[0, -1], 1] = other.coords[-1], other.coords[0]
    return shapely.LineString(rungs.mean(axis=1))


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
