"""Reading `.m44` scenario files, and writing them back with nothing lost."""

import json
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from kit.files.disk import MEGABYTE, FilePath, decode, read_bytes, shipped, write_bytes
from kit.games.memoir import m44
from kit.games.memoir.board import Board, BoardFace, BoardType
from kit.games.memoir.pieces import Piece, Slot, Tile, Unit
from kit.play.checked import faults
from kit.play.objections import BadFile, Illegal, impossible
from kit.table.geometry.hexes import Hex

LARGEST = 2 * MEGABYTE
DEEPEST = 40
EXAMPLE = "memoir-last-light.m44"

Json = dict[str, Any]


def read_scenario(path: FilePath) -> Board:
    """The board in a `.m44` file, with its labels and briefing."""
    return scenario_from_bytes(read_bytes(path, LARGEST), str(path))


def write_scenario(board: Board, path: FilePath) -> None:
    """Write a board as a `.m44` file, with everything else that its own file held."""
    if not isinstance(board, Board):
        raise impossible("Scenarios", f"Give a board, such as battle.board, and then the path; not {board!r:.40}.")
    write_bytes(path, scenario_to_bytes(board))


def example_board() -> Board:
    return read_scenario(shipped("examples") / EXAMPLE)


def scenario_from_bytes(content: bytes, name: str) -> Board:
    try:
        source = _source(decode(content), name)
        layout = m44.document(source).board
        kind, face = BoardType(layout.type or "standard"), BoardFace(layout.face or "country")
        return Board(kind, face, pieces=tuple(dict.fromkeys(_pieces(layout))), source=source)
    except (ValidationError, Illegal) as error:
        found = faults(error) if isinstance(error, ValidationError) else error.objections
        causes = " ".join(objection.message for objection in found)
        raise BadFile(f"{name}: this scenario can't be laid out. {causes} Mend that in the file.") from None


def _source(text: str, name: str) -> str:
    """A scenario's JSON, without its spacing."""

    def foreign(cause: str) -> BadFile:
        return BadFile(f"{name}: this is not a Memoir '44 scenario: {cause}. Choose a .m44 file from the editor.")

    text = text.strip("\0\x1a\ufeff \t\n")
    if not text:
        raise foreign("the file is empty")
    try:
        # The editor leaves tabs and line breaks in its strings unescaped.
        fields = json.loads(text, strict=False, object_pairs_hook=_once_each)
        if _depth(fields) > DEEPEST:
            raise RecursionError
        source = json.dumps(fields, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
        source.encode()
    except json.JSONDecodeError as error:
        if not text.startswith("{") or '"board"' not in text:
            raise foreign("it isn't JSON") from None
        cause = "damaged" if text.count("{") == text.count("}") else "cut off"
        where = f"line {error.lineno}, column {error.colno}"
        raise BadFile(f"{name}: this scenario is {cause} at {where}. Save it again from the editor.") from None
    except Illegal:
        raise
    except RecursionError:
        raise foreign(f"its brackets nest over {DEEPEST} deep") from None
    except ValueError:
        raise foreign("it holds a number or a letter that JSON can't") from None
    if not isinstance(fields, dict) or not isinstance(fields.get("board"), dict):
        raise foreign(
            "it is a Zerzura save, for the File tab" if source.startswith('{"zerzura"') else "it has no board"
        )
    return source


def _once_each(pairs: list[tuple[str, Any]]) -> Json:
    fields = dict(pairs)
    for key, value in pairs:
        if value is not fields[key] and value != fields[key]:
            raise impossible("Scenarios", f"{key!r:.40} is given twice in one place, with different values.")
    return fields


def _depth(value: Any) -> int:
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
    return 0 if parts is None else 1 + max(map(_depth, parts), default=0)


def _pieces(layout: m44.Layout) -> Iterator[Piece]:
    for hexagon in layout.hexagons:
        at = hexagon.at
        for slot, entry in hexagon.entries.items():
            if slot is Slot.UNIT:
                yield Unit(entry.name, at, entry.nbr_units, origin=at)
            else:
                yield Tile(entry.name, at, slot, entry.orientation or 1, origin=at)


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
        layout["hexagons"] = _hexagons(board, raw if isinstance(raw, list) else [raw])
    return (json.dumps(fields, ensure_ascii=False, indent="\t") + "\n").encode()


def _hexagons(board: Board, raw: list[Json]) -> list[Json]:
    """The file's hexagons in their order, each with its pieces of today, and then any new ones."""
    read = list(zip(board.document.board.hexagons, raw, strict=True))
    originals: dict[tuple[Hex | None, Slot], tuple[m44.Entry, Json]] = {
        (hexagon.at, slot): (entry, fields.pop(m44.KEYS[slot]))
        for hexagon, fields in read
        for slot, entry in hexagon.entries.items()
    }
    homes = {hexagon.at: fields for hexagon, fields in read}
    homes_by_slot = {(hexagon.at, slot): fields for hexagon, fields in read for slot in hexagon.entries}
    added: dict[Hex, Json] = {}
    for piece in board.pieces:
        home = homes_by_slot.get((piece.at, piece.slot)) or homes.get(piece.at)
        home = home or added.setdefault(piece.at, {"row": piece.at[0], "col": piece.at[1]})
        home[m44.KEYS[piece.slot]] = _entry(piece, *originals.get((piece.origin, piece.slot), (m44.Entry(), {})))
    kept = [fields for hexagon, fields in read if not hexagon.entries or fields.keys() - {"row", "col"}]
    return [*kept, *added.values()]


def _entry(piece: Piece, read: m44.Entry, raw: Json) -> Json:
    """A piece as its file had it, but for what has changed."""
    changes: Json = {} if piece.name == read.name else {"name": piece.name}
    if isinstance(piece, Unit) and piece.figures != read.nbr_units:
        changes["nbr_units"] = piece.figures
    if isinstance(piece, Tile) and piece.orientation != (read.orientation or 1):
        changes["orientation"] = piece.orientation
    return raw | changes
