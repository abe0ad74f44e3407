"""Keeping the board up with the players' own. They judge their orders and moves; the kit judges the light."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from kit.games.memoir.board import Board
from kit.games.memoir.day import PLANES_ENTER
from kit.games.memoir.pieces import (
    ARMS,
    MOST_FIGURES,
    SLOTS,
    TILES,
    UNITS,
    Figures,
    Orientation,
    Piece,
    Side,
    Slot,
    Tile,
    Unit,
)
from kit.games.memoir.state import State, medal_won
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.names import choose, counted
from kit.play.objections import Objection, impossible
from kit.table.hexes import Hex


def file_names(board: Board) -> dict[str, str]:
    """For every word that a player may place a piece by, its name in a file."""
    units = {f"{side.adjective} {arm}": stem + board.nation_of(side) for side in Side for stem, arm in ARMS.items()}
    kinds = {kind: names[0] for kind, names in TILES.items()}
    return units | kinds | {name: name for name in (*SLOTS, *UNITS)}


def _require_room(board: Board, piece: Piece) -> None:
    if other := board.find(board.grid.require(piece.at), piece.slot):
        message = f"The {other} at {other.at} is in the way. Move it or take it off first."
        raise impossible("One to a hex", message, board.grid.outline(piece.at))


@checked
class Place(Action[State]):
    """Put on a piece, named in words ("Allied plane", "town") or as in a file ("plnus", "buildings").

    A tile takes the place of any other of its sort.
    """

    name: str
    at: Hex
    orientation: Orientation = 1
    figures: Figures | None = None

    def resolved(self, state: State) -> "Place":
        names = file_names(state.board)
        return replace(self, name=names[choose(self.name, names, "piece")])

    @property
    def piece(self) -> Piece:
        if self.name in SLOTS:
            return Tile(self.name, self.at, SLOTS[self.name], self.orientation)
        return Unit(self.name, self.at, self.figures)

    def objections(self, state: State) -> Iterator[Objection]:
        piece, outline = self.piece, state.board.grid.outline(state.board.grid.require(self.at))
        if isinstance(piece, Unit):
            _require_room(state.board, piece)
            if piece.flies and not state.light.planes_enter:
                message = f"Visibility is {state.light.visibility}; a plane needs {PLANES_ENTER} to enter."
                yield Objection("Air rules", message, outline)

    def apply(self, state: State, dice: Dice) -> State:
        return replace(state, board=state.board.changed(on=self.piece))

    def describe(self, before: State, after: State) -> str:
        old = before.board.find(self.at, self.piece.slot)
        return f"Placed the {self.piece} at {self.at}" + (f", in place of the {old}." if old else ".")


@checked
class Move(Action[State]):
    """Move a hex's unit or plane, or its "terrain", "structure" or "obstacle", to another hex."""

    at: Hex
    to: Hex
    slot: Slot = Slot.UNIT

    def objections(self, state: State) -> Iterator[Objection]:
        _require_room(state.board, replace(state.board.piece(self.at, self.slot), at=self.to))
        yield from ()

    def apply(self, state: State, dice: Dice) -> State:
        piece = state.board.piece(self.at, self.slot)
        return replace(state, board=state.board.changed(off=piece, on=replace(piece, at=self.to)))

    def describe(self, before: State, after: State) -> str:
        return f"Moved the {before.board.piece(self.at, self.slot)} from {self.at} to {self.to}."


@checked
class Rotate(Action[State]):
    """Turn a hex's "terrain", "structure" or "obstacle" to its next orientation."""

    at: Hex
    slot: Slot = Slot.TERRAIN

    def tile(self, state: State) -> Tile:
        piece = state.board.piece(self.at, self.slot)
        if isinstance(piece, Unit):
            raise impossible("Facing", "Units have no facing; only tiles are turned.")
        return piece

    def resolved(self, state: State) -> "Rotate":
        self.tile(state)
        return self

    def apply(self, state: State, dice: Dice) -> State:
        tile = self.tile(state)
        return replace(state, board=state.board.changed(on=replace(tile, orientation=tile.orientation % 6 + 1)))

    def describe(self, before: State, after: State) -> str:
        return f"Turned the {self.tile(before)} at {self.at}."


@checked
class Remove(Action[State]):
    """Take off a hex's unit or plane, or its "terrain", "structure" or "obstacle", for no medal."""

    at: Hex
    slot: Slot = Slot.UNIT

    def resolved(self, state: State) -> "Remove":
        state.board.piece(self.at, self.slot)
        return self

    def apply(self, state: State, dice: Dice) -> State:
        return replace(state, board=state.board.changed(off=state.board.piece(self.at, self.slot)))

    def describe(self, before: State, after: State) -> str:
        return f"Took off the {before.board.piece(self.at, self.slot)} at {self.at}."


@checked
class Losses(Action[State]):
    """Take figures from a unit, or give some back with a negative number. Its last one is a medal for the enemy."""

    at: Hex
    figures: Annotated[int, Field(ge=-MOST_FIGURES, le=MOST_FIGURES)] = 1

    def left(self, state: State) -> int:
        return state.rules.figures_of(state.board.unit(self.at)) - self.figures

    def resolved(self, state: State) -> "Losses":
        if self.left(state) > MOST_FIGURES:
            raise impossible("Losses", f"That would make {self.left(state)} figures; the limit is {MOST_FIGURES}.")
        return self

    def apply(self, state: State, dice: Dice) -> State:
        unit, left = state.board.unit(self.at), self.left(state)
        if left < 1:
            return state.without(unit, medal=True)
        return replace(state, board=state.board.changed(on=replace(unit, figures=left)))

    def describe(self, before: State, after: State) -> str:
        unit, left = f"The {before.board.unit(self.at)} at {self.at}", self.left(before)
        if left < 1:
            return f"{unit} is eliminated.{medal_won(before, after)}"
        return (
            f"{unit} {'gains' if self.figures < 0 else 'loses'} {counted(abs(self.figures), 'figure')}, and has {left}."
        )
