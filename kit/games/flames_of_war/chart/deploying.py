"""The end of the set-up: the escape edge, Random Deployment, and setting teams down."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle

import shapely

from kit.games.flames_of_war import deploying
from kit.games.flames_of_war.chart.areas import COURTYARD, area_named, short_edges
from kit.games.flames_of_war.chart.house_rules import Quarter
from kit.games.flames_of_war.chart.state import Stage, State
from kit.games.flames_of_war.command_distance import escort, in_reach, main_body, out_of_command, stragglers
from kit.games.flames_of_war.formations import Area, draw_up
from kit.games.flames_of_war.ratings import Side
from kit.games.flames_of_war.troops import Fate, Stand
from kit.games.flames_of_war.walls.garrison import garrisoned
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.names import choose, listed
from kit.play.objections import Objection, impossible
from kit.table.geometry import centre_of, middle
from kit.table.table import Edge


@checked
class ChooseEdge(Action[State]):
    """The attacker picks the short edge to escape by."""

    edge: Edge

    def objections(self, state: State) -> Iterator[Objection]:
        state.require_stage("Choosing the escape edge", Stage.EDGE)
        if self.edge not in (short := short_edges(state.table)):
            message = f"The {self.edge} edge is a long one; escape by the {listed(short, 'or')} edge."
            yield Objection("Escape", message, state.table.edge(self.edge))

    def apply(self, state: State, dice: Dice) -> State:
        return replace(state, escape_edge=self.edge, stage=Stage.DEPLOYMENT)

    def describe(self, before: State, after: State) -> str:
        return f"The raiders will escape by the {self.edge} edge. The defender's platoons wait in reserve."


def set_down(state: State, platoon: str, area: str, beside: Sequence[Stand] = ()) -> State:
    """The state with a platoon drawn up in an area, where its player may still rearrange it."""
    place = area_named(state, area)
    if beside:
        place = place._replace(focus=middle(stand.at for stand in beside), facing=beside[0].facing)
    waiting = state.members(platoon, Fate.WAITING)
    stands = draw_up(state, waiting, place) if waiting else []
    return state.with_stands(stands).with_commands([replace(state.command(platoon), area=area)])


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
        return set_down(state, self.platoon, COURTYARD + state.plan.piece.name)

    def describe(self, before: State, after: State) -> str:
        return f"{self.platoon} garrisons the fort."


def area_of(state: State, platoon: str) -> Area:
    """Where a platoon is being set down. A garrison has the walls as well as the courtyard."""
    name = state.command(platoon).area
    if name.startswith(COURTYARD):
        return area_named(state, name)._replace(name="the fort", shape=state.plan.square)
    return area_named(state, name)


@checked
class Deploy(deploying.Deploy[State]):
    """Put a team or platoon that has just been set down at another point, or in a fort's wall or tower by name."""

    def _area(self, state: State, stand: Stand) -> Area:
        if not state.command(stand.platoon).area:
            raise impossible("Out of turn", f"{state.spelling(self.who)} is not being deployed now. Move it instead.")
        return area_of(state, stand.platoon)


def deployment_objections(state: State) -> Iterator[Objection]:
    """Why the raiders may not stay as they are deployed."""
    if not state.on_table(Side.ATTACKER):
        raise impossible("Out of turn", "The raiders are not on the table yet. Roll for Random Deployment first.")
    quarters = [area_named(state, quarter) for quarter in Quarter if quarter is not Quarter.ANY]
    for platoon in state.force(Side.ATTACKER).platoons:
        teams = state.members(platoon.name)
        for stand in stragglers(state, platoon.name):
            yield out_of_command(state, stand, main_body(state, platoon.name), f"the rest of {platoon.name}")
        if platoon.independent:
            for stand in teams:
                if (host := escort(state, stand)) and not in_reach(state, stand, host):
                    yield out_of_command(state, stand, [host], "the nearest platoon")
        elif state.command(platoon.name).area == Quarter.ANY and all(
            any(any(quarter.objections(state, stand)) for stand in teams) for quarter in quarters
        ):
            bases = shapely.union_all([state.base(stand) for stand in teams])
            yield Objection("Deployment", f"{platoon.name} straddles two quarters; choose one.", bases)
