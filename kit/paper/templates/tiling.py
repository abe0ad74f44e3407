"""How to turn a full-size outline and lay sheets over it so as to use few. Lengths are in millimetres."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
import shapely
from shapely import Geometry

from kit.paper.page import MOST_PAGES, require_few_pages
from kit.play.checked import Point
from kit.table.geometry import heading, moved

OVERLAP = 10.0
CLEAR = 3.0  # from an outline to the edge of the paper's window, for the marks on it
FEWER = "Name fewer or smaller pieces."

Cell = tuple[int, int]
"""A column from the left, and a row from the top."""


@dataclass(frozen=True)
class Tiling:
    """Overlapping windows on a shape that has been turned about the origin; `corner` is the first one's top left."""

    angle: float
    corner: Point
    window: Point
    cells: tuple[Cell, ...]

    def bounds(self, cell: Cell) -> tuple[float, float, float, float]:
        (width, height), (column, row) = self.window, cell
        left, top = self.corner[0] + column * (width - OVERLAP), self.corner[1] - row * (height - OVERLAP)
        return left, top - height, left + width, top


def tiled(ink: Geometry, window: Point) -> Tiling:
    """The fewest windows found that show all of some ink; of equals, the one with north up or most nearly square."""
    west, south, east, north = ink.bounds
    require_few_pages(int(max(east - west, north - south) / np.hypot(*window)), FEWER)
    tilings = _tilings(ink, window)
    upright = next(tilings)
    if not 1 < len(upright.cells) <= MOST_PAGES:
        return upright
    return min(upright, *tilings, key=lambda tiling: len(tiling.cells))


def turns(shape: Geometry) -> list[float]:
    """Angles to try: north up or sideways, the shape square to the page, and then any."""
    first, second = shapely.get_coordinates(shapely.oriented_envelope(shape))[:2]
    square = -heading(first, second) % 90
    return [0, 90, square, square - 90, *(angle for angle in range(-75, 90, 15) if angle)]


def _tilings(ink: Geometry, window: Point) -> Iterator[Tiling]:
    step = np.array(window) - OVERLAP
    for angle in turns(ink):
        turned = moved(ink, turn=angle)
        shapely.prepare(turned)
        west, south, east, north = turned.bounds
        needed = np.array([east - west, north - south]) + 2 * CLEAR - OVERLAP
        counts = np.ceil(needed / step).clip(min=1).astype(int)
        rows, columns = np.indices(counts[::-1]).reshape(2, -1)
        for shares in product((0.5, 0, 1), repeat=2):
            x, y = (counts * step - needed) * shares + CLEAR
            # Each window answers for what lies within its seams, which run down the middle of the overlaps.
            xs = west - x + OVERLAP / 2 + step[0] * np.arange(counts[0] + 1)
            ys = north + y - OVERLAP / 2 - step[1] * np.arange(counts[1] + 1)
            xs[[0, -1]] += (-OVERLAP, OVERLAP)
            ys[[0, -1]] += (OVERLAP, -OVERLAP)
            used = shapely.intersects(turned, shapely.box(xs[columns], ys[rows + 1], xs[columns + 1], ys[rows]))
            cells = tuple(zip(columns[used].tolist(), rows[used].tolist(), strict=True))
            yield Tiling(angle, (west - x, north + y), window, cells)
