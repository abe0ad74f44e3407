"""How a board looks, with the dark over it and a unit's field of fire."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache

import shapely
from shapely import Geometry

from kit.draw import textures
from kit.draw.marks import Layer, Mark, Role
from kit.draw.scene import Scene
from kit.draw.terrain import NUMBERS
from kit.games.memoir import artwork
from kit.games.memoir.board import GRIDS, Board, BoardFace, BoardType, find
from kit.games.memoir.fire import Firer
from kit.games.memoir.house_rules import HouseRules
from kit.games.memoir.pieces import Piece, Slot, Tile, Unit
from kit.games.memoir.state import State
from kit.play.names import counted
from kit.table.geometry.hexes import Grid, Hex
from kit.table.geometry.shapes import carried, moved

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
MEDAL = Role("medal", fill="amber", line="ink", width=0.8)
MARKER = Role("marker", fill="violet", line="paper", width=0.8)
PLACE_NAME = Role(size=10.5)

FIRE = Role("can fire: its dice", fill="amber", line="amber", width=1.5, opacity=0.2, layer=Layer.OVERLAY)
DARK = Role(
    "denied by darkness", fill="violet", line="violet", width=1.5, opacity=0.27, dashed=True, layer=Layer.OVERLAY
)
HIDDEN = Role("out of sight", line="slate", width=0.8, layer=Layer.OVERLAY)
DICE = Role(fill="paper", opacity=0.9, layer=Layer.OVERLAY, size=13, inline=True)
LINE = Role(line="ink", width=2.5, layer=Layer.ALERT)
HATCH = textures.hatch(artwork.HEX.buffer(-0.05), 0.16)
DARKEST = 0.3  # the opacity of night


def key_of(piece: Piece) -> str:
    return f"{piece.slot} {piece.at[0]} {piece.at[1]}"


def piece_of(board: Board, key: str) -> Piece | None:
    return next((piece for piece in board.pieces if key_of(piece) == key), None)


def board_scene(board: Board, rules: HouseRules, editing: bool = False) -> Scene:
    """A board in daylight. Its units can be dragged and, while `editing`, its tiles."""
    grid = board.grid
    scene = Scene(grid.across, grid.depth, _ground(board.type, board.face), ((1, " hexes"),), nudge=1)
    marks: list[Mark] = []
    for piece in board.pieces:
        if isinstance(piece, Tile):
            marks += _tile_marks(piece, grid, editing)
        else:
            marks += _unit_marks(piece, grid, rules.figures_of(piece))
    return scene.plus([*marks, *_lines(grid), *_notes(grid, tuple(board.labels.items()), _tags(board))])


def battle_scene(state: State, firer: Firer | None = None, target: Hex | None = None, editing: bool = False) -> Scene:
    """The board in the present light, with a unit's field of fire and its line to one hex."""
    grid = state.board.grid
    scene = board_scene(state.board, state.rules, editing)
    if not state.light.full_daylight:
        scene = scene.plus([_night(grid, 1 - (state.light.visibility - 1) / (state.rules.full_daylight - 1))])
    if firer is None:
        return scene
    # Place names would cover the dice.
    scene = replace(scene, marks=tuple(mark for mark in scene.marks if mark.role is not PLACE_NAME))
    scene = scene.plus(_field_marks(firer, grid))
    if target is None or target == firer.unit.at:
        return scene
    objections, line = firer.objections(target), shapely.LineString(map(grid.centre, (firer.unit.at, target)))
    return scene.faulted(objections).plus([Mark(line, replace(LINE, dashed=bool(objections)))])


@cache
def _area(grid: Grid, first_row: int = 0, last_row: int = 99) -> Geometry:
    hexes = [grid.outline(at) for at in grid.hexes if first_row <= at[0] <= last_row]
    return shapely.union_all(hexes, grid_size=1e-6)


@cache
def _ground(board_type: BoardType, face: BoardFace) -> tuple[Mark, ...]:
    grid = GRIDS[board_type]
    firsts = (0, *SHORE_ROWS[grid.rows]) if face is BoardFace.BEACH else (0,)
    bands = zip((SURFACES[face], *SHORE), firsts, (*firsts[1:], grid.rows), strict=False)
    aside = -0.017 * max(grid.across, grid.depth)
    numbers = [((aside, grid.centre((row, 0))[1]), row) for row in range(grid.rows)]
    numbers += [(((col + 1) / 2, grid.depth - aside), col) for col in range(0, grid.last_col + 1, 2)]
    return (
        Mark(_area(grid), Role(fill="paper", layer=Layer.GROUND)),
        *(Mark(_area(grid, first, after - 1), role) for role, first, after in bands),
        *(Mark(shapely.Point(spot), NUMBERS, str(number)) for spot, number in numbers),
    )


