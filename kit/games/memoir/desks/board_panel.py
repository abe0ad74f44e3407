"""The Board tab: opening and writing scenarios, their briefings, and laying out pieces."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from kit.desk.form import Form
from kit.files.disk import file_name
from kit.games.memoir.board import Board
from kit.games.memoir.day import Cycle
from kit.games.memoir.pieces import SLOTS, TILES, Arm, Side, Slot, Tile
from kit.games.memoir.placing import Remove, Rotate
from kit.games.memoir.scenarios import LARGEST, read_scenario, scenario_from_bytes, scenario_to_bytes
from kit.games.memoir.turns import CYCLES
from kit.play.objections import BadFile

if TYPE_CHECKING:
    from kit.games.memoir.desks.battle_desk import BattleDesk

MOST_LISTED = 40
NIGHT_OPTIONS = {"night_visibility_rules": CYCLES[Cycle.NIGHT], "night_visibility_reverse_rule": CYCLES[Cycle.REVERSED]}
HEADINGS = {"historical": "Background", "description": "Briefing", "victory": "Victory", "rules": "Special rules"}
EDIT = "Edit the board"


def fill_board(form: Form, desk: "BattleDesk") -> None:
    form.toggles("board", ("Scenario", EDIT), desk.board_view, partial(setattr, desk, "board_view"))
    (_edit if desk.editing else _scenario)(form, desk)


def _scenario(form: Form, desk: "BattleDesk") -> None:
    board = desk.game.board
    with form.row():
        form.upload(
            "Upload .m44", lambda *file: desk.open_scenario(scenario_from_bytes(*file)), ".m44,.json,.txt", LARGEST
        )
        form.download("Download .m44", lambda: (f"{file_name(board.name)}.m44", scenario_to_bytes(board)))
    path = form.entry("Path", hint="or a file on this computer")
    form.button("Open that path", lambda: desk.open_scenario(_read(path)))
    form.heading(board.name)
    form.say(f"{board.type.capitalize()} board, {board.face} face.", "faint")
    if not board.units:
        form.say(f"It has no units yet. “{EDIT}” places them.", "strong")
    for option, rules in NIGHT_OPTIONS.items():
        if board.document.asks_for(option):
            form.say(f"It was written for “{rules}”, which the Day tab has.", "strong")
    if board.unknown:
        form.say("Unknown here, so kept and drawn plainly:", "strong")
        form.table((piece.name, piece.slot, piece.at) for piece in board.unknown[:MOST_LISTED])
        more = f"And {len(board.unknown) - MOST_LISTED} more. " * (len(board.unknown) > MOST_LISTED)
        form.say(f"{more}Such a tile blocks sight only if the house rule “also block” names it.", "faint")
    briefing = board.briefing(form.choice("Language", board.languages) if board.languages[1:] else None)
    for part in dict.fromkeys([*HEADINGS, *briefing]):
        if part in briefing and part != "name":
            form.say(HEADINGS.get(part, part.capitalize()), "strong")
            for paragraph in briefing[part].splitlines():
                form.say(paragraph)


def _read(typed: str) -> Board:
    # Windows copies a path with quotes round it.
    if path := typed.strip().strip("\"'"):
        return read_scenario(Path(path))
    raise BadFile("Type the scenario's path first, or use Upload.")


def _edit(form: Form, desk: "BattleDesk") -> None:
    tool = form.toggles("tool", ["Move", "Terrain", "Works", "Units"])
    if tool == "Move":
        desk.brush = ""
        form.say("Drag any tile or unit to move it. Click one to turn it or take it off.")
    elif tool == "Units":
        side = form.toggles("side", [side.adjective for side in Side])
        desk.brush = f"{side} {form.choice('Arm', Arm)}"
    else:
        kinds = [kind for kind, names in TILES.items() if (SLOTS[names[0]] is Slot.TERRAIN) == (tool == "Terrain")]
        desk.brush = form.choice("Tile", TILES[form.choice("Kind", kinds)])
    if desk.brush:
        form.say("Click a hex to place it there.")
    if piece := desk.chosen_piece():
        form.say(f"The {piece} at {piece.at}", "strong")
        with form.row():
            form.button("Turn", partial(desk.do, Rotate(piece.at, slot=piece.slot)), enabled=isinstance(piece, Tile))
            desk.action_button(form, "Take off", Remove(piece.at, slot=piece.slot))
    form.say("For an empty board of any size and face, see New game in the File tab.", "faint")
