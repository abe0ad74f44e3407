"""What the players do: move the token, keep the board up with their own, and roll Air Checks.

They judge their orders and moves, and the kit judges the light.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import KW_ONLY, replace
from typing import Annotated

from pydantic import Field

from kit.games.memoir.board import Board, find, piece_at, unit_at
from kit.games.memoir.day import CYCLES, PLANES_ENTER, PLANES_STAY, Cycle, Day, is_downed
from kit.games.memoir.pieces import (
    ARMS,
    MOST_FIGURES,
    NATIONS,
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
    threatens,
)
from kit.games.memoir.state import State, medal_won
from kit.play.actions import Action
from kit.play.checked import NotASwitch, checked
from kit.play.dice import Dice
from kit.play.names import choose, counted
from kit.play.objections import Objection, impossible
from kit.table.geometry.hexes import Hex, neighbours


@checked
class EndTurn(Action[State]):
    """Both players have played: move the token, and send the planes home if it is now too dark for them."""

    def apply(self, state: State, dice: Dice) -> State:
        state = replace(state, turn=state.turn + 1, token=state.day.advance(state.token, dice))
        for plane in () if state.light.planes_stay else state.planes:
            state = state.without(plane, state.rules.medal_for_darkness)
        return state

    def describe(self, before: State, after: State) -> str:
        time, gone = after.token.time, len(before.planes) - len(after.planes)
        still = "still " if time == before.token.time else ""
        line = f"Turn {after.turn}: {still}{time.name}, visibility {time.visibility}."
        if not gone:
            return line
        medal = medal_won(before, after) or f" No medal is won{after.rules.note('medal_for_darkness')}."
        return f"{line} Darkness sends {counted(gone, 'plane')} home.{medal}"


@checked
class SetTime(Action[State]):
    """Put the token on a time of day, or choose a cycle, or both; what is left out stays as it is where it can."""

    time: str | None = None
    _: KW_ONLY
    cycle: Cycle | None = None

    def resolved(self, state: State) -> "SetTime":
        day = Day(self.cycle or state.cycle, state.rules)
        same_chart = day.chart == state.day.chart
        time = state.token.time.name if self.time is None and same_chart else self.time
        return SetTime(day.start(time).time.name, cycle=day.cycle)

    def apply(self, state: State, dice: Dice) -> State:
        day = Day(self.cycle or state.cycle, state.rules)
        return replace(state, cycle=day.cycle, token=day.start(self.time))

    def describe(self, before: State, after: State) -> str:
        time = after.token.time
        return f"{CYCLES[after.cycle]}: the token is put on {time.name}, visibility {time.visibility}."


COUNTRIES = {"US": "us", "GB": "brit", "RU": "ru", "DE": "ger", "JP": "jp"}


def _nation_of(board: Board, side: Side) -> str:
    """Whose figures a side uses: those on the board, or else those of the country that the scenario names."""
    named = [COUNTRIES.get(board.document.info(f"country_player{player}")) for player in (1, 2)]
    nations = [*(unit.nation for unit in board.units.values()), *named, *NATIONS]
    return next(nation for nation in nations if nation and NATIONS[nation] is side)


def _file_names(board: Board) -> dict[str, str]:
    """For every word that a player may place a piece by, its name in a file."""
    units = {f"{side.adjective} {arm}": stem + _nation_of(board, side) for side in Side for stem, arm in ARMS.items()}
    kinds = {kind: names[0] for kind, names in TILES.items()}
    return units | kinds | {name: name for name in (*SLOTS, *UNITS)}


def _require_room(board: Board, piece: Piece) -> None:
    if other := find(board, board.grid.require(piece.at), piece.slot):
        message = f"The {other} at {other.at} is in the way. Move it or take it off first."
        raise impossible("One to a hex", message, board.grid.outline(piece.at))


@checked
class Place(Action[State]):
    """Put on a piece, named in words ("Allied plane", "town") or as in a file ("plnus", "buildings").

    A tile takes the place of any other of its sort.
    """

    name: str
    at: Hex
    _: KW_ONLY
    orientation: Orientation = 1
    figures: Figures | None = None

    def resolved(self, state: State) -> "Place":
        names = _file_names(state.board)
        return replace(self, name=names[choose(self.name, names, "piece")])

    @property
    def _piece(self) -> Piece:
        if self.name in SLOTS:
            return Tile(self.name, self.at, SLOTS[self.name], self.orientation)
        return Unit(self.name, self.at, self.figures)

    def objections(self, state: State) -> Iterator[Objection]:
        piece, outline = self._piece, state.board.grid.outline(state.board.grid.require(self.at))
        if isinstance(piece, Unit):
            _require_room(state.board, piece)
            if piece.flies and not state.light.planes_enter:
                message = f"Visibility is {state.light.visibility}; a plane needs {PLANES_ENTER} to enter."
                yield Objection("Air rules", message, outline)

    def apply(self, state: State, dice: Dice) -> State:
        return state.with_piece(self._piece)

    def describe(self, before: State, after: State) -> str:
        old = find(before.board, self.at, self._piece.slot)
        return f"Placed the {self._piece} at {self.at}" + (f", in place of the {old}." if old else ".")


@checked
class Move(Action[State]):
    """Move a hex's unit or plane, or its "terrain", "structure" or "obstacle", to another hex."""

    at: Hex
    to: Hex
    _: KW_ONLY
    slot: Slot = Slot.UNIT

    def objections(self, state: State) -> tuple[Objection, ...]:
        _require_room(state.board, replace(piece_at(state.board, self.at, self.slot), at=self.to))
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        piece = piece_at(state.board, self.at, self.slot)
        return state.with_piece(replace(piece, at=self.to), off=piece)

    def describe(self, before: State, after: State) -> str:
        return f"Moved the {piece_at(before.board, self.at, self.slot)} from {self.at} to {self.to}."


