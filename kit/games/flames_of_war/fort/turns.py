"""The run of a siege: from one step to the next, and one side's turn to the other's."""

from collections.abc import Iterable
from dataclasses import replace

from kit.games.flames_of_war import morale, steps
from kit.games.flames_of_war.battle import Phase
from kit.games.flames_of_war.fort import deploying
from kit.games.flames_of_war.fort.objectives import objective_objections
from kit.games.flames_of_war.fort.state import Stage, State
from kit.games.flames_of_war.ratings import Side
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.objections import Objection


def rolls_due(state: State) -> list[str]:
    """What the Starting step has to roll for."""
    due = ["company morale"] * bool(morale.company_leader(state, state.side))
    return due + morale.recoveries_due(state)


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


@checked
class EndStep(steps.EndStep[State]):
    """Finish the objectives or the deployment; or a step of the turn, with any Platoon Morale Checks."""

    def _rolls_due(self, state: State) -> list[str]:
        return rolls_due(state)

    def objections(self, state: State) -> Iterable[Objection]:
        if state.phase is not Phase.SET_UP:
            return super().objections(state)
        state.require_stage("Ending a step", Stage.OBJECTIVES, Stage.DEPLOYMENT)
        if state.at(Stage.DEPLOYMENT):
            return deploying.deployment_objections(state)
        deploying.require_troops(state)
        return objective_objections(state, state.table)

    def apply(self, state: State, dice: Dice) -> State:
        if state.at(Stage.OBJECTIVES):
            return deploying.mustered(state, dice)
        if state.at(Stage.DEPLOYMENT):
            return steps.begun(state, 1, Side.ATTACKER, rolls_due)
        return super().apply(state, dice)

    def describe(self, before: State, after: State) -> str:
        if before.at(Stage.OBJECTIVES):
            return f"{before.force(Side.DEFENDER).name} is a Fortified Company, so it defends. Both sides form up."
        if before.at(Stage.DEPLOYMENT):
            return "Both sides are deployed, and the siege begins."
        return super().describe(before, after)


@checked
class EndTurn(steps.EndTurn[State]):
    """Finish all the steps that are left of this side's turn."""

    _step = EndStep()
