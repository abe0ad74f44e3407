"""A board with everything on it."""

from collections import Counter
from dataclasses import KW_ONLY, field
from functools import cached_property
from typing import Any, Self

from pydantic import ValidationError

from kit.draw.scene import Pictured, Scene
from kit.games.memoir import m44
from kit.games.memoir.house_rules import USUAL, HouseRules, rules_of
from kit.games.memoir.pieces import Piece, Slot, Tile, Unit
from kit.games.memoir.sight import Sight
from kit.play.checked import checked, faults
from kit.play.names import Name, choose, counted, fold
from kit.play.objections import Illegal, impossible
from kit.table.geometry.hexes import Grid, Hex


class BoardType(Name):
    STANDARD = "standard"
    BREAKTHROUGH = "breakthrough"
    OVERLORD = "overlord"

    @classmethod
    def _missing_(cls, value: object) -> Self:
        return super()._missing_("breakthrough" if fold(str(value)) == "brkthru" else value)


class BoardFace(Name):
    COUNTRY = "country"
    BEACH = "beach"
    WINTER = "winter"
    DESERT = "desert"


GRIDS = {BoardType.STANDARD: Grid(9, 13), BoardType.BREAKTHROUGH: Grid(17, 13), BoardType.OVERLORD: Grid(9, 26)}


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

    @property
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
        words: dict[Hex, list[str]] = {}
        for label in self.document.board.labels:
            words.setdefault((label.row, label.col), []).extend(" ".join(filter(None, label.text)).split())
        return {at: " ".join(each) for at, each in words.items() if each}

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
        return " ".join(self.briefing().get("name", "Untitled scenario").split())

    def sees(self, start: Hex, end: Hex, *, rules: HouseRules | None = None) -> bool:
        """Whether there is a line of sight between two hexes, whatever the light."""
        return not self.blockers(start, end, rules=rules)

    def blockers(self, start: Hex, end: Hex, *, rules: HouseRules | None = None) -> list[Hex]:
        """The hexes that block the line of sight between two, nearest first."""
        if (rules := rules_of(rules)) not in self._sights:
            self._sights[rules] = Sight(self.grid, self.pieces, rules)
        return self._sights[rules].blockers(self.grid.require(start), self.grid.require(end))

    def scene(self) -> Scene:
        """A picture of the board in daylight."""
        from kit.games.memoir.drawing import board_scene

        return board_scene(self, USUAL)

    def __repr__(self) -> str:
        contents = f"{counted(len(self.terrain), 'terrain tile')}, {counted(len(self.units), 'unit')}"
        return f"<Board {self.name!r:.80}: {self.type}, {self.face}, {contents}>"

    @cached_property
    def _sights(self) -> dict[HouseRules, Sight]:
        return {}

    def _tiles(self, slot: Slot) -> dict[Hex, Tile]:
        return {piece.at: piece for piece in self.pieces if isinstance(piece, Tile) and piece.slot is slot}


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
