"""A board with everything on it: its lines of sight, its picture and its scenario file."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import KW_ONLY, field
from functools import cached_property
from typing import Any

from pydantic import ValidationError

from kit.draw.scene import Pictured, Scene
from kit.files.disk import FilePath, read_bytes, shipped, write_bytes
from kit.games.memoir import m44
from kit.games.memoir.artwork import grid_marks, note_marks, surface_marks, tile_marks, unit_marks
from kit.games.memoir.house_rules import USUAL, HouseRules
from kit.games.memoir.pieces import CROWNED, GRIDS, BoardFace, BoardType, Piece, Slot, Tile, Unit
from kit.play.checked import checked, faults, tidied
from kit.play.frozen import cached_method
from kit.play.house_rules import rules_or
from kit.play.names import choose, counted
from kit.play.objections import BadFile, Illegal, impossible
from kit.table.geometry.hexes import Grid, Hex, crossings, neighbours

EXAMPLE = "memoir-last-light.m44"


@checked
class Board(Pictured):
    """A board and its pieces, with the `source` JSON that it was read from, so that writing loses nothing."""

    type: BoardType = BoardType.STANDARD
    face: BoardFace = BoardFace.COUNTRY
    _: KW_ONLY
    pieces: tuple[Tile | Unit, ...] = ()
    source: str = field(default_factory=lambda: m44.EMPTY, repr=False)

    def __post_init__(self) -> None:
        try:
            hexagons = self.document.board.hexagons
        except ValidationError as error:
            raise Illegal(*faults(error)) from None
        for hexagon in hexagons:
            self.grid.require(hexagon.at)
        for (at, slot), count in Counter((self.grid.require(each.at), each.slot) for each in self.pieces).items():
            if count > 1:
                raise impossible("One to a hex", f"The hex {at} is given its {slot} {count} times. Keep one.")
        object.__setattr__(self, "pieces", tuple(sorted(self.pieces, key=_from_the_bottom)))

    @property
    def grid(self) -> Grid:
        """Its `hexes`, and where each is drawn."""
        return GRIDS[self.type]

    @property
    def document(self) -> m44.Document:
        """Its file, as far as the kit reads it."""
        return m44.document(self.source)

    @cached_property
    def units(self) -> dict[Hex, Unit]:
        """The units and planes, by (row, col)."""
        return {piece.at: piece for piece in self.pieces if isinstance(piece, Unit)}

    @property
    def terrain(self) -> dict[Hex, Tile]:
        """The terrain tiles, by (row, col)."""
        return self._tiles(Slot.TERRAIN)

    @property
    def structures(self) -> dict[Hex, Tile]:
        """The bridges, bunkers and the like, by (row, col)."""
        return self._tiles(Slot.STRUCTURE)

    @property
    def obstacles(self) -> dict[Hex, Tile]:
        """The sandbags, wire and hedgehogs, by (row, col)."""
        return self._tiles(Slot.OBSTACLE)

    @property
    def tags(self) -> dict[Hex, list[str]]:
        """The names of the scenario's medals and other markers, by (row, col)."""
        tags: dict[Hex, list[str]] = {}
        for hexagon in self.document.board.hexagons:
            for tag in hexagon.tags:
                tags.setdefault(hexagon.at, []).append(tag.name)
        return tags

    @property
    def labels(self) -> dict[Hex, str]:
        """The scenario's place names, by (row, col)."""
        lines: dict[Hex, list[str]] = {}
        for label in self.document.board.labels:
            words = (tidied(line) for line in label.text if line)
            lines.setdefault((label.row, label.col), []).extend(filter(None, words))
        # A line that ends in a hyphen runs straight on, as in Colleville-sur-Mer.
        return {at: re.sub(r"(?<=\w-)\n", "", "\n".join(each)).replace("\n", " ") for at, each in lines.items() if each}

    @property
    def unknown(self) -> list[Piece]:
        """The pieces whose names the kit doesn't know, which are kept and drawn plainly."""
        return [piece for piece in self.pieces if not piece.known]

    @property
    def languages(self) -> list[str]:
        """The briefing's languages, with English first."""
        return sorted(self.document.briefings(), key=lambda language: language.lower() != "en")

    def briefing(self, language: str | None = None) -> dict[str, str]:
        """The scenario's text, part by part; by default in English, or else in the first language that it has."""
        if language is None and not self.languages:
            return {}
        return self.document.briefings()[choose(language or self.languages[0], self.languages, "language")]

    @property
    def name(self) -> str:
        """The scenario's title."""
        return tidied(self.briefing().get("name", "Untitled scenario"))

    def sees(self, start: Hex, end: Hex, *, rules: HouseRules | None = None) -> bool:
        """Whether there is a line of sight between two hexes, whatever the light."""
        return not self.blockers(start, end, rules=rules)

    def blockers(self, start: Hex, end: Hex, *, rules: HouseRules | None = None) -> list[Hex]:
        """The hexes that block the line of sight between two, nearest first."""
        return self.sight(rules_or(rules, USUAL)).blockers(self.grid.require(start), self.grid.require(end))

    def scene(self) -> Scene:
        """A picture of the board in daylight."""
        return board_scene(self, USUAL)

    def __repr__(self) -> str:
        contents = f"{counted(len(self.terrain), 'terrain tile')}, {counted(len(self.units), 'unit')}"
        return f"<Board {self.name!r:.80}: {self.type}, {self.face}, {contents}>"

    @cached_property
    def kinds(self) -> dict[Hex, list[str]]:
        """The kinds of all the tiles in each hex that has any."""
        kinds: dict[Hex, list[str]] = {}
        for tile in (piece for piece in self.pieces if isinstance(piece, Tile)):
            kinds.setdefault(tile.at, []).extend(tile.kinds)
        return kinds

    @cached_method(4)
    def sight(self, rules: HouseRules) -> "Sight":
        return Sight(self.grid, self.pieces, rules)

    def _tiles(self, slot: Slot) -> dict[Hex, Tile]:
        return {piece.at: piece for piece in self.pieces if isinstance(piece, Tile) and piece.slot is slot}


