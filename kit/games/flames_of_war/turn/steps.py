"""The run of a battle: from the set-up to the first turn, from step to step, and from side to side."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from kit.games.flames_of_war.battle.mission import Stage, TimeOfDay
from kit.games.flames_of_war.battle.state import IN_PLAY, Phase, State, holding_news
from kit.games.flames_of_war.movement.command import command_objections
from kit.games.flames_of_war.scenarios.charting import up_in_arms
from kit.games.flames_of_war.scenarios.deployment import deployment_objections, formed_up
from kit.games.flames_of_war.scenarios.forces import force_objections, require_troops
from kit.games.flames_of_war.scenarios.hazards import spare_hazards, spares_defined, table_objections
from kit.games.flames_of_war.scenarios.objectives import objective_objections
from kit.games.flames_of_war.turn import morale, reserves
from kit.games.flames_of_war.turn.light import light_changes, light_dice
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.frozen import changed
from kit.play.names import counted, listed
from kit.play.objections import Objection, impossible
from kit.table.table import Side

AFTER = {Phase.RESERVES: Phase.MOVEMENT, Phase.MOVEMENT: Phase.SHOOTING, Phase.SHOOTING: Phase.ASSAULT}


def rolls_due(state: State) -> list[str]:
    """What the Starting step has to roll for."""
    due = []
    if dice := light_dice(state):
        due.append(f"{state.time_of_day} ({counted(dice, 'die', 'dice')})")
    if morale.company_leader(state):
        due.append("company morale")
    if dice := reserves.reserve_dice(state):
        due.append(f"reserves ({counted(dice, 'die', 'dice')})")
    return due + morale.recoveries_due(state)


def _begun(state: State, turn: int, side: Side) -> State:
    """The start of a side's turn. A Starting step with nothing to roll passes by itself."""
    state = state.new_turn(turn, side)
    return state.in_phase(Phase.STARTING if rolls_due(state) else Phase.MOVEMENT)


def _stage_over(state: State) -> State:
    """The next step of the set-up or, after its last, the first turn."""
    return (
        _begun(state, 1, Side.ATTACKER) if state.stage is state.mission.stages[-1] else state.after_stage(state.stage)
    )


class Closing(NamedTuple):
    """How `EndStep` finishes a step of the set-up: what it checks, what it then does, and its line in the log."""

    objections: Callable[[State], Iterable[Objection]]
    apply: Callable[[State, Dice], State]
    line: Callable[[State], str]


def _objectives_objections(state: State) -> list[Objection]:
    require_troops(state)
    return objective_objections(state, state.table)


CLOSINGS = {
    Stage.FORCES: Closing(
        force_objections, lambda state, _: state.with_troops_listed(), lambda _: "The forces are chosen."
    ),
    Stage.HAZARDS: Closing(table_objections, spares_defined, lambda _: "The table is laid."),
    Stage.OBJECTIVES: Closing(
        _objectives_objections,
        formed_up,
        lambda state: f"{state.force(Side.DEFENDER).name} is a Fortified Company, so it defends. Both sides form up.",
    ),
    Stage.DEPLOYMENT: Closing(
        deployment_objections,
        lambda state, _: _settled(state),
        lambda state: "Both sides are deployed, and the siege begins." if state.turn else "The raiders are deployed.",
    ),
}


def _settled(state: State) -> State:
    """The state once nobody who was being set down may be rearranged any more."""
    placed = [changed(command, area=None) for command in state.commands if command.area]
    return state.with_commands(placed) if placed else state


@checked
class ChooseTime(Action[State]):
    """The attacker picks the time of day, and the battle begins."""

    time: TimeOfDay

    def objections(self, state: State) -> tuple[()]:
        state.require_stage("Choosing the time of day", Stage.TIME)
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        for name in spare_hazards(state):
            state = up_in_arms(state, name, dice)
        night = self.time in (TimeOfDay.DAWN, TimeOfDay.DARKNESS)
        return _stage_over(replace(state, time_of_day=self.time, night=night))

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
        leader = morale.company_leader(state)
        if leader and not state.motivation_test(leader, force, "Company Morale Check", dice):
            return morale.scattered(state, state.side)
        arrivals = reserves.roll_reserves(state, dice)
        phase = Phase.RESERVES if arrivals else Phase.MOVEMENT
        return morale.recover(state, dice).but(arrivals=arrivals, phase=phase)

    def describe(self, before: State, after: State) -> str:
        return " ".join(self._news(before, after)) or "The turn starts."

    def _news(self, before: State, after: State) -> Iterator[str]:
        if light_dice(before):
            changes = {(True, False): "Morning breaks.", (False, True): "Night falls."}
            yield changes.get((before.night, after.night), f"It is still {'dark' if after.night else 'light'}.")
        if morale.company_leader(before):
            outcome = "fails its morale and gives up the fight" if after.over else "holds together"
            yield f"{before.force(before.side).name} {outcome}."
        if after.over:
            return
        if reserves.reserve_dice(before):
            yield f"Reserves: {counted(after.arrivals, 'platoon') if after.arrivals else 'none'}."
        yield from morale.recovery_news(before, after)


@checked
class EndStep(Action[State]):
    """Finish a step of the set-up that has no action of its own; or one of the turn, with any Platoon Morale Checks."""

    def objections(self, state: State) -> Iterable[Objection]:
        if state.phase is Phase.SET_UP:
            state.require_stage("Ending a step", *(stage for stage in state.mission.stages if stage in CLOSINGS))
            return CLOSINGS[state.stage].objections(state)
        reserves.require_all_called(state)
        state.require("Ending a step", *IN_PLAY)
        state.require_no_melee()
        if state.phase is Phase.STARTING:
            raise impossible("Out of turn", f"Start the turn first, to roll for {listed(rolls_due(state))}.")
        return command_objections(state) if state.phase is Phase.MOVEMENT else ()

    def apply(self, state: State, dice: Dice) -> State:
        if state.phase is Phase.SET_UP:
            return _stage_over(CLOSINGS[state.stage].apply(state, dice))
        if state.phase is Phase.RESERVES:
            state = reserves.entered(state)
        state = morale.platoon_morale(_settled(state), dice)
        if state.phase in AFTER:
            return state.in_phase(AFTER[state.phase])
        turn = state.turn + 1 if state.side is Side.DEFENDER else state.turn
        return state if state.over else _begun(state, turn, state.side.enemy)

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


def _news(before: State, after: State) -> str:
    return morale.rout_news(before, after) + holding_news(before, after)
