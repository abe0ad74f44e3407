"""The Day Cycle for a game on the players' own board: the token, Air Checks and the medals."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from kit.draw.scene import Pictured, Scene
from kit.games.memoir.actions import AirCheck, EndTurn, SetTime
from kit.games.memoir.board import Board
from kit.games.memoir.day import day_of
from kit.games.memoir.drawing import tracker_scene
from kit.games.memoir.house_rules import HouseRules
from kit.games.memoir.pieces import Side
from kit.games.memoir.state import State
from kit.play.actions import Action
from kit.play.checked import NotASwitch, checked
from kit.play.dice import Dice
from kit.play.game import Game
from kit.play.names import counted
from kit.play.objections import impossible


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


class Dial(Game[State], Pictured):
    """A game with no board. It takes `EndTurn`, `SetTime`, `AirCheck` and `Medal`."""

    kind = "memoir.dial"
    state_type = State
    actions = (EndTurn, SetTime, AirCheck, Medal)

    def scene(self) -> Scene:
        """A picture of the chart, its token and what holds now."""
        return tracker_scene(self.state)


def scorekeeper(
    *,
    cycle: str = "fixed",
    start: str | None = None,
    lengths: Mapping[str, int] | None = None,
    rules: HouseRules | None = None,
    seed: int = 1,
) -> Dial:
    """The Day Cycle's dial, for a game on your own board. The arguments are those of a `Battle`."""
    day = day_of(cycle, lengths, rules)
    return Dial(State(Board(), day.rules, day.cycle, day.start(start)), seed)
