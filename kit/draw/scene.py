"""A drawing as data, for either renderer."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from kit.draw.labels import MAP_PIXELS, Label, place_labels
from kit.draw.marks import FAULT, Mark, Role, span_of
from kit.play.objections import Objection


@dataclass(frozen=True, eq=False)
class Scene:
    """Marks on a surface whose south-west corner is the origin.

    `scales` are the ruler's readings, each a factor and a sign; `nudge` is an arrow key's step. On the live map
    alone, a `backdrop` is the address of a picture that lies under the whole surface.
    """

    width: float
    depth: float
    marks: tuple[Mark, ...]
    scales: tuple[tuple[float, str], ...] = ((1, ""),)
    nudge: float = 0.1
    backdrop: str = ""
    # The selection's: the "points" of a "box", anticlockwise, which stretch it; or "runs" of points that move singly.
    grips: dict[str, Any] | None = None
    pixels: float = MAP_PIXELS  # across the narrowest map on which its labels must keep apart

    @property
    def margin(self) -> float:
        """The room round the surface for its edge numbers."""
        return 0.032 * max(self.width, self.depth)

    @property
    def legend(self) -> list[Role]:
        return list({mark.role.name: mark.role for mark in self.marks if mark.role.name}.values())

    @cached_property
    def labels(self) -> list[Label]:
        return place_labels(self.marks, self.width, self.depth, self.pixel)

    @property
    def drawn(self) -> list[Mark]:
        """The marks that show or can be pointed at, and the labels' leaders."""
        shown = (mark for mark in self.marks if mark.role.fill or mark.role.line or mark.key or mark.tip)
        return [*shown, *(label.leader for label in self.labels if label.leader)]

    @property
    def pixel(self) -> float:
        """The length that stands for a pixel when the labels are laid out."""
        return span_of(self.width, self.depth) / self.pixels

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

    def picture(self, form: str = "png", title: str = "", dpi: int = 100) -> bytes:
        """The scene and its legend as a PNG, SVG or PDF."""
        from kit.draw.picture import picture

        return picture(self.drawn, self.labels, self.legend, self.width, self.depth, self.margin, form, title, dpi)

    def _repr_png_(self) -> bytes:
        return self.picture()


class Pictured:
    """Something with a scene, which a notebook shows as a picture that needs no kernel."""

    def scene(self) -> Scene:
        """A picture of it."""
        raise NotImplementedError

    def _repr_png_(self) -> bytes:
        return self.scene()._repr_png_()
