"""The run of the game: from one step to the next, and one side's turn to the other's."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from kit.games.flames_of_war import morale, steps
from kit.games.flames_of_war.battle import Phase
from kit.games.flames_of_war.chart import deploying, placing, planning, reserves
from kit.games.flames_of_war.chart.charting import up_in_arms
from kit.games.flames_of_war.chart.light import light_changes, light_dice
from kit.games.flames_of_war.chart.state import Stage, State, TimeOfDay
from kit.games.flames_of_war.forces import Platoon
from kit.games.flames_of_war.ratings import Side
from kit.play.actions import Action, changed
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.names import counted
from kit.play.objections import Objection


def company_check(state: State) -> Platoon | None:
    """Who takes the Company Morale Check, if one is due. Safe in the Rear Areas spares the defender."""
    return morale.company_leader(state, Side.ATTACKER) if state.side is Side.ATTACKER else None


def rolls_due(state: State) -> list[str]:
    """What the Starting step has to roll for."""
    light, dice = light_dice(state), reserves.reserve_dice(state)
    due = [f"{state.time_of_day} ({counted(light, 'die', 'dice')})"] * bool(light)
    due += ["company morale"] * bool(company_check(state))
    due += [f"reserves ({counted(dice, 'die', 'dice')})"] * bool(dice)
    return due + morale.recoveries_due(state)


@checked
class ChooseTime(Action[State]):
    """The attacker picks the time of day, and the battle begins."""

    time: TimeOfDay

    def objections(self, state: State) -> tuple[()]:
        state.require_stage("Choosing the time of day", Stage.TIME)
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        for name in placing.spare_hazards(state):
            state = up_in_arms(state, name, dice)
        night = self.time in (TimeOfDay.DAWN, TimeOfDay.DARKNESS)
        return steps.begun(replace(state, time_of_day=self.time, night=night), 1, Side.ATTACKER, rolls_due)

    def describe(self, before: State, after: State) -> str:
        return f"The raid begins {'at' if self.time in (TimeOfDay.DAWN, TimeOfDay.DUSK) else 'in'} {self.time}."


@checked
class StartTurn(Action[State]):
    """Roll for the light, company morale, reserves, rallying and stuck vehicles, as they are due."""

    def objections(self, state: State) -> tuple[()]:
        state.require("Starting the turn", Phase.STARTING)
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        force = state.force(state.side).name
        if light_changes(light_dice(state), dice, force, state.time_of_day):
            state = changed(state, night=not state.night)
        leader = company_check(state)
        if leader and not state.motivation_test(leader, force, "Company Morale Check", dice):
            return morale.scattered(state)
        arrivals = reserves.roll_reserves(state, dice)
        phase = Phase.RESERVES if arrivals else Phase.MOVEMENT
        return changed(morale.recover(state, dice), arrivals=arrivals, phase=phase)

    def describe(self, before: State, after: State) -> str:
        return " ".join(self._news(before, after)) or "The turn starts."

    def _news(self, before: State, after: State) -> Iterator[str]:
        if light_dice(before):
            changes = {(True, False): "Morning breaks.", (False, True): "Night falls."}
            yield changes.get((before.night, after.night), f"It is still {'dark' if after.night else 'light'}.")
        if company_check(before):
            yield "The raiders fail their morale and scatter." if after.over else "The raiders hold together."
        if after.over:
            return
        if reserves.reserve_dice(before):
            yield f"Reserves: {counted(after.arrivals, 'platoon') if after.arrivals else 'none'}."
        yield from morale.recovery_news(before, after)


@checked
class EndStep(steps.EndStep[State]):
    """Finish the forces, the table or the deployment; or a step of the turn, with any Platoon Morale Checks."""

    def _rolls_due(self, state: State) -> list[str]:
        return rolls_due(state)

    def objections(self, state: State) -> Iterable[Objection]:
        if state.phase is not Phase.SET_UP:
            reserves.require_all_called(state)
            return super().objections(state)
        state.require_stage("Ending a step", Stage.FORCES, Stage.HAZARDS, Stage.DEPLOYMENT)
        if state.at(Stage.FORCES):
            return planning.force_objections(state)
        return placing.table_objections(state) if state.at(Stage.HAZARDS) else deploying.deployment_objections(state)

    def apply(self, state: State, dice: Dice) -> State:
        if state.at(Stage.FORCES):
            return planning.mustered(state)
        if state.at(Stage.HAZARDS):
            return placing.laid(state, dice)
        if state.phase is Phase.RESERVES:
            state = reserves.entered(state)
        if placed := [changed(command, area="") for command in state.commands if command.area]:
            state = state.with_commands(placed)
        return replace(state, stage=Stage.TIME) if state.at(Stage.DEPLOYMENT) else super().apply(state, dice)

    def describe(self, before: State, after: State) -> str:
        if before.phase is not Phase.SET_UP:
            return super().describe(before, after)
        done = {Stage.FORCES: "The forces are chosen.", Stage.HAZARDS: "The table is laid."}
        return done.get(before.stage, "The raiders are deployed.")


@checked
class EndTurn(steps.EndTurn[State]):
    """Finish all the steps that are left of this side's turn."""

    _step = EndStep()
