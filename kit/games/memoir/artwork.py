"""How a board looks in daylight. Each tile and unit is drawn about the origin, on a hex that is one unit across."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np
import shapely
from shapely import Geometry

from kit.draw import textures
from kit.draw.marks import Layer, Mark, Role
from kit.draw.terrain import NUMBERS
from kit.games.memoir.pieces import CROWNED, GRIDS, Arm, BoardFace, BoardType, Piece, Side, Slot, Tile, Unit
from kit.play.names import counted
from kit.table.geometry.hexes import Grid, Hex, hexagon
from kit.table.geometry.shapes import carried, moved, rectangle

Art = Iterator[tuple[Geometry, Role]]
"""Shapes from the bottom up. The first is the one that the mouse takes hold of."""

HEX = hexagon()
INKS = {Side.ALLIES: "blue", Side.AXIS: "red", None: "pencil"}

# The fill, its opacity and the ink of the symbols, for the kinds that cover their hex.
GROUNDS = {
    "woods": ("leaf", 0.38, "leaf"),
    "hedgerow": ("grass", 1, "leaf"),
    "hill": ("ochre", 1, "earth"),
    "mountain": ("ochre", 1, "ink"),
    "high ground": ("ochre", 0.5, "earth"),
    "town": ("stone", 1, "slate"),
    "fortress": ("stone", 1, "ink"),
    "ruins": ("stone", 1, "slate"),
    "cemetery": ("grass", 1, "slate"),
    "dam": ("water", 1, "ink"),
    "water": ("water", 1, "deep"),
    "marsh": ("water", 0.5, "deep"),
    "oasis": ("water", 0.8, "leaf"),
    "trenches": ("sand", 1, "earth"),
    "beach": ("sand", 1, "earth"),
}
SYMBOLS: dict[str, textures.Symbol] = {
    "woods": textures.TREE,
    "water": textures.WAVE,
    "marsh": textures.TUFT,
    "oasis": textures.PALM,
    "trenches": [[(-1.2, -0.5), (-0.4, -0.5), (-0.4, 0.5), (0.4, 0.5), (0.4, -0.5), (1.2, -0.5)]],
    "beach": textures.SPECK,
    "mountain": [[(-1.2, -0.8), (0, 1), (1.2, -0.8)]],
    "high ground": textures.SPECK,
    "fortress": [[(-1, -1), (-1, 1), (-0.4, 1), (-0.4, 0.3), (0.4, 0.3), (0.4, 1), (1, 1), (1, -1), (-1, -1)]],
    "ruins": [[(-1, 0.8), (-1, -0.8), (0.2, -0.8)], [(0.3, 0.8), (1, 0.8), (1, 0)]],
    "cemetery": [[(0, -1), (0, 1)], [(-0.6, 0.4), (0.6, 0.4)]],
    "dam": [[(-1.2, 0.4), (1.2, 0.4)], *([(x, 0.4), (x, -0.6)] for x in (-0.8, 0, 0.8))],
    "hedgehog": [[(-1, -1), (1, 1)], [(-1, 1), (1, -1)], [(0, -1.2), (0, 1.2)]],
}
# The width, fill and edge of the kinds that run from edge to edge.
WAYS = {
    "river": (0.44, "water", "deep"),
    "wadi": (0.4, "sand", "earth"),
    "road": (0.17, "salt", "pencil"),
    "railway": (0.04, "slate", ""),
    "airfield": (0.34, "stone", "slate"),
}
# The edges that a way leaves by, in degrees from its orientation, by how its name ends.
EXITS = {"curved?": (-60, 60), "fl": (0, 180, 60), "fr": (0, 180, -60), "y": (0, 120, 240), "x": (0, 180, 60, 240)}
# The length, breadth and fill of each structure.
STRUCTURES = {
    "bridge": (0.86, 0.26, "earth"),
    "ford": (0.42, 0.42, "sand"),
    "bunker": (0.76, 0.56, "slate"),
    "roadblock": (0.74, 0.12, "ink"),
    "train": (0.84, 0.22, "slate"),
    "ship": (0.86, 0.3, "slate"),
}
UNKNOWN = Role("unknown", fill="paper", line="pencil", opacity=0.7, dashed=True)

_OVAL = [(0.75 * x, 0.55 * y) for x, y in shapely.Point(0, 0).buffer(1, quad_segs=4).exterior.coords]
INSIGNIA: dict[Arm | None, textures.Symbol] = {
    Arm.INFANTRY: [[(-0.8, -0.7), (0.8, 0.7)], [(-0.8, 0.7), (0.8, -0.7)]],
    Arm.ARMOUR: [_OVAL],
    Arm.ARTILLERY: [[(x * share / 2.4, y * share) for x, y in _OVAL] for share in (0.9, 0.55, 0.2)],
    Arm.VEHICLE: [[(-0.7, -0.5), (0.7, -0.5), (0.7, 0), (0.2, 0.5), (-0.7, 0.5), (-0.7, -0.5)]],
    None: [[(-0.25, 0.45), (0, 0.7), (0.25, 0.45), (0, 0.1), (0, -0.2)], [(0, -0.5), (0, -0.7)]],
}
_WING = [
    (0, 0.34),
    (0.06, 0.26),
    (0.06, 0.15),
    (0.38, 0.07),
    (0.38, -0.03),
    (0.06, -0.04),
    (0.04, -0.22),
    (0.16, -0.33),
]
PLANE = shapely.Polygon([*_WING, *((-x, y) for x, y in _WING[:0:-1])])


LAND = Role(fill="grass", opacity=0.5, layer=Layer.GROUND)
SURFACES = {
    BoardFace.COUNTRY: LAND,
    BoardFace.BEACH: LAND,
    BoardFace.WINTER: Role(fill="salt", opacity=0.7, layer=Layer.GROUND),
    BoardFace.DESERT: Role(fill="table", layer=Layer.GROUND),
}
SHORE = (
    Role("beach", fill="sand", layer=Layer.GROUND),
    Role("shallows", fill="water", opacity=0.55, layer=Layer.GROUND),
    Role("sea", fill="water", layer=Layer.GROUND),
)
SHORE_ROWS = {9: (4, 7, 8), 17: (11, 14, 15)}  # where each of those begins, by the board's rows
SECTIONS = (4, 9, 13, 17, 22)  # hexes from the left edge

EDGES = Role(line="pencil", width=0.5, layer=Layer.GROUND)
SECTION = Role(line="pencil", width=1.5, dashed=True, layer=Layer.GROUND)
SPECIAL = Role("special forces", fill="yellow", line="ink", layer=Layer.TOKENS)
MEDAL = Role("medal", fill="amber", line="ink", width=0.8, layer=Layer.TOKENS)
MARKER = Role("marker", fill="violet", line="paper", width=0.8, layer=Layer.TOKENS)
PLACE_NAME = Role(size=10.5)


def star(size: float) -> Geometry:
    return shapely.Polygon([carried((0, size * (1, 0.44)[n % 2]), turn=36 * n) for n in range(10)])


def tile_art(name: str, slot: Slot, orientation: int) -> tuple[tuple[Geometry, Role], ...]:
    tile, turn = Tile(name, (0, 0), slot), 60 * (orientation - 1)
    kind, name = tile.kind or "", name.strip().lower()
    if kind in GROUNDS:
        art = _ground(kind, name, turn)
    elif kind in WAYS:
        art = _way(kind, name, turn)
    elif kind in STRUCTURES:
        art = _structure(kind, turn)
    elif kind:
        art = _obstacle(kind, turn)
    else:
        art = iter([(hexagon(scale=0.96 if slot is Slot.TERRAIN else 0.8), UNKNOWN)])
    # A layer's lines are drawn over all its areas, so terrain needs a layer below the things that stand on it.
    layer = Layer.GROUND if slot is Slot.TERRAIN else Layer.TERRAIN
    drawn = tuple((shape, replace(role, layer=layer)) for shape, role in art)
    # What stands on a hex has an unseen token round it, which the mouse takes hold of and place names keep off.
    return drawn if slot is Slot.TERRAIN else ((drawn[0][0].convex_hull, Role(layer=Layer.TOKENS)), *drawn)


def unit_art(unit: Unit, figures: int) -> Art:
    """A counter with a pip for each figure. The Allies' is round at the corners, so that colour isn't all."""
    ink, name = INKS[unit.side], unit.side.capitalize() if unit.side else "unknown"
    body, device = (
        Role(name, fill=ink, line="paper", layer=Layer.TOKENS),
        Role(line="paper", width=1.4, layer=Layer.TOKENS),
    )
    if unit.flies:
        yield moved(PLANE, turn=0 if unit.side is Side.ALLIES else 180), body
        return
    counter = shapely.box(-0.28, -0.25, 0.28, 0.2)
    yield counter.buffer(-0.12).buffer(0.12, quad_segs=4) if unit.side is Side.ALLIES else counter, body
    yield shapely.MultiLineString([np.array(line) * (0.22, 0.15) + (0, 0.04) for line in INSIGNIA[unit.arm]]), device
    pitch = min(0.105, 0.44 / figures)
    pips = [rectangle((pitch * (n - (figures - 1) / 2), -0.16), 0.64 * pitch, 0.07) for n in range(figures)]
    yield shapely.MultiPolygon(pips), Role(fill="paper", layer=Layer.TOKENS)
    if unit.special:
        yield rectangle((-0.26, 0.17), 0.16, 0.16, 45), SPECIAL


def _ring(count: int, radius: float, first: float = 90) -> list[tuple[float, float]]:
    """Spots round the rim, where a unit doesn't hide them."""
    return [carried((radius, 0), turn=first + 360 * n / count) for n in range(count)]


