"""Ready-made outlines of a legal size, the same for the same seed."""

import random

import numpy as np
import shapely
from shapely import Geometry

from kit.games.mortem.sizing import Limits
from kit.games.mortem.terrain import Terrain
from kit.table.geometry.shapes import centre_of
from kit.table.table import Edge, Table

CORNERS = 32
SQUARENESS = {Terrain.SETTLEMENTS: 6.0, Terrain.OPEN_AREA: 4.0}


def stock_outline(kind: Terrain, limits: Limits, bw: float, seed: int | str = 0) -> Geometry:
    """A patch that lies between the two size squares, centred on the origin."""
    luck = random.Random(f"{kind}/{seed}")
    if kind is Terrain.FORT:
        return _fort(round(limits.least * bw / 2 * luck.uniform(1.02, 1.1), 2))
    angles = np.linspace(0, 2 * np.pi, CORNERS, endpoint=False)
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    leeway = limits.most / limits.least - 1  # the nearer the two squares, the plainer the patch
    stretch = luck.uniform(1, 1 + leeway**2 / 4) ** luck.choice((-1, 1))
    radii = 1 / np.linalg.norm(rays * (stretch, 1), ord=SQUARENESS.get(kind, 2.7 / leeway**0.5), axis=1)
    waves = {2: 0.04, 3: 0.06, 5: 0.035, 6: 0.015} if kind not in SQUARENESS else {2: 0.03, 3: 0.02}
    radii *= 1 + leeway * sum(height * np.sin(n * angles + luck.uniform(0, 2 * np.pi)) for n, height in waves.items())
    patch = shapely.Polygon(rays * radii[:, None])
    corners = shapely.get_coordinates(patch) - centre_of(patch)
    within = abs(shapely.get_coordinates(shapely.Polygon(corners).segmentize(0.01))).max(axis=1).min()
    corners *= luck.uniform(1.01, 1 + leeway**3 / 5) * limits.least * bw / 2 / within
    reach = 0.97 * limits.most * bw / 2
    return shapely.Polygon(corners.round(3)).intersection(shapely.box(-reach, -reach, reach, reach))


def _fort(half: float) -> Geometry:
    """Square walls with a tower at each corner."""
    towers = [shapely.Point(x, y).buffer(half / 5, cap_style="square") for x in (-half, half) for y in (-half, half)]
    return shapely.union_all([shapely.box(-half, -half, half, half), *towers])


def coast(table: Table, flank: Edge, width: float, seed: int | str = 0) -> Geometry:
    """Water down the whole of a short edge, `width` across at its widest."""
    ys = np.linspace(0, table.depth, 25)
    bays = _meander(ys / table.depth, seed)
    xs = np.r_[0, width * (1 - 0.12 * (bays - bays.min())), 0]
    return shapely.Polygon(np.column_stack([xs if flank is Edge.WEST else table.width - xs, np.r_[0, ys, table.depth]]))


def course(table: Table, x: float, sway: float, seed: int | str = 0) -> tuple[tuple[float, float], ...]:
    """A line that winds from the south edge to the north, within `sway` of an easting."""
    ys = np.linspace(0, table.depth, 25)
    xs = (x + sway * _meander(ys / table.depth, seed)).round(2)
    return tuple(zip(xs.tolist(), ys.tolist(), strict=True))


def _meander(along: np.ndarray, seed: int | str) -> np.ndarray:
    """A gentle wave, between -1 and 1."""
    luck = random.Random(seed)
    waves = [height * np.sin(2 * np.pi * (n * along + luck.random())) for n, height in ((1.1, 0.7), (2.6, 0.3))]
    return np.asarray(sum(waves))
