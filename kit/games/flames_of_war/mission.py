"""What every mission shares: a set-up in stages, and the order of a turn's steps."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from kit.games.flames_of_war import morale
from kit.games.flames_of_war.battle import Battle, Phase
from kit.games.flames_of_war.ratings import Side
from kit.play.dice import Dice
from kit.play.names import Name, listed
from kit.play.objections import impossible

AFTER = {Phase.RESERVES: Phase.MOVEMENT, Phase.MOVEMENT: Phase.SHOOTING, Phase.SHOOTING: Phase.ASSAULT}

M = TypeVar("M", bound="Mission")


@dataclass(frozen=True, kw_only=True)
class Mission(Battle):
    stage: Name  # of the set-up; each mission has its own

    @property
    def moment(self) -> str:
        return f"Set-up, {self.stage}" if self.phase is Phase.SET_UP else super().moment

    @property
    def over(self) -> bool:
        return self.phase is Phase.OVER

    def at(self, *stages: Name) -> bool:
        return self.phase is Phase.SET_UP and self.stage in stages

    def require_stage(self, deed: str, *stages: Name) -> None:
        if not self.at(*stages):
            when = listed((f"'{stage}'" for stage in stages), "or")
            raise impossible("Out of turn", f"{deed} happens in the set-up, at {when}. The game is at: {self.moment}.")


def next_step(state: M, dice: Dice, begin_turn: Callable[[M, int, Side], M]) -> M:
    """Take the step's Platoon Morale Checks, and go on to the next step or the other side's turn."""
    state = morale.platoon_morale(state, dice)
    if state.phase in AFTER:
        return replace(state, phase=AFTER[state.phase])
    return state if state.over else begin_turn(state, state.turn + (state.side is Side.DEFENDER), state.side.enemy)