@cache
def _lines(grid: Grid) -> tuple[Mark, ...]:
    edges = shapely.union_all([grid.outline(at).exterior for at in grid.hexes], grid_size=1e-6)
    sections = [[(x, 0.29), (x, grid.depth - 0.29)] for x in SECTIONS if x < grid.across]
    return Mark(shapely.line_merge(edges), EDGES), Mark(shapely.MultiLineString(sections), SECTION)


@lru_cache(maxsize=64)
def _night(grid: Grid, depth: float) -> Mark:
    return Mark(_area(grid), Role(fill="night", opacity=DARKEST * depth, layer=Layer.OVERLAY))


def _placed(
    piece: Piece, art: Iterable[tuple[Geometry, Role]], grid: Grid, tip: str, movable: bool
) -> tuple[Mark, ...]:
    body, *details = (Mark(moved(shape, grid.centre(piece.at)), role) for shape, role in art)
    label = "" if piece.known else piece.name or "no name"
    role = replace(body.role, size=9.5, inline=piece.slot is Slot.TERRAIN)
    tip, turnable = f"{tip}\n{piece.name} at {piece.at}", movable and isinstance(piece, Tile)
    return Mark(body.shape, role, label, tip, key=key_of(piece), movable=movable, turnable=turnable), *details


@lru_cache(maxsize=2048)
def _tile_marks(tile: Tile, grid: Grid, movable: bool) -> tuple[Mark, ...]:
    art = artwork.tile_art(tile.name, tile.slot, tile.orientation)
    return _placed(tile, art, grid, (tile.kind or "unknown tile").capitalize(), movable)


@lru_cache(maxsize=2048)
def _unit_marks(unit: Unit, grid: Grid, figures: int) -> tuple[Mark, ...]:
    tip = str(unit) if unit.flies else f"{unit if unit.known else 'Unknown unit'}, {counted(figures, 'figure')}"
    return _placed(unit, artwork.unit_art(unit, figures), grid, tip, movable=True)


def _tags(board: Board) -> tuple[tuple[Hex, tuple[str, ...]], ...]:
    return tuple((at, tuple(names)) for at, names in board.tags.items())


@lru_cache(maxsize=8)
def _notes(
    grid: Grid, labels: tuple[tuple[Hex, str], ...], tags: tuple[tuple[Hex, tuple[str, ...]], ...]
) -> list[Mark]:
    """The scenario's markers, in the corners of their hexes, and its place names."""
    marks = []
    for at, names in tags:
        for number, name in enumerate(names[:6]):
            medal, spot = name.lower().startswith("medal"), carried((0.42, 0), grid.centre(at), 30 - 60 * number)
            shape = artwork.star(0.16) if medal else shapely.Point(0, 0).buffer(0.1, quad_segs=3)
            marks.append(Mark(moved(shape, spot), MEDAL if medal else MARKER, tip=f"Marker\n{name} at {at}"))
    for (row, col), words in labels:
        on_the_board = min(max(row, 0), grid.rows - 1), min(max(col, 0), grid.last_col)
        marks.append(Mark(grid.outline(on_the_board, 0.5), PLACE_NAME, words))
    return marks


def _field_marks(firer: Firer, grid: Grid) -> Iterator[Mark]:
    field = firer.field()
    for at, dice in field.dice.items():
        yield Mark(
            grid.outline(at, 0.9), FIRE, tip=f"{counted(dice, 'die', 'dice')} before terrain\n{_contents(firer, at)}"
        )
        above = 0.36 if find(firer.board, at) else 0
        yield Mark(shapely.Point(carried(grid.centre(at), (0, above))).buffer(0.16), DICE, str(dice))
    for at in field.dark:
        yield Mark(grid.outline(at, 0.9), DARK, tip=f"Denied by darkness\n{firer.objections(at)[0].message}")
    for at in field.hidden:
        yield Mark(
            grid.outline(at, 0.9), Role(layer=Layer.OVERLAY), tip=f"Out of sight\n{firer.objections(at)[0].message}"
        )
        yield Mark(moved(HATCH, grid.centre(at)), HIDDEN)


def _contents(firer: Firer, at: Hex) -> str:
    things = [str(piece) for slot in Slot if (piece := find(firer.board, at, slot))]
    return f"{', '.join(things) or 'open ground'} at {at}"