def _strewn(symbol: textures.Symbol, spots: list[tuple[float, float]], size: float) -> Geometry:
    return shapely.MultiLineString([np.array(stroke) * size + spot for spot in spots for stroke in symbol])


def _ground(kind: str, name: str, turn: float) -> Art:
    fill, opacity, ink = GROUNDS[kind]
    yield HEX, Role(kind, fill=fill, opacity=opacity)
    if name in ("hillroad", "hillcurve"):
        yield list(_way("road", name, turn))[1]
    spots = [(0.0, 0.0), *_ring(6, 0.36)]
    match CROWNED.get(name, kind):
        case "hill":
            yield (
                shapely.MultiLineString([shapely.LineString([*_ring(18, r), (0, r)]) for r in (0.42, 0.27, 0.12)]),
                Role(line=ink),
            )
        case "town":
            houses = [rectangle(spot, 0.17, 0.12, 25 * n) for n, spot in enumerate(spots)]
            yield shapely.MultiPolygon(houses), Role(fill="slate")
        case "hedgerow":
            yield shapely.MultiLineString([hexagon(scale=0.8).exterior, [(-0.4, 0), (0.4, 0)]]), Role(line=ink, width=3)
        case drawn:
            symbol = textures.PALM if name in ("palmtrees", "pjungle") else SYMBOLS[drawn]
            yield _strewn(symbol, spots, 0.09), Role(line=GROUNDS[drawn][2])


