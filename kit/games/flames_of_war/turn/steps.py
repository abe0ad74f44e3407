"""The run of a battle: from step to step, from side to side, and to its end."""

from collections.abc import Iterable

from kit.games.flames_of_war.battle.state import IN_PLAY, Phase, State, holding_news
from kit.games.flames_of_war.movement.command import command_objections
from kit.games.flames_of_war.scenarios.scoring import score_of
from kit.games.flames_of_war.turn import morale, reserves
from kit.games.flames_of_war.turn.set_up import CLOSINGS, all_settled, stage_over
from kit.games.flames_of_war.turn.starting import begun, rolls_due
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.names import listed
from kit.play.objections import Objection, impossible
from kit.table.table import Side

AFTER = {Phase.RESERVES: Phase.MOVEMENT, Phase.MOVEMENT: Phase.SHOOTING, Phase.SHOOTING: Phase.ASSAULT}


@checked
class EndStep(Action[State]):
    """Finish a step of the set-up that has no action of its own; or one of the turn, with any Platoon Morale Checks."""

    def objections(self, state: State) -> Iterable[Objection]:
        if state.phase is Phase.SET_UP:
            state.require_stage("Ending a step", *(stage for stage in state.stages if stage in CLOSINGS))
            return CLOSINGS[state.stage].objections(state)
        reserves.require_all_called(state)
        state.require("Ending a step", *IN_PLAY)
        state.require_no_melee()
        if state.phase is Phase.STARTING:
            raise impossible("Out of turn", f"Start the turn first, to roll for {listed(rolls_due(state))}.")
        return command_objections(state) if state.phase is Phase.MOVEMENT else ()

    def apply(self, state: State, dice: Dice) -> State:
        if state.phase is Phase.SET_UP:
            return stage_over(CLOSINGS[state.stage].apply(state, dice), dice)
        if state.phase is Phase.RESERVES:
            state = reserves.entered(state)
        state = morale.platoon_morale(all_settled(state), dice)
        if state.phase in AFTER or state.over:
            return state.in_phase(AFTER.get(state.phase, Phase.OVER))
        turn = state.turn if state.side is state.mission.first_turn else state.turn + 1
        return (
            state.in_phase(Phase.OVER) if turn > state.mission.turn_limit > 0 else begun(state, turn, state.side.enemy)
        )

    def describe(self, before: State, after: State) -> str:
        if before.phase is Phase.SET_UP:
            return CLOSINGS[before.stage].line(after)
        ended = "reserves are on" if before.phase is Phase.RESERVES else f"{before.phase} ends"
        return f"The {before.side}'s {ended}.{_news(before, after)}"


END_STEP = EndStep()


@checked
class EndTurn(Action[State]):
    """Finish all the steps that are left of this side's turn."""

    def objections(self, state: State) -> Iterable[Objection]:
        state.require("Ending the turn", *IN_PLAY)
        return END_STEP.objections(state)

    def apply(self, state: State, dice: Dice) -> State:
        side = state.side
        while state.side is side and not state.over:
            state = END_STEP.apply(state, dice)
        return state

    def describe(self, before: State, after: State) -> str:
        return f"The {before.side} ends turn {before.turn}.{_news(before, after)}"


@checked
class Concede(Action[State]):
    """A side gives up, and so loses."""

    side: Side

    def objections(self, state: State) -> tuple[()]:
        state.require("Conceding", *IN_PLAY)
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        return morale.scattered(state.but(melee=None, conceded=self.side), self.side).in_phase(Phase.OVER)

    def describe(self, before: State, after: State) -> str:
        return f"{before.force(self.side).name} concedes.{holding_news(before, after)}"


def _news(before: State, after: State) -> str:
    called = after.decided_by is not None or (after.over and all(map(after.fights_on, after.mission.ends_without)))
    ending = f" The {after.mission.called} is over: {score_of(after)}." if called else ""
    return morale.rout_news(before, after) + holding_news(before, after) + ending
