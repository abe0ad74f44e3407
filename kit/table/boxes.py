"""A table's shapes, by their bounding boxes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from typing import Generic, Protocol, TypeVar

import numpy as np
import shapely
from shapely import Geometry

from kit.play.checked import Point


class Shaped(Protocol):
    @property
    def shape(self) -> Geometry: ...


T = TypeVar("T", bound=Shaped)


class Boxes(Generic[T]):
    """Things with shapes, made ready for many questions. On a table's few dozen, this beats an STRtree."""

    def __init__(self, things: Iterable[T]) -> None:
        things = list(things)
        shapely.prepare(shapes := np.array([thing.shape for thing in things], object))
        self._boxes: list[tuple[float, float, float, float, T]] = list(
            zip(*shapely.bounds(shapes).T.tolist(), things, strict=True)
        )

    def __iter__(self) -> Iterator[T]:
        return (thing for *_, thing in self._boxes)

    def only(self, wanted: Callable[[T], bool]) -> "Boxes[T]":
        fewer = copy(self)
        fewer._boxes = [box for box in self._boxes if wanted(box[-1])]
        return fewer

    def near(self, points: Sequence[Point], reach: float = 0) -> list[T]:
        """Those whose boxes come within reach of the box round some points."""
        west, south = east, north = points[0]
        for x, y in points:  # several times quicker than `min` and `max`
            west, east = x if x < west else west, x if x > east else east
            south, north = y if y < south else south, y if y > north else north
        west, south, east, north = west - reach, south - reach, east + reach, north + reach
        return [thing for w, s, e, n, thing in self._boxes if w <= east and e >= west and s <= north and n >= south]