@checked
class Rotate(Action[State]):
    """Turn a hex's "terrain", "structure" or "obstacle" on through so many of its six orientations."""

    at: Hex
    steps: int = 1
    _: KW_ONLY
    slot: Slot = Slot.TERRAIN

    def _tile(self, state: State) -> Tile:
        piece = piece_at(state.board, self.at, self.slot)
        if isinstance(piece, Unit):
            raise impossible("Facing", "Units have no facing; only tiles are turned.")
        return piece

    def resolved(self, state: State) -> "Rotate":
        self._tile(state)
        return self

    def apply(self, state: State, dice: Dice) -> State:
        tile = self._tile(state)
        return state.with_piece(replace(tile, orientation=(tile.orientation + self.steps - 1) % 6 + 1))

    def describe(self, before: State, after: State) -> str:
        return f"Turned the {self._tile(before)} at {self.at}."


@checked
class Remove(Action[State]):
    """Take off a hex's unit or plane, or its "terrain", "structure" or "obstacle", for no medal."""

    at: Hex
    _: KW_ONLY
    slot: Slot = Slot.UNIT

    def resolved(self, state: State) -> "Remove":
        piece_at(state.board, self.at, self.slot)
        return self

    def apply(self, state: State, dice: Dice) -> State:
        return state.with_piece(None, off=piece_at(state.board, self.at, self.slot))

    def describe(self, before: State, after: State) -> str:
        return f"Took off the {piece_at(before.board, self.at, self.slot)} at {self.at}."