def board_scene(board: Board, rules: HouseRules, editing: bool = False) -> Scene:
    """A board in daylight. Its units can be dragged and, while `editing`, its tiles."""
    grid, marks = board.grid, list(surface_marks(board.type, board.face))
    for each in board.pieces:
        marks += (
            tile_marks(each, grid, editing)
            if isinstance(each, Tile)
            else unit_marks(each, grid, rules.figures_of(each))
        )
    marks += [*grid_marks(grid), *note_marks(grid, board.labels, board.tags)]
    return Scene(grid.across, grid.depth, tuple(marks), ((1, " hexes"),), nudge=1)


def find(board: Board, at: Hex | None, slot: Slot = Slot.UNIT) -> Piece | None:
    return next((piece for piece in board.pieces if piece.at == at and piece.slot is slot), None)


def piece_at(board: Board, at: Hex, slot: Slot) -> Piece:
    """The piece that a player means, who is told if there is none."""
    if piece := find(board, at := board.grid.require(at), slot):
        return piece
    raise impossible("Empty hex", f"There is no {slot} at {at}.")


def unit_at(board: Board, at: Hex) -> Unit:
    return board.units[piece_at(board, at, Slot.UNIT).at]


def _from_the_bottom(piece: Piece) -> tuple[Any, ...]:
    return list(Slot).index(piece.slot), piece.at


