"""How a table and its terrain look, whatever the game."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import shapely
from shapely import Geometry
from shapely.ops import substring

from kit.draw import textures
from kit.draw.marks import Layer, Mark, Role, span_of
from kit.draw.scene import Scene
from kit.table.geometry.shapes import rectangle
from kit.table.table import Annotation, Kind, Piece, Table
from kit.table.units import Unit

Texture = Callable[[Geometry, float], Geometry]
"""Lines for an area, given the pen: a length that looks like an inch of a six-foot table."""


@dataclass(frozen=True)
class Look:
    """A kind of terrain's inks and texture."""

    fill: str
    line: str
    texture: Texture | None = None
    layer: Layer = Layer.TERRAIN
    dashed: bool = False
    opacity: float = 1
    inline: bool = False  # its name is lettered across it


def strewn(*symbols: textures.Symbol, size: float = 0.4, spacing: float = 1.5) -> Texture:
    return lambda area, pen: textures.scatter(area, symbols, size * pen, spacing * pen)


def hatched(angle: float, spacing: float = 0.6) -> Texture:
    return lambda area, pen: textures.hatch(area, spacing * pen, angle)


def contoured(area: Geometry, pen: float) -> Geometry:
    height = shapely.maximum_inscribed_circle(area, pen / 4).length
    rings = [area.buffer(-height * share, quad_segs=3).boundary for share in (0.3, 0.6)]
    return shapely.union_all(rings)


def crossed(area: Geometry, pen: float) -> Geometry:
    corners = shapely.get_coordinates(shapely.oriented_envelope(area))
    return shapely.MultiLineString([corners[[0, 2]], corners[[1, 3]]]).intersection(area)


def _sunken(area: Geometry, pen: float) -> Geometry:
    return textures.hachures(shapely.orient_polygons(area).boundary, 0.9 * pen, 0.6 * pen)


def _craggy(area: Geometry, pen: float) -> Geometry:
    floor = textures.scatter(area.buffer(-pen / 2), [textures.ROCK], 0.35 * pen, 1.7 * pen)
    return shapely.GeometryCollection([_sunken(area, pen), floor])


def _walled(area: Geometry, pen: float) -> Geometry:
    bailey = area.buffer(-0.55 * pen, join_style="mitre")
    return shapely.GeometryCollection([bailey.boundary, textures.scatter(bailey, [_HOUSE], 0.45 * pen, 2 * pen)])


def _barbed(area: Geometry, pen: float) -> Geometry:
    return textures.strung(area, textures.BARB, 0.35 * pen, 0.9 * pen)


def _dug(area: Geometry, pen: float) -> Geometry:
    return textures.hachures(shapely.orient_polygons(area).boundary, 0.35 * pen, 0.45 * pen)


def _roofed(area: Geometry, pen: float) -> Geometry:
    roof = area.buffer(-0.35 * pen, join_style="mitre")
    return shapely.GeometryCollection([roof.boundary, textures.hatch(area, 0.35 * pen) & roof])


_PEAK: textures.Symbol = [[(-1.1, -0.7), (-0.1, 0.9), (1.1, -0.7)], [(-0.1, 0.9), (0.2, -0.3)]]
_FIR: textures.Symbol = [[(-0.7, -0.5), (0, 1.1), (0.7, -0.5), (-0.7, -0.5)], [(0, -0.5), (0, -1.1)]]
_BUSH: textures.Symbol = [[(-0.8, 0.3), (0, -0.5), (0.8, 0.3)], [(0, -0.5), (0, 0.6)]]
_HOUSE: textures.Symbol = [[(-0.8, -0.8), (0.8, -0.8), (0.8, 0.2), (0, 1), (-0.8, 0.2), (-0.8, -0.8)]]
_BROKEN_WALL: textures.Symbol = [[(-1, 1), (-1, -1), (1, -1), (1, -0.2)]]
_FURROWS: textures.Symbol = [[(-1, y), (1, y)] for y in (-0.6, 0, 0.6)]

