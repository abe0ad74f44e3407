"""The order of a turn's steps. Each mission adds its set-up, and what its Starting step rolls for."""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, ClassVar

from kit.games.flames_of_war import morale
from kit.games.flames_of_war.battle import IN_PLAY, Phase
from kit.games.flames_of_war.command_distance import command_objections
from kit.games.flames_of_war.mission import M, Mission
from kit.games.flames_of_war.ratings import Side
from kit.games.flames_of_war.walls.state import holding_news
from kit.play.actions import Action
from kit.play.dice import Dice
from kit.play.names import listed
from kit.play.objections import Objection, impossible

AFTER = {Phase.RESERVES: Phase.MOVEMENT, Phase.MOVEMENT: Phase.SHOOTING, Phase.SHOOTING: Phase.ASSAULT}


def begun(state: M, turn: int, side: Side, rolls_due: Callable[[M], list[str]]) -> M:
    """The start of a side's turn. A Starting step with nothing to roll passes by itself."""
    state = state.new_turn(turn, side)
    return state.in_phase(Phase.STARTING if rolls_due(state) else Phase.MOVEMENT)


def _news(before: Mission, after: Mission) -> str:
    return morale.rout_news(before, after) + holding_news(before, after)


class EndStep(Action[M]):
    @abstractmethod
    def _rolls_due(self, state: M) -> list[str]:
        """What the Starting step has to roll for."""

    def objections(self, state: M) -> Iterable[Objection]:
        state.require("Ending a step", *IN_PLAY)
        state.require_no_melee()
        if state.phase is Phase.STARTING:
            raise impossible("Out of turn", f"Start the turn first, to roll for {listed(self._rolls_due(state))}.")
        return command_objections(state) if state.phase is Phase.MOVEMENT else ()

    def apply(self, state: M, dice: Dice) -> M:
        state = morale.platoon_morale(state, dice)
        if state.phase in AFTER:
            return state.in_phase(AFTER[state.phase])
        turn = state.turn + (state.side is Side.DEFENDER)
        return state if state.over else begun(state, turn, state.side.enemy, self._rolls_due)

    def describe(self, before: M, after: M) -> str:
        ended = "reserves are on" if before.phase is Phase.RESERVES else f"{before.phase} ends"
        return f"The {before.side}'s {ended}.{_news(before, after)}"


class EndTurn(Action[M]):
    _step: ClassVar[EndStep[Any]]

    def objections(self, state: M) -> Iterable[Objection]:
        state.require("Ending the turn", *IN_PLAY)
        return self._step.objections(state)

    def apply(self, state: M, dice: Dice) -> M:
        side = state.side
        while state.side is side and not state.over:
            state = self._step.apply(state, dice)
        return state

    def describe(self, before: M, after: M) -> str:
        return f"The {before.side} ends turn {before.turn}.{_news(before, after)}"
