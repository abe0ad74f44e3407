"""A table's shapes, by their bounding boxes."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, Protocol, TypeVar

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
        self._boxes = [(*thing.shape.bounds, thing) for thing in things]
        shapely.prepare([thing.shape for thing in self])

    def __iter__(self) -> Iterator[T]:
        return (thing for *_, thing in self._boxes)

    def near(self, points: Sequence[Point], reach: float = 0) -> list[T]:
        """Those whose boxes come within reach of the box round some points."""
        xs, ys = zip(*points, strict=True)
        west, south, east, north = min(xs) - reach, min(ys) - reach, max(xs) + reach, max(ys) + reach
        return [thing for w, s, e, n, thing in self._boxes if w <= east and e >= west and s <= north and n >= south]