class Sight:
    """What blocks sight on one board under one set of rules."""

    def __init__(self, grid: Grid, pieces: Iterable[Piece], rules: HouseRules) -> None:
        self._rules = rules
        self._screens: dict[Hex, Piece] = {}
        self._slopes: dict[Hex, Piece] = {}  # hills and mountains, which block all but their own group
        blocking = {kind for kind, blocks in rules.blocks_sight._asdict().items() if blocks}
        also, never = (
            set(re.split(r"[\s,;]+", names.lower())) - {""} for names in (rules.also_block, rules.never_block)
        )
        heights: dict[str | None, set[Hex]] = {"hill": set(), "mountain": set()}
        for piece in pieces:
            name, sort = piece.name.strip().lower(), _sort(piece)
            if sort in heights:
                heights[sort].add(piece.at)
            if name in never:
                continue
            if name in also or CROWNED.get(name) in blocking:
                self._screens[piece.at] = piece
            elif sort in blocking:
                (self._slopes if sort in heights else self._screens)[piece.at] = piece
        self._groups = _groups(heights["hill"]) | _groups(heights["mountain"]) if rules.see_across_hills else {}
        half_hexes = [(row, col) for row in range(1, grid.rows, 2) for col in (-1, grid.last_col + 1)]
        self._blocking = {*self._screens, *self._slopes, *(half_hexes if rules.board_edge_blocks else ())}

    def blockers(self, start: Hex, end: Hex) -> list[Hex]:
        """The hexes that block the line between two, nearest first."""
        group = self._groups.get(start, frozenset())
        blocking = self._blocking - group.difference(self._screens) if end in group else self._blocking
        met = crossings(start, end)
        edges = (crossing for crossing in met if len(crossing) == 2)
        hemmed_in = not self._rules.edges_pair_up and all(map(blocking.intersection, zip(*edges, strict=True)))
        closed = (crossing for crossing in met if hemmed_in or blocking.issuperset(crossing))
        return [at for crossing in closed for at in crossing if at in blocking]

    def culprit(self, at: Hex) -> str:
        """What it is that blocks in a hex, for a sentence."""
        piece = self._screens.get(at) or self._slopes.get(at)
        return f"the {piece} at {at}" if piece else "the board's edge"


def _sort(piece: Piece) -> str | None:
    if isinstance(piece, Unit):
        return "planes" if piece.flies else "units"
    return piece.kind


def _groups(hills: set[Hex]) -> dict[Hex, frozenset[Hex]]:
    """For each hill, all those joined to it."""
    groups: dict[Hex, frozenset[Hex]] = {}
    while hills:
        group = [hills.pop()]
        for at in group:
            joined = hills.intersection(neighbours(at))
            hills -= joined
            group += joined
        groups |= dict.fromkeys(group, frozenset(group))
    return groups


def read_scenario(path: FilePath) -> Board:
    """The board in a `.m44` file, with its labels and briefing."""
    return scenario_from_bytes(read_bytes(path, m44.LARGEST), str(path))


def write_scenario(board: Board, path: FilePath) -> None:
    """Write a board as a `.m44` file, with everything else that its own file held."""
    if not isinstance(board, Board):
        raise impossible("Scenarios", f"Give a board, such as battle.board, and then the path; not {board!r:.40}.")
    write_bytes(path, scenario_to_bytes(board))


def example_board() -> Board:
    return read_scenario(shipped("examples") / EXAMPLE)


def scenario_from_bytes(content: bytes, name: str) -> Board:
    try:
        source = m44.source_of(content, name)
        layout = m44.document(source).board
        kind, face = BoardType(layout.type or "standard"), BoardFace(layout.face or "country")
        return Board(kind, face, pieces=tuple(dict.fromkeys(m44.pieces_of(layout))), source=source)
    except (ValidationError, Illegal) as error:
        found = faults(error) if isinstance(error, ValidationError) else error.objections
        causes = " ".join(objection.message for objection in found)
        raise BadFile(f"{name}: this scenario can't be laid out. {causes} Mend that in the file.") from None


def scenario_to_bytes(board: Board) -> bytes:
    """The file that a board came from, changed only where the board has been."""
    fields, read = json.loads(board.source), board.document.board
    layout = fields["board"]
    if BoardType(read.type or "standard") is not board.type:
        layout["type"] = "BRKTHRU" if board.type is BoardType.BREAKTHROUGH else board.type.upper()
    if BoardFace(read.face or "country") is not board.face:
        layout["face"] = board.face.upper()
    if board.pieces or any(hexagon.entries for hexagon in read.hexagons):
        raw = layout.get("hexagons") or []
        layout["hexagons"] = m44.hexagons_with(board.pieces, read, raw if isinstance(raw, list) else [raw])
    return (json.dumps(fields, ensure_ascii=False, indent="\t") + "\n").encode()
