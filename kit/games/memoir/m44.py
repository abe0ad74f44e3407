"""The JSON of a `.m44` scenario file. The format has no specification, so all but `board` is optional."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from kit.files.disk import MEGABYTE, decode
from kit.files.json_files import JsonFormat
from kit.games.memoir.pieces import Figures, Orientation, Piece, PieceName, Slot, Tile, Unit
from kit.play.checked import tidied_lines
from kit.table.geometry.hexes import Hex

LARGEST = 2 * MEGABYTE
FORMAT = JsonFormat(
    "a Memoir '44 scenario",
    "scenario",
    "board",
    "Choose a .m44 file from the editor.",
    "Save it again from the editor.",
    40,
)

Json = dict[str, Any]
MOST_ENTRIES = 2_000

EMPTY = json.dumps(
    {
        "game_info": {"side_player1": "AXIS", "side_player2": "ALLIES"},
        "board": {"type": "STANDARD", "face": "COUNTRY", "hexagons": [], "labels": []},
    }
)

KEYS = {Slot.TERRAIN: "terrain", Slot.STRUCTURE: "rect_terrain", Slot.OBSTACLE: "obstacle", Slot.UNIT: "unit"}

# The editor and its converters write a missing thing in many ways, and a list of one without its brackets.
Blank = BeforeValidator(lambda value: None if value in ("", "0", 0, [], {}) else value)
Listed = BeforeValidator(lambda value: value if isinstance(value, list) else [value] if value else [])
Few = Field(max_length=MOST_ENTRIES)


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, title="Scenario")


class Entry(_Part):
    """A tile, a unit or a tag."""

    name: PieceName = ""
    orientation: Annotated[Orientation | None, Blank] = None
    nbr_units: Annotated[Figures | None, Blank] = None
    badge: Annotated[PieceName | None, Blank] = None


class Hexagon(_Part):
    row: int
    col: int
    terrain: Annotated[Entry | None, Blank] = None
    rect_terrain: Annotated[Entry | None, Blank] = None
    obstacle: Annotated[Entry | None, Blank] = None
    unit: Annotated[Entry | None, Blank] = None
    tags: Annotated[list[Entry], Few, Listed] = []

    @property
    def at(self) -> Hex:
        return self.row, self.col

    @property
    def entries(self) -> dict[Slot, Entry]:
        return {slot: entry for slot, key in KEYS.items() if (entry := getattr(self, key))}


class Label(_Part):
    row: int
    col: int
    text: Annotated[list[str | None], Few, Listed] = []


class Layout(_Part):
    type: Annotated[str | None, Blank] = None
    face: Annotated[str | None, Blank] = None
    hexagons: Annotated[list[Hexagon], Few, Listed] = []
    labels: Annotated[list[Label], Few, Listed] = []


class Document(_Part):
    """A whole scenario file."""

    board: Layout
    game_info: Any = None
    text: Any = None

    def info(self, key: str) -> str:
        """One of the scenario's facts, in capitals; empty if it doesn't say."""
        return str(self.game_info.get(key) or "").upper() if isinstance(self.game_info, dict) else ""

    def asks_for(self, option: str) -> bool:
        """Whether the scenario turns on one of the editor's options."""
        options = self.game_info.get("options") if isinstance(self.game_info, dict) else None
        return isinstance(options, dict) and options.get(option) in (True, "true")

    def briefings(self) -> dict[str, dict[str, str]]:
        """For each language that has any, the briefing's parts as plain text."""
        languages = self.text if isinstance(self.text, dict) else {}
        found = {
            language: {part: words for part, text in parts.items() if isinstance(text, str) and (words := _plain(text))}
            for language, parts in languages.items()
            if isinstance(parts, dict)
        }
        return {language: parts for language, parts in found.items() if parts}


@lru_cache(maxsize=16)
def document(source: str) -> Document:
    """A file's JSON, checked once however many boards share it."""
    return Document.model_validate_json(source)


def _plain(text: str) -> str:
    """Text without the simple markup that briefings are styled with. Anything else in angle brackets stays."""
    broken = re.sub(r"(?i)</?(?:br|p|li) ?/?>", "\n", text)
    bare = html.unescape(re.sub(r"(?i)</?(?:b|i|u|em|strong|ul|ol)>", "", broken))
    return tidied_lines(bare)


def source_of(content: bytes, name: str) -> str:
    """A scenario's JSON, without its spacing."""
    fields = FORMAT.read(decode(content), name, strict=False)  # the editor leaves tabs and line breaks in strings
    if not isinstance(fields, dict) or not isinstance(fields.get("board"), dict):
        save = isinstance(fields, dict) and "zerzura" in fields
        raise FORMAT.foreign(name, "it is a Zerzura save, for the File tab" if save else "it has no board")
    try:
        return json.dumps(fields, ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode().decode()
    except ValueError:
        raise FORMAT.foreign(name, "it holds a number or a letter that JSON can't") from None


def pieces_of(layout: Layout) -> Iterator[Piece]:
    for hexagon in layout.hexagons:
        at = hexagon.at
        for slot, entry in hexagon.entries.items():
            if slot is Slot.UNIT:
                yield Unit(entry.name, at, entry.nbr_units, origin=at, badge=entry.badge or "")
            else:
                yield Tile(entry.name, at, slot, entry.orientation or 1, origin=at)


def hexagons_with(pieces: Iterable[Piece], layout: Layout, raw: list[Json]) -> list[Json]:
    """The file's hexagons in their order, each with its pieces of today, and then any new ones."""
    read = list(zip(layout.hexagons, raw, strict=True))
    originals: dict[tuple[Hex | None, Slot], tuple[Entry, Json]] = {
        (hexagon.at, slot): (entry, fields.pop(KEYS[slot]))
        for hexagon, fields in read
        for slot, entry in hexagon.entries.items()
    }
    homes = {hexagon.at: fields for hexagon, fields in read}
    homes_by_slot = {(hexagon.at, slot): fields for hexagon, fields in read for slot in hexagon.entries}
    added: dict[Hex, Json] = {}
    for piece in pieces:
        home = homes_by_slot.get((piece.at, piece.slot)) or homes.get(piece.at)
        home = home or added.setdefault(piece.at, {"row": piece.at[0], "col": piece.at[1]})
        home[KEYS[piece.slot]] = _entry(piece, *originals.get((piece.origin, piece.slot), (Entry(), {})))
    kept = [fields for hexagon, fields in read if not hexagon.entries or fields.keys() - {"row", "col"}]
    return [*kept, *added.values()]


def _entry(piece: Piece, read: Entry, raw: Json) -> Json:
    """A piece as its file had it, but for what has changed."""
    changes: Json = {} if piece.name == read.name else {"name": piece.name}
    if isinstance(piece, Unit) and piece.figures != read.nbr_units:
        changes["nbr_units"] = piece.figures
    if isinstance(piece, Unit) and piece.badge != (read.badge or ""):
        changes["badge"] = piece.badge
    if isinstance(piece, Tile) and piece.orientation != (read.orientation or 1):
        changes["orientation"] = piece.orientation
    return raw | changes
