"""Natural-looking outlines, centred on the origin and the same for the same seed."""

import random

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Geometry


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


def ribbon(length: float, width: float, seed: int | str = 0, bends: int = 12) -> Geometry:
    """A gently winding strip with square ends, running east and west."""
    strip = meander(length, seed, bends).buffer(width / 2, cap_style="flat", join_style="mitre")
    return shapely.transform(strip, lambda corners: corners.round(3))


def _wobble(angles: NDArray[np.floating], seed: int | str, waves: dict[int, float]) -> NDArray[np.floating]:
    """A sum of sine waves, given as frequency: height, at random phases."""
    luck = random.Random(seed)
    phased = [height * np.sin(n * angles + luck.uniform(0, 2 * np.pi)) for n, height in waves.items()]
    return np.asarray(np.sum(phased, axis=0))
