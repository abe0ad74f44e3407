"""Everything about a battle at one moment."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, NamedTuple, Self

from pydantic import Field, with_config

from kit.games.memoir.board import Board
from kit.games.memoir.day import Cycle, Day, Light, Token
from kit.games.memoir.house_rules import HouseRules
from kit.games.memoir.pieces import Piece, Side, Unit
from kit.play.checked import STRICTURES


class Medals(NamedTuple):
    """The medals won for units and planes; those for objectives stay on the players' own board."""

    allies: int = 0
    axis: int = 0


@with_config(STRICTURES)
@dataclass(frozen=True)
class State:
    board: Board
    rules: HouseRules
    cycle: Cycle
    token: Token
    turn: Annotated[int, Field(ge=1)] = 1  # both players play in each
    medals: Medals = Medals()  # noqa: RUF009
    downed: int = 0  # planes, whether or not they were on this board

    def __post_init__(self) -> None:
        # Any change of house rules may be a change of chart.
        object.__setattr__(self, "token", self.day.seated(self.token))

    @cached_property
    def day(self) -> Day:
        return Day(self.cycle, self.rules)

    @property
    def light(self) -> Light:
        return Light.at(self.token.time.visibility, self.rules)

    @property
    def planes(self) -> list[Unit]:
        return [unit for unit in self.board.units.values() if unit.flies]

    @property
    def moment(self) -> str:
        return f"Turn {self.turn}, {self.token.time.name}"

    def with_piece(self, piece: Piece | None, off: Piece | None = None) -> Self:
        """The battle with a piece put on in place of whatever is in its slot, and with another taken `off`."""
        emptied = [(each.at, each.slot) for each in (piece, off) if each]
        kept = tuple(each for each in self.board.pieces if (each.at, each.slot) not in emptied)
        return replace(self, board=replace(self.board, pieces=(*kept, piece) if piece else kept))

    def without(self, unit: Unit, medal: bool) -> Self:
        """The battle once a unit is gone, perhaps with a medal for its enemy."""
        winner = unit.side.enemy if medal and unit.side else None
        medals = Medals(self.medals.allies + (winner is Side.ALLIES), self.medals.axis + (winner is Side.AXIS))
        return replace(self.with_piece(None, off=unit), medals=medals)


def medal_won(before: State, after: State) -> str:
    """A sentence for the log, if an action won anyone a medal."""
    winners = [side for side, old, new in zip(Side, before.medals, after.medals, strict=True) if new > old]
    return "".join(f" A medal for the {side.capitalize()}." for side in winners)
