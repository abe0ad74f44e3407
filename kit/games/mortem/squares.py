"""The largest square that an outline covers and the smallest that holds it, each at its best angle."""

from itertools import product
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from kit.play.checked import Point
from kit.table.geometry.shapes import rectangle

QUARTER = np.pi / 2
FIRST_GRID = (12, 12, 8)  # cells across x, y and the angle
HALVINGS = 5
EFFORT = 30_000  # cells kept at each halving, times the outline's edges
STARTS = 6


class Square(NamedTuple):
    """A square, turned so many degrees about its centre."""

    side: float
    centre: Point
    angle: float

    @property
    def shape(self) -> Geometry:
        """The square as a polygon."""
        return rectangle(self.centre, self.side, self.side, self.angle)


def smallest_around(outline: Geometry, any_angle: bool = True) -> Square:
    """The smallest square that holds an outline, exactly.

    >>> round(smallest_around(shapely.box(0, 0, 10, 1)).side, 3)  # on the diagonal
    7.778
    """
    corners = shapely.get_coordinates(shapely.orient_polygons(outline.convex_hull))
    legs = np.diff(corners, axis=0)
    normals = np.arctan2(-legs[:, 0], legs[:, 1]) % (2 * np.pi)
    order = normals.argsort()

    def furthest(angles: np.ndarray) -> np.ndarray:
        return np.asarray(corners[order[normals[order].searchsorted(angles % (2 * np.pi)) % len(order)]])

    def span(angles: np.ndarray) -> np.ndarray:
        return np.asarray(furthest(angles) - furthest(angles + np.pi))

    # Between the hull's own angles both widths are concave, so the best is at one of those or where they are equal.
    flush = np.unique(np.r_[0, normals % QUARTER, QUARTER])
    between = (flush[:-1] + flush[1:]) / 2
    along, across = span(between), span(between + QUARTER)
    equal = np.arctan2(across[:, 1] - along[:, 0], along[:, 1] + across[:, 0]) % QUARTER
    angles = np.r_[flush, equal] if any_angle else np.zeros(1)
    sides = np.maximum(*((span(turn) * _unit(turn)).sum(axis=1) for turn in (angles, angles + QUARTER)))
    best = sides.round(9).argmin()
    axes = _unit(angles[best] + np.array([0, QUARTER]))
    reach = corners @ axes.T
    x, y = (reach.min(axis=0) + reach.max(axis=0)) / 2 @ axes
    return Square(float(sides[best]), (float(x), float(y)), float(np.degrees(angles[best])))


def largest_within(outline: Geometry, any_angle: bool = True) -> Square:
    """The largest square that an outline covers, which may be concave and have holes.

    A branch-and-bound search over centre and angle finds the likely places, and each is then pushed tight.

    >>> round(largest_within(shapely.box(0, 0, 9, 9) - shapely.box(5, 5, 7, 7)).side, 6)
    5.0
    """
    west, south, east, north = outline.bounds
    size = max(east - west, north - south)
    unit = shapely.transform(outline, lambda corners: (corners - (west, south)) / size)
    rim = _Rim(unit)
    starts = _likely(_Rim(unit.simplify(1 / 2000)), any_angle)
    pole = (*shapely.maximum_inscribed_circle(unit).coords[0], 0)
    poses = np.array([_tightened(rim, start, any_angle) for start in np.vstack([starts, pole])])
    halves = rim.half_sides(poses)
    x, y, angle = map(float, poses[halves.argmax()])
    return Square(float(2 * halves.max() * size), (west + x * size, south + y * size), float(np.degrees(angle) % 90))


def _unit(angles: np.ndarray) -> np.ndarray:
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


