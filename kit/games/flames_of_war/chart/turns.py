"""The run of the game: from one step to the next, and one side's turn to the other's."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from kit.games.flames_of_war import morale
from kit.games.flames_of_war.battle import IN_PLAY, Phase
from kit.games.flames_of_war.chart import deploying, placing, planning, reserves
from kit.games.flames_of_war.chart.charting import up_in_arms
from kit.games.flames_of_war.chart.light import light_changes, light_dice
from kit.games.flames_of_war.chart.state import Stage, State, TimeOfDay
from kit.games.flames_of_war.command_distance import command_objections
from kit.games.flames_of_war.forces import Platoon
from kit.games.flames_of_war.mission import next_step
from kit.games.flames_of_war.ratings import Side
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.names import counted, listed
from kit.play.objections import Objection, impossible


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


def _begun(state: State, turn: int, side: Side) -> State:
    """The start of a side's turn. A Starting step with nothing to roll passes by itself."""
    state = state.new_turn(turn, side)
    return replace(state, phase=Phase.STARTING if rolls_due(state) else Phase.MOVEMENT)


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
        return _begun(replace(state, time_of_day=self.time, night=night), 1, Side.ATTACKER)

    def describe(self, before: State, after: State) -> str:
        return f"The raid goes in {'at' if self.time in (TimeOfDay.DAWN, TimeOfDay.DUSK) else 'in'} {self.time}."


@checked
class StartTurn(Action[State]):
    """Roll for the light, company morale, reserves, rallying and stuck vehicles, as they are due."""

    def objections(self, state: State) -> tuple[()]:
        state.require("Starting the turn", Phase.STARTING)
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        force = state.force(state.side).name
        if light_changes(light_dice(state), dice, force, state.time_of_day):
            state = replace(state, night=not state.night)
        leader = company_check(state)
        if leader and not state.motivation_test(leader, force, "Company Morale Check", dice):
            return morale.scattered(state)
        arrivals = reserves.roll_reserves(state, dice)
        return replace(
            morale.recover(state, dice),
            arrivals=arrivals,
            phase=Phase.RESERVES if arrivals else Phase.MOVEMENT,
        )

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


def _step_objections(state: State) -> Iterable[Objection]:
    if state.phase is Phase.SET_UP:
        state.require_stage("Ending a step", Stage.FORCES, Stage.HAZARDS, Stage.DEPLOYMENT)
        if state.at(Stage.FORCES):
            return planning.force_objections(state)
        return placing.table_objections(state) if state.at(Stage.HAZARDS) else deploying.deployment_objections(state)
    state.require("Ending a step", *IN_PLAY)
    if state.phase is Phase.STARTING:
        raise impossible("Out of turn", f"Start the turn first, to roll for {listed(rolls_due(state))}.")
    reserves.require_all_called(state)
    return command_objections(state) if state.phase is Phase.MOVEMENT else ()


def _step_ended(state: State, dice: Dice) -> State:
    if state.at(Stage.FORCES):
        return planning.mustered(state)
    if state.at(Stage.HAZARDS):
        return placing.laid(state, dice)
    if state.phase is Phase.RESERVES:
        state = reserves.entered(state)
    state = state.with_commands(replace(command, area="") for command in state.commands if command.area)
    if state.at(Stage.DEPLOYMENT):
        return replace(state, stage=Stage.TIME)
    return next_step(state, dice, _begun)


@checked
class EndStep(Action[State]):
    """Finish the forces, the table or the deployment; or a step of the turn, with any Platoon Morale Checks."""

    def objections(self, state: State) -> Iterable[Objection]:
        return _step_objections(state)

    def apply(self, state: State, dice: Dice) -> State:
        return _step_ended(state, dice)

    def describe(self, before: State, after: State) -> str:
        done = {Stage.FORCES: "The forces are chosen.", Stage.HAZARDS: "The table is laid."}
        if before.phase is Phase.SET_UP:
            return done.get(before.stage, "The raiders are deployed.")
        ended = "reserves are on" if before.phase is Phase.RESERVES else f"{before.phase} ends"
        return f"The {before.side}'s {ended}.{morale.rout_news(before, after)}"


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
        return f"The {before.side} ends turn {before.turn}.{morale.rout_news(before, after)}"
