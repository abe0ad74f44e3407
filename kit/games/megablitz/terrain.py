"""How Megablitz terrain looks, and what it does."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import shapely
from shapely import Geometry

from kit.draw import textures
from kit.draw.marks import Layer, Mark, Role
from kit.draw.scene import Scene
from kit.draw.terrain import LOOKS, Look, bare_scene, hatched, pen_for, piece_marks
from kit.games.megablitz.ground import Terrain, terrain_of
from kit.table.geometry.outlines import long_sides
from kit.table.table import Piece, Table
from kit.table.units import Unit

SCALE_BAR = Role(line="pencil", width=1.5, layer=Layer.OVERLAY)
SCALE_WORDS = Role(layer=Layer.OVERLAY, text="pencil", size=10, inline=True)


def _sleepers(area: Geometry, pen: float) -> Geometry:
    rail = long_sides(max(shapely.get_parts(area), key=shapely.area))[0]
    return textures.hachures(rail, 4 * area.area / area.length, 0.6 * pen).intersection(area)


# From the bottom up, so that a bridge lies over its river and its road.
TERRAIN = {
    Terrain.HILL: (LOOKS["hill"], "No effect"),
    Terrain.WATER: (LOOKS["river"], "Only boats, and amphibians under Attack or Retreat"),
    Terrain.RIVER: (LOOKS["river"], "Crossed by a bridge, or by amphibians under Attack or Retreat"),
    Terrain.WOOD: (replace(LOOKS["wood"], layer=Layer.GROUND), "Air recce is at -2"),
    Terrain.BUILT_UP: (
        Look("stone", "slate", hatched(45), Layer.GROUND),
        "M or A fighting uses LOG; air recce is at -2",
    ),
    Terrain.RAILWAY: (Look("salt", "slate", _sleepers), "Trains keep to it"),
    Terrain.ROAD: (Look("ochre", "earth"), "Vehicles use the second of their two rates"),
    Terrain.BRIDGE: (Look("slate", "ink", layer=Layer.OVERLAY), "Carries troops and trains over water"),
}
_UNNAMED = (Terrain.ROAD, Terrain.RAILWAY, Terrain.BRIDGE, Terrain.RIVER)


def terrain_marks(piece: Piece, pen: float, label: str, movable: bool = False) -> tuple[Mark, ...]:
    look, effect = TERRAIN[kind := terrain_of(piece)]
    look = LOOKS.get(piece.kind, look) if kind is Terrain.HILL else look
    tip = f"{piece.name}\n{piece.kind}\n{effect}"
    return piece_marks(piece, pen, look, "" if kind in _UNNAMED else label, tip, movable)


@lru_cache(maxsize=8)
def terrain_scene(table: Table, km: float) -> Scene:
    pieces = sorted(table, key=lambda each: list(TERRAIN).index(terrain_of(each)))
    marks = [mark for piece in pieces for mark in terrain_marks(piece, pen_for(table), piece.name)]
    return in_kilometres(replace(bare_scene(table), nudge=km / 10).plus(marks), table.unit, km)


def in_kilometres(scene: Scene, unit: Unit, km: float) -> Scene:
    """A scene with a scale bar, and a ruler that reads in kilometres first."""
    return replace(scene, scales=((1 / km, " km"), (1, unit.sign))).plus(_scale_bar(scene, km))


def _scale_bar(scene: Scene, km: float) -> Iterator[Mark]:
    y, tick = scene.depth + scene.margin / 3, scene.margin / 4
    count = max(1, min(5, int(scene.width / km / 2)))
    ticks = [[(n * km, y), (n * km, y + tick)] for n in range(count + 1)]
    yield Mark(shapely.MultiLineString([[(0, y), (count * km, y)], *ticks]), SCALE_BAR)
    yield Mark(shapely.Point(count * km + scene.margin, y + tick / 2), SCALE_WORDS, f"{count} km")