class _Rim:
    """An outline's edges, which measure squares given as poses: rows of x, y and angle."""

    def __init__(self, outline: Geometry) -> None:
        self.outline = outline
        corners, ring = shapely.get_coordinates(shapely.get_rings(shapely.get_parts(outline)), return_index=True)
        real = (ring[:-1] == ring[1:]) & np.diff(corners, axis=0).any(axis=1)
        self.middles = (corners[:-1] + corners[1:])[real] / 2
        self.halves = np.diff(corners, axis=0)[real] / 2

    def partings(self, poses: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """How large a half-side is kept from each edge by each separating axis: the square's two, and the edge's."""
        centres, along, across = poses[:, :2], _unit(poses[:, 2]), _unit(poses[:, 2] + QUARTER)
        normals = self.halves[:, ::-1] * (1, -1)
        wide, high = abs(along @ self.halves.T), abs(across @ self.halves.T)
        return (
            abs(along @ self.middles.T - (along * centres).sum(axis=1)[:, None]) - wide,
            abs(across @ self.middles.T - (across * centres).sum(axis=1)[:, None]) - high,
            abs(centres @ normals.T - (self.middles * normals).sum(axis=1)) / (wide + high),
        )

    def half_sides(self, poses: np.ndarray) -> np.ndarray:
        """Half the side of the square that first meets the rim at each pose; negative outside."""
        batches = np.array_split(poses, 1 + len(poses) * len(self.middles) // 20_000)  # each fits the CPU's cache
        reach = [np.maximum(np.maximum(a, b), c).min(axis=1) for a, b, c in map(self.partings, batches)]
        return np.asarray(np.concatenate(reach) * np.where(shapely.contains_xy(self.outline, poses[:, :2]), 1, -1))


def _likely(rim: _Rim, any_angle: bool) -> np.ndarray:
    """A few poses, well apart, from the cells that might hold the best."""
    counts = (*FIRST_GRID[:2], FIRST_GRID[2] if any_angle else 1)
    cell = np.array([*rim.outline.bounds[2:], QUARTER * any_angle]) / counts
    poses = np.add(list(product(*map(range, counts))), (0.5, 0.5, 0)) * cell
    kept = max(EFFORT // len(rim.middles), 40)
    for halving in range(HALVINGS + 1):
        if halving:
            cell /= 2
            poses = (poses[:, None] + np.unique(list(product((-0.5, 0.5), repeat=3)) * cell, axis=0)).reshape(-1, 3)
        halves = rim.half_sides(poses)
        slack = (np.hypot(*cell[:2]) + abs(halves) * cell[2]) / 2
        hopeful = np.flatnonzero(halves + slack >= halves.max())
        poses = poses[hopeful[np.argsort(-halves[hopeful], kind="stable")[:kept]]]
    starts: list[np.ndarray] = []
    while len(poses) and len(starts) < STARTS:
        starts.append(poses[0])
        poses = poses[(abs(poses - poses[0]) > 6 * cell).any(axis=1)]
    return np.array(starts)


def _tightened(rim: _Rim, pose: np.ndarray, any_angle: bool) -> np.ndarray:
    """The best pose nearby. With each edge kept beyond the axis that parts it now, the problem is smooth."""
    from scipy.optimize import minimize

    half = rim.half_sides(pose[None])[0]
    partings = np.vstack(rim.partings(pose[None]))
    near = partings.max(axis=0).argsort()[:60]
    axis, middles, halves = partings.argmax(axis=0)[near], rim.middles[near], rim.halves[near]
    # An edge parted by its own line holds back the square's four corners; any other, its own two ends.
    normals = halves[axis == 2, ::-1] * (1, -1) / np.hypot(*halves[axis == 2].T)[:, None]
    normals *= np.sign(((middles[axis == 2] - pose[:2]) * normals).sum(axis=1))[:, None]
    levels = (middles[axis == 2] * normals).sum(axis=1)
    turns = axis * QUARTER + np.pi * (((middles - pose[:2]) * _unit(pose[2] + axis * QUARTER)).sum(axis=1) < 0)
    ends, turns = np.vstack([(middles + way * halves)[axis < 2] for way in (1, -1)]), np.tile(turns[axis < 2], 2)

    def clearances(trial: np.ndarray) -> np.ndarray:
        centre, angle, half = trial[:2], trial[2] * any_angle, trial[3]
        corners = centre + np.sqrt(2) * half * _unit(angle + QUARTER * np.arange(0.5, 4))
        beyond = ((ends - centre) * _unit(angle + turns)).sum(axis=1) - half
        return np.concatenate([(levels - corners @ normals.T).ravel(), beyond])

    found = minimize(
        lambda trial: -trial[3],
        np.r_[pose, half],
        jac=lambda _: np.array([0, 0, 0, -1.0]),
        method="SLSQP",
        bounds=[(0, 1), (0, 1), (pose[2] - 0.5, pose[2] + 0.5), (0, 1)],
        constraints={"type": "ineq", "fun": clearances},
        options={"ftol": 1e-12, "maxiter": 25},
    ).x[:3] * (1, 1, any_angle)
    return np.asarray(found if rim.half_sides(found[None])[0] > half else pose)
