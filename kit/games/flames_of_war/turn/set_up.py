"""From one step of a set-up to the next, and from the last to the first turn."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from kit.games.flames_of_war.battle.mission import Stage, TimeOfDay
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.scenarios.charting import up_in_arms
from kit.games.flames_of_war.scenarios.deployment import deployment_objections, dug_in, formed_up
from kit.games.flames_of_war.scenarios.forces import force_objections
from kit.games.flames_of_war.scenarios.hazards import spare_hazards, spares_defined, table_objections
from kit.games.flames_of_war.scenarios.objectives import markers_placed, objective_objections
from kit.games.flames_of_war.turn.starting import begun
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.frozen import changed
from kit.play.names import listed
from kit.play.objections import Objection
from kit.table.table import Edge, Side


def stage_over(state: State, dice: Dice) -> State:
    """The next step of the set-up, made ready; or, after its last, the first turn."""
    if state.stage is state.stages[-1]:
        for name in spare_hazards(state) if state.mission.hazards else ():
            state = up_in_arms(state, name, dice)
        night = state.time_of_day in (TimeOfDay.DAWN, TimeOfDay.DARKNESS)
        return begun(state.but(night=night), 1, state.mission.first_turn)
    state = state.after_stage(state.stage)
    if state.at(Stage.OBJECTIVES):
        return markers_placed(state)
    return formed_up(state, dice) if state.at(Stage.DEPLOYMENT) else state


def all_settled(state: State) -> State:
    """The state once nobody who was being set down may be rearranged any more."""
    return state.with_commands([changed(command, area=None) for command in state.commands if command.area])


class Closing(NamedTuple):
    """How `EndStep` finishes a step of the set-up: what it checks, what it then does, and its line in the log."""

    objections: Callable[[State], Iterable[Objection]]
    apply: Callable[[State, Dice], State]
    line: Callable[[State], str]


def _markers_objections(state: State) -> list[Objection]:
    return [*(() if state.commands else force_objections(state)), *objective_objections(state)]


def _markers_line(state: State) -> str:
    if state.mission.fort:
        return f"{state.force(Side.DEFENDER).name} is a Fortified Company, so it defends. Both sides form up."
    return "The markers are in place."


def _deployed_line(state: State) -> str:
    who = f"The {state.mission.troops(Side.ATTACKER)}" if state.mission.defender.all_in_reserve else "Both sides"
    return f"{who} are deployed, and the {state.mission.called} begins." if state.turn else f"{who} are deployed."


CLOSINGS = {
    Stage.FORCES: Closing(
        force_objections, lambda state, _: state.with_troops_listed(), lambda _: "The forces are chosen."
    ),
    Stage.HAZARDS: Closing(table_objections, spares_defined, lambda _: "The table is laid."),
    Stage.OBJECTIVES: Closing(
        _markers_objections, lambda state, _: markers_placed(state, by_hand_too=True), _markers_line
    ),
    Stage.DEPLOYMENT: Closing(deployment_objections, lambda state, _: all_settled(dug_in(state)), _deployed_line),
}


@checked
class ChooseEdge(Action[State]):
    """The attacker picks the short edge to escape by."""

    edge: Edge

    def objections(self, state: State) -> Iterator[Objection]:
        state.require_stage("Choosing the escape edge", Stage.EDGE)
        if self.edge not in (short := state.table.short_edges):
            message = f"The {self.edge} edge is a long one; escape by the {listed(short, 'or')} edge."
            yield Objection("Escape", message, state.table.edge(self.edge))

    def apply(self, state: State, dice: Dice) -> State:
        return stage_over(state.but(escape_edge=self.edge), dice)

    def describe(self, before: State, after: State) -> str:
        waiting = " The defender's platoons wait in reserve." if after.mission.defender.all_in_reserve else ""
        return f"The {after.mission.troops(Side.ATTACKER)} will escape by the {self.edge} edge.{waiting}"


@checked
class ChooseTime(Action[State]):
    """The attacker picks the time of day."""

    time: TimeOfDay

    def objections(self, state: State) -> tuple[()]:
        state.require_stage("Choosing the time of day", Stage.TIME)
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        return stage_over(state.but(time_of_day=self.time), dice)

    def describe(self, before: State, after: State) -> str:
        at = "at" if self.time in (TimeOfDay.DAWN, TimeOfDay.DUSK) else "in"
        return f"The {after.mission.called} {'begins' if after.turn else 'will begin'} {at} {self.time}."
