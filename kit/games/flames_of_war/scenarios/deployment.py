"""The end of the set-up: the escape edge, and each way of bringing the forces onto the table."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle

import shapely

from kit.games.flames_of_war.battle.mission import Stage
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Around, Fate
from kit.games.flames_of_war.forces.teams import Platoon
from kit.games.flames_of_war.movement.areas import CORNERS, area_of
from kit.games.flames_of_war.movement.command import escort, main_body, out_of_command, stragglers
from kit.games.flames_of_war.movement.deployment import place_objections, set_down
from kit.games.flames_of_war.movement.garrison import garrisoned
from kit.games.flames_of_war.rules.hazards import HAZARDS
from kit.games.flames_of_war.rules.house_rules import Quarter, key_for
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.names import choose, listed
from kit.play.objections import Objection, impossible
from kit.table.geometry.shapes import centre_of
from kit.table.table import Edge, Side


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
        return replace(state.after_stage(Stage.EDGE), escape_edge=self.edge)

    def describe(self, before: State, after: State) -> str:
        return f"The raiders will escape by the {self.edge} edge. The defender's platoons wait in reserve."


@checked
class RandomDeployment(Action[State]):
    """Roll a table quarter for each of the attacker's platoons, and draw it up there."""

    def objections(self, state: State) -> tuple[()]:
        state.require_stage("Random Deployment", Stage.DEPLOYMENT)
        if state.on_table(Side.ATTACKER):
            raise impossible("Out of turn", "The quarters are rolled. Arrange the platoons, then end the step.")
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        force = state.force(Side.ATTACKER).platoons
        platoons = [platoon.name for platoon in force if not platoon.independent]
        for name in platoons:
            state = set_down(state, name, dice.roll("Random Deployment", name, state.rules.die("faces_deployment")))
        for independent, host in zip((each for each in force if each.independent), cycle(platoons)):
            state = set_down(state, independent.name, Quarter.ANY, beside=state.members(host))
        return state

    def describe(self, before: State, after: State) -> str:
        platoons = (each.name for each in after.force(Side.ATTACKER).platoons if not each.independent)
        rolled = (f"{each.name}, {each.area}" for each in map(after.command, platoons))
        return f"The raiders deploy: {'; '.join(rolled)}."


@checked
class Garrison(Action[State]):
    """Under a house rule, start one of the defender's platoons in the table's fort, manning its walls."""

    platoon: str

    def resolved(self, state: State) -> "Garrison":
        state.require_stage("Garrisoning a fort", Stage.DEPLOYMENT)
        if state.fort is None:
            raise impossible("The fort", "This table has no fort. Add one in the table designer.")
        waiting = [each.name for each in state.force(Side.DEFENDER).platoons if not state.members(each.name)]
        return Garrison(choose(self.platoon, waiting, "platoon in reserve"))

    def objections(self, state: State) -> Iterator[Objection]:
        if not state.rules.fort_garrison:
            yield Objection("Reserves", "All the defender's platoons start in reserve, unless fort_garrison is on.")
        elif garrison := state.on_table(Side.DEFENDER):
            yield Objection("The fort", f"Only one platoon may start in the fort, and {garrison[0].platoon} has.")

    def apply(self, state: State, dice: Dice) -> State:
        state = garrisoned(state, state.members(self.platoon, Fate.WAITING), centre_of(state.table.shape))
        return set_down(state, self.platoon, Around(state.plan.piece.name))

    def describe(self, before: State, after: State) -> str:
        return f"{self.platoon} garrisons the fort."


def formed_up(state: State, dice: Dice) -> State:
    """The state with any hazards rolled for, the garrison at its posts and the attacker drawn up."""
    hazards = [piece for piece in state.table if piece.kind in HAZARDS]
    findings = tuple((p.name, dice.roll(p.kind, p.name, state.rules.die(key_for("faces", p.kind)))) for p in hazards)
    state = replace(state.with_troops_listed(), findings=findings)
    for command in sorted(state.commands, key=lambda each: each.side is Side.ATTACKER):
        if command.side is Side.DEFENDER:
            state = garrisoned(state, command.stands, area_of(state, Side.ATTACKER).focus)
        state = set_down(state, command.name, command.side)
    return state


def deployment_objections(state: State) -> Iterator[Objection]:
    """Why the troops may not stay as they are deployed."""
    if not state.on_table(Side.ATTACKER):
        raise impossible("Out of turn", "The raiders are not on the table yet. Roll for Random Deployment first.")
    for command in state.commands:
        if isinstance(command.area, Side):
            area = area_of(state, command.area)
            yield from (each for stand in state.members(command.name) for each in place_objections(state, stand, area))
        elif isinstance(command.area, Quarter):
            yield from _quarter_objections(state, command.platoon)


def _quarter_objections(state: State, platoon: Platoon) -> Iterator[Objection]:
    teams = state.members(platoon.name)
    for stand in stragglers(state, platoon.name):
        yield out_of_command(state, stand, main_body(state, platoon.name), f"the rest of {platoon.name}")
    if platoon.independent:
        for stand in teams:
            if (host := escort(state, stand)) and not state.in_reach(stand, host):
                yield out_of_command(state, stand, [host], "the nearest platoon")
    elif state.command(platoon.name).area is Quarter.ANY:
        quarters = (area_of(state, quarter) for quarter in CORNERS)
        if all(any(any(quarter.objections(state, stand)) for stand in teams) for quarter in quarters):
            bases = shapely.union_all([state.base(stand) for stand in teams])
            yield Objection("Deployment", f"{platoon.name} straddles two quarters; choose one.", bases)
