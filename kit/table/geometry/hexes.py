"""A board of pointy-topped hexes, one unit across, and the hexes that a line between two of them meets.

Columns are doubled: a hex's neighbours are (row, col ± 2) and (row ± 1, col ± 1). Row 0 is at the top.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from math import dist, sqrt

import numpy as np
import shapely
from shapely import Geometry

from kit.play.checked import Point
from kit.play.objections import impossible

Hex = tuple[int, int]
"""A row and a column, whose sum is even."""

Crossing = tuple[Hex, ...]
"""One hex that a line passes through, or the two whose shared edge it runs along, left and then right."""

RADIUS = 1 / sqrt(3)
ROW_PITCH = 1.5 * RADIUS
STEPS = ((0, 2), (-1, 1), (-1, -1), (0, -2), (1, -1), (1, 1))
CORNERS = ((0.5, 0.5), (0, 1), (-0.5, 0.5), (-0.5, -0.5), (0, -1), (0.5, -0.5))  # across, and up in radii


def neighbours(at: Hex) -> list[Hex]:
    """The six hexes round one, anticlockwise from the east."""
    return [(at[0] + down, at[1] + across) for down, across in STEPS]


def distance(one: Hex, other: Hex) -> int:
    """The steps from one hex to another.

    >>> distance((4, 4), (4, 8)), distance((0, 0), (3, 1))
    (2, 3)
    """
    down, across = abs(one[0] - other[0]), abs(one[1] - other[1])
    return max(down, (down + across) // 2)


def crossings(start: Hex, end: Hex) -> list[Crossing]:
    """What the line from centre to centre meets on its way, nearest first. Touching a corner is not meeting.

    >>> crossings((4, 4), (4, 8)), crossings((4, 4), (2, 4))
    ([((4, 6),)], [((3, 3), (3, 5))])
    """
    row, col = start
    return [tuple([(row + r, col + c) for r, c in each]) for each in _from_the_origin((end[0] - row, end[1] - col))]


@cache
def _from_the_origin(end: Hex) -> tuple[Crossing, ...]:
    # Stretched so that a row is 3 high, a hex has its corners at (0, ±2) and (±1, ±1). Lines stay straight and
    # every number is whole, so nothing is left to rounding.
    x, y = end[1], 3 * end[0]
    length = end[1] * x + end[0] * y
    reach = max(2 * abs(x), abs(x) + abs(y))  # of a hex's furthest corner, to one side of the line
    along_edges = x == 0 or abs(x) == abs(y)
    met: dict[int, Crossing] = {}
    for row in range(min(0, end[0]), max(0, end[0]) + 1):
        low, high = sorted((3 * row * x + side * reach) // y for side in (-1, 1)) if y else sorted((0, x))
        for col in range(low + (low + row) % 2, high + 1, 2):
            ahead, aside = col * x + row * y, 3 * row * x - col * y
            if 0 < ahead < length and abs(aside) < reach + along_edges:
                met[ahead] = ((row, col), *met.get(ahead, ())) if aside < 0 else (*met.get(ahead, ()), (row, col))
    return tuple(met[ahead] for ahead in sorted(met))


@dataclass(frozen=True)
class Grid:
    """So many rows, of `across` hexes and one fewer in turn."""

    rows: int
    across: int

    @cached_property
    def hexes(self) -> tuple[Hex, ...]:
        """Every hex, row by row."""
        return tuple((row, col) for row in range(self.rows) for col in range(row % 2, self.last_col + 1, 2))

    @property
    def last_col(self) -> int:
        """The highest column."""
        return 2 * self.across - 2

    @property
    def depth(self) -> float:
        """From the top corners to the bottom ones, in hexes across."""
        return 2 * RADIUS + (self.rows - 1) * ROW_PITCH

    def __contains__(self, at: Hex) -> bool:
        return 0 <= at[0] < self.rows and 0 <= at[1] <= self.last_col and sum(at) % 2 == 0

    def require(self, at: object) -> Hex:
        """A hex as a player gave it, once it is known to be on the board."""
        at = at.tolist() if isinstance(at, np.ndarray) else at
        if not (isinstance(at, tuple | list) and len(at) == 2 and all(hasattr(n, "__index__") for n in at)):
            raise impossible("Hexes", f"{at!r:.40} is not a hex. Give its row and column, such as (4, 8).")
        row, col = map(int, at)
        if not (0 <= row < self.rows and 0 <= col <= self.last_col):
            limits = f"whose rows run from 0 to {self.rows - 1} and columns from 0 to {self.last_col}"
            raise impossible("Off the board", f"{(row, col)!r:.40} is off the board, {limits}.")
        if (row, col) not in self:
            near = " or ".join(str((row, each)) for each in (col - 1, col + 1) if (row, each) in self)
            raise impossible(
                "Hexes", f"({row}, {col}) is no hex: row and column are both odd or both even. Try {near}."
            )
        return row, col

    def centre(self, at: Hex) -> Point:
        """Where a hex is drawn."""
        return (at[1] + 1) / 2, self.depth - RADIUS - at[0] * ROW_PITCH

    def outline(self, at: Hex, scale: float = 1) -> Geometry:
        """A hex as a polygon, which `scale` shrinks about its centre."""
        return hexagon(self.centre(at), scale)

    def hex_at(self, point: Point) -> Hex | None:
        """The hex under a point, or None off the board."""
        row, col = round((self.depth - RADIUS - point[1]) / ROW_PITCH), round(2 * point[0] - 1)
        guess = (row, col + (row + col) % 2)
        nearest = min([guess, *neighbours(guess)], key=lambda at: dist(self.centre(at), point))
        return nearest if nearest in self else None


def hexagon(centre: Point = (0, 0), scale: float = 1) -> Geometry:
    return shapely.polygons([(centre[0] + scale * x, centre[1] + scale * RADIUS * y) for x, y in CORNERS])