def _way(kind: str, name: str, turn: float) -> Art:
    width, fill, edge = WAYS[kind]
    exits = next((each for ending, each in EXITS.items() if re.search(f"{ending}$", name)), (0, 180))
    first, *others = (np.array(carried((0.5, 0), turn=turn + angle)) for angle in exits)
    along = np.linspace(0, 1, 9)[:, None]
    curves = [[first * 1.1, *(first * (1 - along) ** 2 + end * along**2), end * 1.1] for end in others]
    if len(exits) > 2:
        curves = [[(0, 0), end * 1.1] for end in (first, *others)]
    line = shapely.MultiLineString(curves)
    band = line.buffer(width / 2, quad_segs=3)
    yield HEX, Role()
    yield band.intersection(HEX), Role(kind, fill=fill)
    if edge:
        yield band.boundary.intersection(HEX), Role(line=edge)
    else:
        sleepers = [textures.hachures(side, 0.09, 0.06) for side in (line, line.reverse())]
        yield shapely.union_all(sleepers).intersection(HEX), Role(line=fill)


def _structure(kind: str, turn: float) -> Art:
    length, breadth, fill = STRUCTURES[kind]
    # A bridge's six orientations share half a circle, clockwise from north and south.
    facing = 90 - turn / 2 if kind == "bridge" else 0 if kind in ("bunker", "ford") else turn
    yield rectangle((0, 0), length, breadth, facing), Role(kind, fill=fill, line="ink", dashed=kind == "ford")
    if kind == "bunker":
        yield rectangle((0, 0), length - 0.24, breadth - 0.24), Role(fill="stone")


def _obstacle(kind: str, turn: float) -> Art:
    if kind == "sandbags":
        ahead = 0.36 if turn else -0.38
        bags = [
            shapely.Point(x, ahead * (1 - x * x * 2)).buffer(0.075, quad_segs=3) for x in (-0.24, -0.08, 0.08, 0.24)
        ]
        yield shapely.MultiPolygon(bags), Role(kind, fill="sand", line="earth", width=1.2)
    elif kind == "wire":
        along = np.linspace(-np.pi, 11 * np.pi, 60)
        coil = np.column_stack([along / (16 * np.pi) - 0.31 + 0.06 * np.sin(along), 0.07 * np.cos(along) - 0.3])
        yield shapely.LineString(coil), Role(kind, line="ink")
    else:
        yield _strewn(SYMBOLS[kind], _ring(3, 0.35, 30), 0.075), Role(kind, line="slate", width=1.8)


