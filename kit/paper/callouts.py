"""The numbers and marked points of a set-up map, lettered where they hide least."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from shapely import Geometry

from kit.draw.scene import Role
from kit.paper.lettering import Type
from kit.paper.maps import Map
from kit.paper.page import Item, Words, backed, disc, line
from kit.paper.tape import marked_points
from kit.play.checked import Point
from kit.table.table import Piece

NUMBER = Type(7.5, bold=True, ink="paper")
LETTER = Type(6, bold=True)
PIN = Role(fill="ink", line="paper", width=0.7)
TINY = 50.0  # square millimetres of map, which a number would all but hide

# Where a label may go, in steps from its point, and what each step costs.
_STEPS, _BEARINGS = np.repeat([1, 1.6, 2.4, 3.4], 12), np.tile(np.arange(12) * np.pi / 6, 4)
_AROUND = np.column_stack([np.cos(_BEARINGS), np.sin(_BEARINGS)]) * _STEPS[:, None]

Numbered = Sequence[tuple[int, Piece]]


def callouts(drawn: Map, numbered: Numbered, lettering: list[Item]) -> Iterator[Item]:
    """Each piece's number and its two points, clear of some `lettering`."""
    shapes = {number: drawn.shape(piece.shape) for number, piece in numbered}
    points = {
        f"{number}{letter}": drawn.at(point)
        for number, piece in numbered
        for letter, point in marked_points(piece.shape).items()
    }
    pins = [disc(point, 0.8, PIN) for point in points.values()]
    taken = [*(pin.shape for pin in pins), *(each.box for each in lettering if isinstance(each, Words))]
    room = _Room(shapely.box(0, -drawn.height, drawn.width, 0), taken, list(shapes.values()))
    leaders: list[Item] = []
    labels: list[Item] = []
    for number, shape in shapes.items():
        half = np.full(2, 1.2 * NUMBER.capital)
        middle = heart(shape, [other for other in shapes.values() if not other.covers(shape)], 3)
        spot = room.take(middle, half, 2.6, on_it=shape.area > TINY)
        leaders += [line(spot, middle)] * (spot != middle)
        labels += badge(spot, number)
    for text, point in points.items():
        half = np.array([LETTER.width(text) + 0.6, 1.45 * LETTER.capital + 0.6]) / 2
        spot = room.take(point, half, 1.1)
        leaders += [line(spot, point)] * bool(math.dist(spot, point) > half[0] + 1.2)
        labels += backed(Words.around(spot, text, LETTER))
    yield from (*leaders, *pins, *labels)


def badge(centre: Point, number: int, kind: Type = NUMBER) -> list[Item]:
    """A piece's number on a black disc."""
    small = kind.sized(kind.size * min(1, 2.1 * kind.capital / kind.width(str(number))))
    return [disc(centre, 1.25 * kind.capital, PIN), Words.around(centre, str(number), small)]


def heart(shape: Geometry, others: list[Geometry], gap: float) -> Point:
    """The best place for a label on a shape, away from any others that lie on it."""
    bare = shape.difference(shapely.union_all([each for each in others if each.intersects(shape)]).buffer(gap))
    bare = max(shapely.get_parts(bare if bare.area > shape.area / 10 else shape), key=shapely.area)
    # A road is as wide all along, and its label looks best half way.
    spine = bare.buffer(-0.7 * shapely.maximum_inscribed_circle(bare).length)
    x, y = shapely.shortest_line(spine or bare, bare.centroid).coords[0]
    return x, y


class _Room:
    """What is left of a map for labels."""

    def __init__(self, frame: Geometry, taken: list[Geometry], pieces: list[Geometry]) -> None:
        self._frame, self._taken, self._pieces = frame, taken, shapely.STRtree(pieces)

    def take(self, point: Point, half: np.ndarray, gap: float, on_it: bool = False) -> Point:
        """The best spot for a box by a point, or on it: in the frame, clear of labels, near, and off the pieces."""
        spots = np.vstack([point, point + _AROUND * (half + gap)])
        boxes = shapely.box(*(spots - half).T, *(spots + half).T)
        clashes, astray = (
            np.bincount(tree.query(boxes, "intersects")[0], minlength=len(boxes))
            for tree in (shapely.STRtree(self._taken), self._pieces)
        )
        away = np.append(-1 if on_it else np.inf, _STEPS)
        best = (100 * ~shapely.covers(self._frame, boxes) + 20 * clashes + away + astray.clip(max=2) / 2.5).argmin()
        self._taken.append(boxes[best])
        return float(spots[best, 0]), float(spots[best, 1])
