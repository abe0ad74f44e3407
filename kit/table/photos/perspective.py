"""A rectangle seen at a slant: which corner is which, and where each point of the picture really lies."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely import Geometry

from kit.play.checked import Point, checked
from kit.play.objections import impossible

FOCAL_LENGTH = 0.75  # of a phone's main camera, as a share of the picture's longer side
LEAST_SHARE = 0.001  # of the picture, that a rectangle may cover


@checked
class _Corners:
    corners: tuple[Point, ...]


def in_order(corners: Sequence[Point], size: Point) -> np.ndarray:
    """Four pixels of a picture as its bottom left, bottom right, top right and top left corners.

    >>> in_order([(90, 10), (0, 70), (10, 10), (100, 70)], (100, 75)).tolist()
    [[0.0, 70.0], [100.0, 70.0], [90.0, 10.0], [10.0, 10.0]]
    """
    points = _Corners(corners).corners  # type: ignore[arg-type]
    hull = shapely.multipoints(np.reshape(points, (-1, 2))).convex_hull
    if len(points) != 4 or shapely.get_num_coordinates(hull) != 5 or hull.area < LEAST_SHARE * size[0] * size[1]:
        raise impossible("Corners", "Those points are not the corners of a rectangle. Give its four corners.")
    ring = shapely.get_coordinates(shapely.orient_polygons(hull, exterior_cw=True))[:-1]
    lowest = (ring + np.roll(ring, -1, axis=0))[:, 1].argmax()
    return np.asarray(np.roll(ring, -lowest, axis=0))


def upright(width: float, depth: float) -> np.ndarray:
    """A rectangle's south-west, south-east, north-east and north-west corners."""
    return np.array([(0, 0), (width, 0), (width, depth), (0, depth)], float)


def homography(starts: ArrayLike, ends: ArrayLike) -> np.ndarray:
    """The matrix of the perspective that takes four points to four others."""
    rows = [
        row
        for (x, y), (u, v) in zip(np.asarray(starts), np.asarray(ends), strict=True)
        for row in ((x, y, 1, 0, 0, 0, -u * x, -u * y, -u), (0, 0, 0, x, y, 1, -v * x, -v * y, -v))
    ]
    return np.asarray(np.linalg.svd(rows).Vh[-1].reshape(3, 3))


def projected(shape: Geometry, matrix: np.ndarray) -> Geometry:
    def carry(points: np.ndarray) -> np.ndarray:
        images = np.c_[points, np.ones(len(points))] @ matrix.T
        return np.asarray(images[:, :2] / images[:, 2:])

    return shapely.transform(shape, carry)


def is_broadside(corners: np.ndarray, size: Point) -> bool:
    """Whether a rectangle's bottom edge is really one of its longer ones, as a phone's camera would foreshorten it."""
    rays = (corners - np.array(size) / 2) / (FOCAL_LENGTH * max(size))
    across, away, _ = np.linalg.norm(homography(upright(1, 1), rays), axis=0)
    return bool(across >= away)
