"""Shapes with roles, in inks that each have a light and a dark theme.

The sides and the alert take Okabe and Ito's hues, which colour-blind players can tell apart.
Terrain is told apart by its texture, so nothing depends on colour alone.
"""

import re
from collections.abc import Callable, Hashable
from dataclasses import KW_ONLY, dataclass
from enum import IntEnum
from functools import cached_property
from typing import TypeVar, cast

import numpy as np
import shapely
from shapely import Geometry

from kit.play.objections import impossible

T = TypeVar("T")

PALETTE = {
    "paper": ("#fffdf7", "#1d1c19"),
    "ink": ("#33302a", "#e9e4d6"),
    "pencil": ("#7c7462", "#a39b88"),
    "table": ("#f1e7cd", "#3a362c"),
    "grid": ("#dfd2b0", "#4a4537"),
    "sand": ("#ead49c", "#5c5032"),
    "ochre": ("#dcbf8c", "#66532f"),
    "earth": ("#8a6234", "#d1a870"),
    "stone": ("#d3cdc0", "#55524b"),
    "slate": ("#5f5a52", "#bdb7aa"),
    "salt": ("#f8f6ef", "#6c6a62"),
    "grass": ("#cfdcab", "#414f31"),
    "leaf": ("#4d7340", "#a3c78c"),
    "water": ("#aed3e3", "#2c5568"),
    "deep": ("#37799b", "#86c0dc"),
    "blue": ("#0072b2", "#56b4e9"),
    "red": ("#c24e00", "#f08a3c"),
    "green": ("#008a64", "#3fcfa3"),
    "amber": ("#e69f00", "#f0c94a"),
    "violet": ("#a8508a", "#e0a0c8"),
    "yellow": ("#f0e442", "#e8dc50"),
    "pink": ("#f7b6d2", "#f2a3c6"),
    "alert": ("#d0182b", "#ff6b74"),
    "night": ("#6f8fe8", "#0a1340"),
}

LIGHT = {name: light for name, (light, _) in PALETTE.items()}

# On paper the ground takes little ink, and the two sides differ in shade as well as hue, for a printer with only black.
PRINTED = LIGHT | {
    "paper": "#ffffff",
    "ink": "#1d1b17",
    "pencil": "#665f50",
    "table": "#fcf9f0",
    "grid": "#e4dcc6",
    "blue": "#004a80",
    "red": "#dd6f1c",
    "night": "#bcc8f0",
}


def span_of(width: float, depth: float) -> float:
    """How much of a surface lies across the picture that it just fits, a picture being three wide by two high."""
    return max(width, 1.5 * depth)


def take_apart(shape: Geometry) -> tuple[list[list[np.ndarray]], list[np.ndarray]]:
    """A shape's polygons, each as its rings with the outer one first, and its lines. Points draw nothing."""
    if shape.is_empty:
        return [], []
    match shape.geom_type:
        case "Polygon":
            rings = shapely.get_rings(shapely.orient_polygons(shape))
            return [[shapely.get_coordinates(ring) for ring in rings]], []
        case "LineString" | "LinearRing":
            return [], [shapely.get_coordinates(shape)]
        case "MultiLineString":
            corners, line = shapely.get_coordinates(shapely.get_parts(shape), return_index=True)
            return [], np.split(corners, np.flatnonzero(np.diff(line)) + 1)
        case "Point":
            return [], []
    parts = [take_apart(part) for part in shapely.get_parts(shape)]
    return [area for areas, _ in parts for area in areas], [line for _, lines in parts for line in lines]


class Layer(IntEnum):
    """From the bottom up. Within a layer, areas are drawn in order and then lines."""

    GROUND = 0
    TERRAIN = 1
    OVERLAY = 2
    TOKENS = 3
    ALERT = 4


@dataclass(frozen=True)
class Role:
    """How one sort of thing is drawn, in the palette's inks or colours like "#ff8800". A name is for the legend."""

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

    def __post_init__(self) -> None:
        for ink in (self.fill, self.line, self.text):
            if ink and ink not in PALETTE and not re.fullmatch("#[0-9a-fA-F]{6}", ink):
                mend = f"Give a colour such as '#ff8800', or to follow the theme choose from {', '.join(PALETTE)}."
                raise impossible("Inks", f"{ink!r:.40} is not one of the map's inks. {mend}")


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

    def remembered(self, work: Callable[..., T], *arguments: Hashable) -> T:
        """`work(self, *arguments)`, done only once, so that a mark that is drawn again costs nothing."""
        key = work, arguments
        if key not in self._answers:
            self._answers[key] = work(self, *arguments)
        return cast(T, self._answers[key])

    @cached_property
    def _answers(self) -> dict[Hashable, object]:
        return {}

    @cached_property
    def is_compact(self) -> bool:
        """Whether it fills enough of its box for the box to stand for it."""
        west, south, east, north = self.bounds
        return bool(self.shape.area > 0.55 * (east - west) * (north - south))


FAULT = Role("", fill="alert", line="alert", width=2.5, opacity=0.3, layer=Layer.ALERT)