LOOKS = {
    "hill": Look("ochre", "earth", contoured, Layer.GROUND),
    "river": Look("water", "deep", strewn(textures.WAVE, size=0.35, spacing=1.2), Layer.GROUND),
    "road": Look("salt", "pencil", dashed=True),
    "building": Look("slate", "ink"),
    "wall": Look("slate", "ink"),
    "wood": Look("grass", "leaf", strewn(textures.TREE)),
    "palm grove": Look("grass", "leaf", strewn(textures.PALM, size=0.45)),
    "crops": Look("grass", "leaf", hatched(20)),
    "soft sand": Look("sand", "earth", strewn(textures.DUNE, spacing=1.3), dashed=True),
    "wadi": Look("sand", "", strewn(textures.SPECK, spacing=0.8)),
    "escarpment": Look("ochre", ""),
    "oasis": Look("water", "deep", strewn(textures.WAVE, size=0.35, spacing=1.2)),
    "wreckage": Look("stone", "slate", strewn(textures.HULK, size=0.45, spacing=1.8), dashed=True),
    "uneven ground": Look("sand", "earth", strewn(textures.DASH, textures.SPECK, spacing=1), dashed=True),
    "village": Look("salt", "pencil", dashed=True),
    "minefield": Look("sand", "alert", strewn(textures.MINE, spacing=1.3), dashed=True, opacity=0.45),
    "wire": Look("stone", "slate", _barbed, dashed=True, opacity=0.3),
    "trench": Look("ochre", "earth", _dug),
    "bunker": Look("stone", "ink", _roofed),
    "ruin": Look("stone", "ink", strewn(_BROKEN_WALL, textures.ROCK, size=0.3, spacing=0.9), dashed=True),
    "deployment area": Look("blue", "blue", layer=Layer.GROUND, dashed=True, opacity=0.1, inline=True),
    "objective": Look("amber", "ink", crossed, Layer.OVERLAY),
    # The terrain of ancient battles.
    "open area": Look("", "pencil", dashed=True),
    "dead ground": Look("table", "pencil", _sunken),
    "hills": Look("ochre", "earth", contoured),
    "brush": Look("grass", "leaf", strewn(_BUSH, size=0.35), dashed=True),
    "rough going": Look("stone", "slate", strewn(textures.ROCK, textures.SPECK, size=0.35), dashed=True),
    "gully": Look("sand", "earth", _craggy),
    "fort": Look("stone", "ink", _walled),
    "settlements": Look("salt", "earth", strewn(_FURROWS, _HOUSE, _FURROWS, size=0.45, spacing=1.6)),
    "woods": Look("grass", "leaf", strewn(textures.TREE, spacing=1.7)),
    "marsh": Look("grass", "deep", strewn(textures.TUFT, textures.DASH), dashed=True),
    "mountains": Look("ochre", "slate", strewn(_PEAK, size=0.55, spacing=1.8)),
    "forest": Look("grass", "leaf", strewn(_FIR, size=0.48, spacing=1)),
    "gorge": Look("stone", "ink", _craggy),
    "swamp": Look("water", "leaf", strewn(textures.TUFT, textures.WAVE, spacing=1.3), dashed=True),
    "sandy ground": Look("sand", "earth", strewn(textures.SPECK, spacing=0.8), dashed=True),
    "sand dunes": Look("sand", "earth", strewn(textures.DUNE, size=0.55)),
    "terrained hills": Look("ochre", "earth", contoured),
    "coastal dunes": Look("sand", "earth", strewn(textures.DUNE, _BUSH, size=0.45)),
    "impassable hills": Look("stone", "ink", hatched(45, 0.5)),
    "deep water": Look("water", "deep", strewn(textures.WAVE, spacing=1.6)),
    "streams": Look("water", "deep"),
}
PLAIN = Look("stone", "slate")
COLOURS = {
    "green": ("grass", "leaf"),
    "blue": ("water", "deep"),
    "sand": ("sand", "earth"),
    "brown": ("ochre", "earth"),
    "grey": ("stone", "slate"),
    "white": ("salt", "pencil"),
    "pink": ("pink", "violet"),
}
"""The fill and the line of each colour that a player's own kind may take."""

SURFACE = Role(fill="table", line="pencil", width=1.5, layer=Layer.GROUND)
GRID = Role(fill="grid", layer=Layer.GROUND)
NUMBERS = Role(layer=Layer.GROUND, text="pencil", size=10, inline=True)
BUILDING = Role("building", fill="slate", line="ink")
CLIFF = Role("steep bank", line="earth", width=2.2)
SLOPE = Role(line="earth")
GAP = Role("access gap", line="green", width=3.5)
ANNOTATION = "annotation\n"  # how the key of a label or arrow starts
LETTERING = Role(layer=Layer.OVERLAY, size=13, inline=True)
ARROW = Role(fill="violet", opacity=0.8, layer=Layer.OVERLAY, text="violet", size=12)


def pen_for(table: Table) -> float:
    return span_of(table.width, table.depth) / 72


def look_of(kind: Kind) -> Look:
    """How a player's own kind is drawn."""
    look = LOOKS.get(kind.look or kind.name, PLAIN)
    fill, line = COLOURS.get(kind.colour, (look.fill, look.line))
    return replace(look, fill=fill, line=line)


def table_scene(table: Table) -> Scene:
    """A table with all its pieces in their usual looks."""
    looks, pen = {kind.name: look_of(kind) for kind in table.kinds}, pen_for(table)
    return bare_scene(table).plus(mark for piece in table for mark in piece_marks(piece, pen, looks.get(piece.kind)))


def bare_scene(table: Table, movable: bool = False) -> Scene:
    """A table's surface, with a grid every foot or 30 cm, a ruler in both units, and its labels and arrows."""
    surface, pen = _surface(table.width, table.depth, table.unit), pen_for(table)
    marks = [
        _annotation_mark(each, pen, annotation_key(n) if movable else "") for n, each in enumerate(table.annotations)
    ]
    return surface.plus(marks) if marks else surface


