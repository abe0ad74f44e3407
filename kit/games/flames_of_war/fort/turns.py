"""The run of a siege: from one step to the next, and one side's turn to the other's."""

from collections.abc import Iterable
from dataclasses import replace

from kit.games.flames_of_war import morale
from kit.games.flames_of_war.battle import IN_PLAY, Phase
from kit.games.flames_of_war.command_distance import command_objections
from kit.games.flames_of_war.fort import deploying
from kit.games.flames_of_war.fort.moving import holding_news
from kit.games.flames_of_war.fort.objectives import objective_objections
from kit.games.flames_of_war.fort.state import Stage, State
from kit.games.flames_of_war.mission import next_step
from kit.games.flames_of_war.ratings import Side
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.names import listed
from kit.play.objections import Objection, impossible


def rolls_due(state: State) -> list[str]:
    """What the Starting step has to roll for."""
    due = ["company morale"] * bool(morale.company_leader(state, state.side))
    return due + morale.recoveries_due(state)


def _begun(state: State, turn: int, side: Side) -> State:
    """The start of a side's turn. A Starting step with nothing to roll passes by itself."""
    stirred = tuple(name for name in state.stirred if state.stand(name).side is not side)
    state = replace(state.new_turn(turn, side), stirred=stirred, door_tried=False)
    return replace(state, phase=Phase.STARTING if rolls_due(state) else Phase.MOVEMENT)


@checked
class StartTurn(Action[State]):
    """Roll for company morale, rallying and stuck vehicles, as they are due."""

    def objections(self, state: State) -> tuple[()]:
        state.require("Starting the turn", Phase.STARTING)
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        leader = morale.company_leader(state, state.side)
        if leader and not state.motivation_test(leader, state.force(state.side).name, "Company Morale Check", dice):
            return morale.scattered(state)
        return replace(morale.recover(state, dice), phase=Phase.MOVEMENT)

    def describe(self, before: State, after: State) -> str:
        if after.over:
            return f"{before.force(before.side).name} fails its morale and gives up the fight."
        return " ".join(morale.recovery_news(before, after)) or f"{before.force(before.side).name} holds together."


def _step_objections(state: State) -> Iterable[Objection]:
    if state.phase is Phase.SET_UP:
        state.require_stage("Ending a step", Stage.OBJECTIVES, Stage.DEPLOYMENT)
        if state.at(Stage.DEPLOYMENT):
            return deploying.deployment_objections(state, state.on_table())
        deploying.require_troops(state)
        return objective_objections(state, state.table)
    state.require("Ending a step", *IN_PLAY)
    state.require_no_melee()
    if state.phase is Phase.STARTING:
        raise impossible("Out of turn", f"Start the turn first, to roll for {listed(rolls_due(state))}.")
    return command_objections(state) if state.phase is Phase.MOVEMENT else ()


def _step_ended(state: State, dice: Dice) -> State:
    if state.at(Stage.OBJECTIVES):
        return deploying.mustered(state, dice)
    if state.at(Stage.DEPLOYMENT):
        return _begun(state, 1, Side.ATTACKER)
    return next_step(state, dice, _begun)


def _broken(before: State, after: State) -> str:
    return morale.rout_news(before, after) + holding_news(before, after)


@checked
class EndStep(Action[State]):
    """Finish the objectives or the deployment; or a step of the turn, with any Platoon Morale Checks."""

    def objections(self, state: State) -> Iterable[Objection]:
        return _step_objections(state)

    def apply(self, state: State, dice: Dice) -> State:
        return _step_ended(state, dice)

    def describe(self, before: State, after: State) -> str:
        if before.at(Stage.OBJECTIVES):
            return f"{before.force(Side.DEFENDER).name} is a Fortified Company, so it defends. Both sides form up."
        if before.at(Stage.DEPLOYMENT):
            return "Both sides are deployed, and the siege begins."
        return f"The {before.side}'s {before.phase} ends.{_broken(before, after)}"


@checked
class EndTurn(Action[State]):
    """Finish all the steps that are left of this side's turn."""

    def objections(self, state: State) -> Iterable[Objection]:
        state.require("Ending the turn", *IN_PLAY)
        return _step_objections(state)

    def apply(self, state: State, dice: Dice) -> State:
        side = state.side
        while state.side is side and not state.over:
            state = _step_ended(state, dice)
        return state

    def describe(self, before: State, after: State) -> str:
        return f"The {before.side} ends turn {before.turn}.{_broken(before, after)}"
