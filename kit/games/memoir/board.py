"""A board with everything on it."""

from collections import Counter
from dataclasses import field, replace
from functools import cached_property
from typing import Any, Self

from pydantic import ValidationError

from kit.draw.scene import Pictured, Scene
from kit.games.memoir import m44
from kit.games.memoir.house_rules import USUAL, HouseRules
from kit.games.memoir.pieces import NATIONS, Piece, Side, Slot, Tile, Unit
from kit.games.memoir.sight import Sight
from kit.play.checked import checked, faults
from kit.play.names import Name, choose, counted, fold
from kit.play.objections import Illegal, impossible
from kit.table.hexes import Grid, Hex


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
COUNTRIES = {"US": "us", "GB": "brit", "RU": "ru", "DE": "ger", "JP": "jp"}


@checked
class Board(Pictured):
    """A board and its pieces. `source` is the JSON that it was read from, kept so that writing loses nothing."""

    type: BoardType = BoardType.STANDARD
    face: BoardFace = BoardFace.COUNTRY
    pieces: tuple[Tile | Unit, ...] = ()
    source: str = field(default=m44.EMPTY, repr=False)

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
        return GRIDS[self.type]

    @property
    def document(self) -> m44.Document:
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
        """The pieces whose names the kit doesn't know. They are kept, and drawn plainly."""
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
        return " ".join(self.briefing().get("name", "Untitled scenario").split())

    def sees(self, start: Hex, end: Hex, rules: HouseRules | None = None) -> bool:
        """Whether there is a line of sight between two hexes, whatever the light."""
        return not self.blockers(start, end, rules)

    def blockers(self, start: Hex, end: Hex, rules: HouseRules | None = None) -> list[Hex]:
        """The hexes that block the line of sight between two, nearest first."""
        return self.sight(rules or USUAL).blockers(self.grid.require(start), self.grid.require(end))

    def sight(self, rules: HouseRules) -> Sight:
        if rules not in self._sights:
            self._sights[rules] = Sight(self.grid, self.pieces, rules)
        return self._sights[rules]

    def find(self, at: Hex, slot: Slot) -> Piece | None:
        return self._index.get((at, slot))

    def piece(self, at: Hex, slot: Slot) -> Piece:
        """The piece that a player means, who is told if there is none."""
        if piece := self.find(self.grid.require(at), slot):
            return piece
        raise impossible("Empty hex", f"There is no {slot} at {tuple(at)}.")

    def unit(self, at: Hex) -> Unit:
        return self.units[self.piece(at, Slot.UNIT).at]

    def nation_of(self, side: Side) -> str:
        """Whose figures a side uses: those on the board, or else those of the country that the scenario names."""
        named = [COUNTRIES.get(self.document.info(f"country_player{player}")) for player in (1, 2)]
        nations = [*(unit.nation for unit in self.units.values()), *named, *NATIONS]
        return next(nation for nation in nations if nation and NATIONS[nation] is side)

    def changed(self, *, off: Piece | None = None, on: Piece | None = None) -> Self:
        """The board with one piece taken off, and one put on in place of whatever is in its slot."""
        emptied = [(piece.at, piece.slot) for piece in (off, on) if piece]
        kept = [piece for piece in self.pieces if (piece.at, piece.slot) not in emptied]
        return replace(self, pieces=(*kept, on) if on else tuple(kept))

    def scene(self) -> Scene:
        from kit.games.memoir.drawing import board_scene

        return board_scene(self, USUAL)

    def __repr__(self) -> str:
        contents = f"{counted(len(self.terrain), 'terrain tile')}, {counted(len(self.units), 'unit')}"
        return f"<Board {self.name!r:.80}: {self.type}, {self.face}, {contents}>"

    @cached_property
    def _index(self) -> dict[tuple[Hex, Slot], Piece]:
        return {(piece.at, piece.slot): piece for piece in self.pieces}

    @cached_property
    def _sights(self) -> dict[HouseRules, Sight]:
        return {}

    def _tiles(self, slot: Slot) -> dict[Hex, Tile]:
        return {piece.at: piece for piece in self.pieces if isinstance(piece, Tile) and piece.slot is slot}


def _from_the_bottom(piece: Piece) -> tuple[Any, ...]:
    return list(Slot).index(piece.slot), piece.at