def annotation_key(number: int) -> str:
    return f"{ANNOTATION}{number}"


@lru_cache(maxsize=256)
def _annotation_mark(annotation: Annotation, pen: float, key: str) -> Mark:
    points, text = annotation.points, annotation.text
    if len(points) == 1:
        return Mark(
            rectangle(points[0], (0.8 * len(text) + 1) * pen, 2 * pen), LETTERING, text, key=key, movable=bool(key)
        )
    course = shapely.LineString(points)
    shaft = substring(course, 0, max(course.length - 2 * pen, course.length / 2))
    neck, tip = np.array(shaft.coords[-1]), np.array(points[-1])
    barb = (tip - neck) @ [[0, 0.5], [-0.5, 0]]
    head = shapely.multipoints([tip, neck + barb, neck - barb]).convex_hull
    return Mark(shaft.buffer(0.25 * pen, quad_segs=3) | head, ARROW, text, key=key, movable=bool(key))


@lru_cache(maxsize=8)
def _surface(width: float, depth: float, unit: Unit) -> Scene:
    other = Unit.CM if unit is Unit.INCH else Unit.INCH
    scales = ((1, unit.sign), (unit.mm / other.mm, other.sign))
    scene = Scene(width, depth, (), scales, nudge=0.1 if unit is Unit.INCH else 0.25)
    step: float = 12 if unit is Unit.INCH else 30
    step *= 1 + max(width, depth) // (16 * step)
    xs, ys, aside = np.arange(0, width + 1e-9, step), np.arange(step, depth + 1e-9, step), -scene.margin / 2
    lines = [[(x, 0), (x, depth)] for x in xs if 0 < x < width] + [[(0, y), (width, y)] for y in ys if y < depth]
    # The grid is an area, so that hills and rivers cover it.
    grid = shapely.MultiLineString(lines).buffer(scene.margin / 45, cap_style="flat")
    numbers = [((x, aside), f"{x:g}{unit.sign}" if x == xs[-1] else f"{x:g}") for x in xs]
    numbers += [((aside, y), f"{y:g}") for y in ys]
    return scene.plus(
        [
            Mark(shapely.box(0, 0, width, depth), SURFACE),
            Mark(grid, GRID),
            *(Mark(shapely.Point(spot), NUMBERS, text) for spot, text in numbers),
        ]
    )


def piece_key(name: str, part: int | None = None) -> str:
    """The key of a piece, or of one of its parts. No name holds a line break, so no token's key is the same."""
    return f"piece\n{name}\n{'' if part is None else part}"


def piece_and_part(key: str) -> tuple[str, int | None]:
    """The piece that a key stands for, or "" if it is no piece's, and the number of its part."""
    _, name, part = key.split("\n") if key.startswith("piece\n") else ("", "", "")
    return name, int(part) if part else None


@lru_cache(maxsize=1024)
def piece_marks(
    piece: Piece,
    pen: float,
    look: Look | None = None,
    label: str | None = None,
    tip: str = "",
    movable: bool = False,
) -> tuple[Mark, ...]:
    """A piece's outline, texture and parts; by default in its kind's look, under its name."""
    look = look or LOOKS.get(piece.kind, PLAIN)
    role = Role(
        piece.kind,
        fill=look.fill,
        line=look.line,
        opacity=look.opacity,
        dashed=look.dashed,
        layer=look.layer,
        size=10.5,
    )
    role = replace(role, inline=True, text=look.line, size=13) if look.inline else role
    label, tip = piece.name if label is None else label, tip or f"{piece.name}\n{piece.kind}"
    outline = Mark(piece.shape, role, label, tip, key=piece_key(piece.name), movable=movable, turnable=movable)
    marks = [outline]
    if look.texture:
        ink = Role(line=look.line or "earth", width=0.9, layer=look.layer)
        marks.append(Mark(look.texture(piece.shape, pen), ink))
    return (*marks, *_part_marks(piece, pen, outline))


def _part_marks(piece: Piece, pen: float, outline: Mark) -> Iterator[Mark]:
    if banks := piece.shapes_of("bank"):
        gaps = shapely.union_all(piece.shapes_of("gap")).buffer(pen / 10, cap_style="flat")
        faces = shapely.GeometryCollection([bank.difference(gaps) for bank in banks])
        steep = shapely.MultiLineString([line for line in shapely.get_parts(shapely.get_parts(faces)) if line.length])
        if not steep.is_empty:
            yield Mark(steep, CLIFF)
            yield Mark(textures.hachures(steep, 0.85 * pen, 0.45 * pen), SLOPE)
    for number, part in enumerate(piece.parts):
        if role := {"gap": GAP, "building": BUILDING}.get(part.kind):
            key = piece_key(piece.name, number if outline.movable else None)
            turnable = outline.movable and part.kind == "building"
            yield replace(outline, shape=part.shape, role=role, label="", key=key, turnable=turnable)