@checked
class Losses(Action[State]):
    """Take figures from a unit, or give some back with a negative number; its last is a medal for the enemy."""

    at: Hex
    figures: Annotated[int, Field(ge=-MOST_FIGURES, le=MOST_FIGURES)] = 1

    def _left(self, state: State) -> int:
        return state.rules.figures_of(unit_at(state.board, self.at)) - self.figures

    def resolved(self, state: State) -> "Losses":
        if self._left(state) > MOST_FIGURES:
            raise impossible("Losses", f"That would make {self._left(state)} figures; the limit is {MOST_FIGURES}.")
        return self

    def apply(self, state: State, dice: Dice) -> State:
        unit, left = unit_at(state.board, self.at), self._left(state)
        if left < 1:
            return state.without(unit, medal=True)
        return state.with_piece(replace(unit, figures=left))

    def describe(self, before: State, after: State) -> str:
        unit, left = f"The {unit_at(before.board, self.at)} at {self.at}", self._left(before)
        if left < 1:
            return f"{unit} is eliminated.{medal_won(before, after)}"
        verb = "gains" if self.figures < 0 else "loses"
        return f"{unit} {verb} {counted(abs(self.figures), 'figure')}, and has {left}."


@checked
class Medal(Action[State]):
    """Give the "allies" or the "axis" so many medals, or take some back with a negative number."""

    side: Side
    count: Annotated[int, NotASwitch, Field(ge=-99, le=99)] = 1

    def resolved(self, state: State) -> "Medal":
        if (held := getattr(state.medals, self.side)) + self.count < 0:
            raise impossible("Medals", f"The {self.side.capitalize()} have only {counted(held, 'medal')} to lose.")
        return self

    def apply(self, state: State, dice: Dice) -> State:
        held = getattr(state.medals, self.side) + self.count
        return replace(state, medals=state.medals._replace(**{self.side.value: held}))

    def describe(self, before: State, after: State) -> str:
        deed = f"{'lose' if self.count < 0 else 'win'} {counted(abs(self.count), 'medal')}"
        return f"The {self.side.capitalize()} {deed}: Allies {after.medals.allies}, Axis {after.medals.axis}."


MOST_TERRAIN = 6


@checked
class AirCheck(Action[State]):
    """Roll against the plane in a hex, or against one that is only on the players' own board.

    The player gives its hex's `terrain` value. Adjacent `enemies` are counted on the board unless they are given.
    """

    at: Hex | None = None
    _: KW_ONLY
    terrain: Annotated[int, Field(ge=0, le=MOST_TERRAIN)] = 0
    enemies: Annotated[int, Field(ge=0, le=6)] | None = None

    def _plane(self, state: State) -> Unit | None:
        unit = unit_at(state.board, self.at) if self.at else None
        if unit and not unit.flies:
            raise impossible("Air Check", f"The {unit} at {unit.at} is not a plane.")
        return unit

    def resolved(self, state: State) -> "AirCheck":
        plane, units = self._plane(state), state.board.units
        near = [units[at] for at in neighbours(plane.at) if at in units] if plane else []
        enemies = sum(plane is not None and threatens(unit, plane, state.rules.air_check_planes) for unit in near)
        return replace(self, enemies=enemies if self.enemies is None else self.enemies)

    def objections(self, state: State) -> Iterator[Objection]:
        if not state.light.planes_stay:
            message = f"Visibility is {state.light.visibility}; no plane may stay below {PLANES_STAY}."
            yield Objection("Air rules", message)

    def apply(self, state: State, dice: Dice) -> State:
        plane = self._plane(state)
        if not is_downed(air_dice(self, state).total(), state.rules, dice, f"the {plane or 'plane'}"):
            return state
        state = replace(state, downed=state.downed + 1)
        return state.without(plane, state.rules.medal_for_downing) if plane else state

    def describe(self, before: State, after: State) -> str:
        dice = counted(air_dice(self, before).total(), "die", "dice")
        fate = "is downed" if after.downed > before.downed else "flies on"
        note = before.rules.note("air_check_downs", "air_check_dice")
        return f"Air Check of {dice}{note}: the {self._plane(before) or 'plane'} {fate}.{medal_won(before, after)}"


def air_dice(check: AirCheck, state: State) -> Counter[str]:
    """A check's dice, by what they are for."""
    enemies = (check.resolved(state).enemies or 0) * state.rules.air_check_dice
    return +Counter(terrain=check.terrain, enemies=enemies, darkness=state.light.extra_air_dice)
