"""A drawing as data: shapes with roles and labels, for either renderer."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Self

from shapely import Geometry

from kit.play.objections import Objection


class Layer(IntEnum):
    """From the bottom up. Within a layer, areas are drawn in order and then lines."""

    GROUND = 0
    TERRAIN = 1
    OVERLAY = 2
    TOKENS = 3
    ALERT = 4


@dataclass(frozen=True)
class Role:
    """How one sort of thing is drawn, in inks from the palette. A role with a name is in the legend."""

    name: str = ""
    _: KW_ONLY
    fill: str = ""
    line: str = ""
    width: float = 1  # pixels
    opacity: float = 1  # of the fill
    dashed: bool = False
    layer: Layer = Layer.TERRAIN
    text: str = "ink"
    size: float = 11  # of the label, in pixels
    inline: bool = False  # the label is lettering at the mark's centre, not a tag that finds a clear spot


@dataclass(frozen=True, eq=False)
class Mark:
    """One shape. The mouse knows it by its `key`; a drag takes its whole `group`, unless Shift is held."""

    shape: Geometry
    role: Role
    label: str = ""
    tip: str = ""
    _: KW_ONLY
    key: str = ""
    group: str = ""
    movable: bool = False
    turnable: bool = False

    @cached_property
    def bounds(self) -> tuple[float, float, float, float]:
        west, south, east, north = self.shape.bounds
        return west, south, east, north


FAULT = Role("", fill="alert", line="alert", width=2.5, opacity=0.3, layer=Layer.ALERT)


@dataclass(frozen=True, eq=False)
class Scene:
    """Marks on a surface whose south-west corner is the origin.

    `scales` are the ruler's readings, each a factor and a sign; `nudge` is an arrow key's step.
    """

    width: float
    depth: float
    marks: tuple[Mark, ...]
    scales: tuple[tuple[float, str], ...] = ((1, ""),)
    nudge: float = 0.1

    @property
    def margin(self) -> float:
        """The room round the surface for its edge numbers."""
        return 0.032 * max(self.width, self.depth)

    @property
    def legend(self) -> list[Role]:
        return list({mark.role.name: mark.role for mark in self.marks if mark.role.name}.values())

    def plus(self, marks: Iterable[Mark]) -> Self:
        """The scene with more marks."""
        return replace(self, marks=(*self.marks, *marks))

    def still(self) -> Self:
        """The scene with nothing to drag."""
        return replace(
            self, marks=tuple(replace(m, movable=False, turnable=False) if m.movable else m for m in self.marks)
        )

    def faulted(self, objections: Iterable[Objection]) -> Self:
        """The scene with a red mark for each objection that has a place."""
        return self.plus(Mark(each.where, FAULT) for each in objections if each.where is not None)

    def __repr__(self) -> str:
        return f"<Scene {self.width:g} × {self.depth:g}>"

    def _repr_png_(self) -> bytes:
        from kit.draw.picture import picture

        return picture(self)


class Pictured:
    """Something with a scene, which a notebook shows as a picture that needs no kernel."""

    def scene(self) -> Scene:
        """A picture of it."""
        raise NotImplementedError

    def _repr_png_(self) -> bytes:
        return self.scene()._repr_png_()