def key_of(piece: Piece) -> str:
    return f"{piece.slot} {piece.at[0]} {piece.at[1]}"


def board_area(grid: Grid, first_row: int = 0, last_row: int = 99) -> Geometry:
    hexes = [grid.outline(at) for at in grid.hexes if first_row <= at[0] <= last_row]
    return shapely.union_all(hexes, grid_size=1e-6)


@cache
def surface_marks(board_type: BoardType, face: BoardFace) -> tuple[Mark, ...]:
    grid = GRIDS[board_type]
    firsts = (0, *SHORE_ROWS[grid.rows]) if face is BoardFace.BEACH else (0,)
    bands = zip((SURFACES[face], *SHORE), firsts, (*firsts[1:], grid.rows), strict=False)
    aside = -0.017 * max(grid.across, grid.depth)
    numbers = [((aside, grid.centre((row, 0))[1]), row) for row in range(grid.rows)]
    numbers += [(((col + 1) / 2, grid.depth - aside), col) for col in range(0, grid.last_col + 1, 2)]
    return (
        Mark(board_area(grid).buffer(0.001, join_style="mitre"), Role(fill="paper", layer=Layer.GROUND)),
        *(Mark(board_area(grid, first, after - 1), role) for role, first, after in bands),
        *(Mark(shapely.Point(spot), NUMBERS, str(number)) for spot, number in numbers),
    )


@cache
def grid_marks(grid: Grid) -> tuple[Mark, ...]:
    edges = shapely.union_all([grid.outline(at).exterior for at in grid.hexes], grid_size=1e-6)
    sections = [[(x, 0.29), (x, grid.depth - 0.29)] for x in SECTIONS if x < grid.across]
    return Mark(shapely.line_merge(edges), EDGES), Mark(shapely.MultiLineString(sections), SECTION)


def _placed(
    piece: Piece, art: Iterable[tuple[Geometry, Role]], grid: Grid, tip: str, movable: bool
) -> tuple[Mark, ...]:
    body, *details = (Mark(moved(shape, grid.centre(piece.at)), role) for shape, role in art)
    label = "" if piece.known else piece.name or "no name"
    role = replace(body.role, size=9.5, inline=piece.slot is Slot.TERRAIN)
    tip, turnable = f"{tip}\n{piece.name} at {piece.at}", movable and isinstance(piece, Tile)
    return Mark(body.shape, role, label, tip, key=key_of(piece), movable=movable, turnable=turnable), *details


@lru_cache(maxsize=2048)
def tile_marks(tile: Tile, grid: Grid, movable: bool) -> tuple[Mark, ...]:
    art = tile_art(tile.name, tile.slot, tile.orientation)
    return _placed(tile, art, grid, (tile.kind or "unknown tile").capitalize(), movable)


@lru_cache(maxsize=2048)
def unit_marks(unit: Unit, grid: Grid, figures: int) -> tuple[Mark, ...]:
    tip = str(unit) if unit.flies else f"{unit.title if unit.known else 'Unknown unit'}, {counted(figures, 'figure')}"
    return _placed(unit, unit_art(unit, figures), grid, tip, movable=True)


def note_marks(grid: Grid, labels: dict[Hex, str], tags: dict[Hex, list[str]]) -> list[Mark]:
    """The scenario's markers, in the corners of their hexes, and its place names."""
    marks = []
    for at, names in tags.items():
        for number, name in enumerate(names[:6]):
            medal, spot = name.lower().startswith("medal"), carried((0.42, 0), grid.centre(at), 30 - 60 * number)
            shape = star(0.16) if medal else shapely.Point(0, 0).buffer(0.1, quad_segs=3)
            tip, key = f"Marker\n{name} at {at}", f"marker {at} {number}"
            marks.append(Mark(moved(shape, spot), MEDAL if medal else MARKER, tip=tip, key=key))
    for (row, col), words in labels.items():
        on_the_board = min(max(row, 0), grid.rows - 1), min(max(col, 0), grid.last_col)
        marks.append(Mark(grid.outline(on_the_board, 0.5), PLACE_NAME, words))
    return marks
