"""The kinds of piece that a game offers, each with its usual size and cut."""

from dataclasses import dataclass, replace
from typing import Self

import shapely
from shapely import Geometry

from kit.play.names import Name
from kit.table.geometry import rectangle
from kit.table.outlines import blob, meander, ribbon


class Cut(Name):
    """The sort of outline."""

    PATCH = "patch"
    STRIP = "strip"
    BLOCK = "block"


@dataclass(frozen=True)
class Stock:
    """A ready-made piece. A `line` is drawn as a course, `depth` wide; a `fixed` one is never drawn or resized."""

    cut: Cut
    width: float
    depth: float
    line: bool = False
    fixed: bool = False

    def scaled(self, factor: float) -> Self:
        return replace(self, width=self.width * factor, depth=self.depth * factor)

    def outline(self, seed: int | str) -> Geometry:
        """An outline round the origin, the same for the same seed."""
        if self.cut is Cut.BLOCK:
            return rectangle((0, 0), self.width, self.depth)
        return (ribbon if self.cut is Cut.STRIP else blob)(self.width, self.depth, seed)

    def course(self, seed: int | str) -> Geometry:
        """The middle of a line piece."""
        if self.cut is Cut.STRIP:
            return meander(self.width, seed, bends=8)
        return shapely.LineString([(-self.width / 2, 0), (self.width / 2, 0)])
