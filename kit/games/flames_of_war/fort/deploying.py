"""Choosing the forces and setting them down, with the fort's interior as a deployment area."""

from collections.abc import Iterator
from dataclasses import replace

import shapely

from kit.games.flames_of_war import deploying
from kit.games.flames_of_war.core_rules import key_for
from kit.games.flames_of_war.forces import Force, names_in
from kit.games.flames_of_war.formations import Area, draw_up
from kit.games.flames_of_war.fort.siting import deployment_areas
from kit.games.flames_of_war.fort.state import Stage, State
from kit.games.flames_of_war.hazards import HAZARDS
from kit.games.flames_of_war.ratings import Side
from kit.games.flames_of_war.troops import Fate, Stand
from kit.games.flames_of_war.walls.garrison import garrisoned
from kit.games.flames_of_war.walls.specialists import remustered
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.names import counted, require_unique
from kit.play.objections import Objection, impossible
from kit.table.geometry import heading
from kit.table.table import Edge

BEFORE_DEPLOYMENT = (Stage.SITE, Stage.FACING, Stage.OBJECTIVES)


@checked
class Muster(Action[State]):
    """Give a side a different force, in which a platoon that is only renamed keeps its ratings."""

    side: Side
    force: Force

    def _forces(self, state: State) -> tuple[Force, Force]:
        return (self.force, state.forces[1]) if self.side is Side.ATTACKER else (state.forces[0], self.force)

    def objections(self, state: State) -> tuple[()]:
        state.require_stage("Choosing forces", *BEFORE_DEPLOYMENT)
        require_unique(names_in(self._forces(state)), "platoons or teams")
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        return remustered(state, self._forces(state))

    def describe(self, before: State, after: State) -> str:
        return f"{self.force.name} musters {counted(len(self.force.platoons), 'platoon')} as the {self.side}."


def area_of(state: State, side: Side) -> Area:
    """The attacker's area, which is all outside the fort if none is chosen; or the fort and any other area."""
    table, plan = state.table, state.plan
    theirs = shapely.union_all([table[name].shape for name in state.attackers_areas] or [table.shape])
    theirs = theirs.difference(plan.square)
    if side is Side.DEFENDER:
        own = [table[name].shape for name in deployment_areas(table) if name not in state.attackers_areas]
        name = "the fort" + " and the defender's area" * bool(own)
        return Area(name, shapely.union_all([plan.square, *own]), plan.centre, plan.threshold.outwards)
    near = theirs if state.attackers_areas else max(map(table.edge, Edge), key=plan.square.distance)
    focus = shapely.shortest_line(near, plan.square.centroid).coords[0] if not near.is_empty else (0, 0)
    return Area("the attacker's area", theirs, focus, round(heading(focus, plan.centre)))


def require_troops(state: State) -> None:
    for side in Side:
        if not state.force(side).platoons:
            raise impossible("Forces", f"The {side} has no platoons. Give {state.force(side).name} at least one.")


def mustered(state: State, dice: Dice) -> State:
    """The state with any hazards rolled for, the garrison at its posts and the attacker drawn up."""
    hazards = [piece for piece in state.table if piece.kind in HAZARDS]
    findings = tuple((p.name, dice.roll(p.kind, p.name, state.rules.die(key_for("faces", p.kind)))) for p in hazards)
    state = replace(state.mustering(), stage=Stage.DEPLOYMENT, findings=findings)
    for command in sorted(state.commands, key=lambda each: each.side is Side.ATTACKER):
        if command.side is Side.DEFENDER:
            state = garrisoned(state, command.stands, area_of(state, Side.ATTACKER).focus)
        if rest := state.members(command.name, Fate.WAITING):
            state = state.with_stands(draw_up(state.met_by(rest[0]), rest, area_of(state, command.side)))
    return state


def deployment_objections(state: State) -> Iterator[Objection]:
    for stand in state.on_table():
        yield from deploying.place_objections(state, stand, area_of(state, stand.side))


@checked
class Deploy(deploying.Deploy[State]):
    """Put a team or platoon's centre at a point, or put it in a wall or tower by name, on a `level`."""

    def _area(self, state: State, stand: Stand) -> Area:
        return area_of(state, stand.side)

    def resolved(self, state: State) -> "Deploy":
        state.require_stage("Deploying", Stage.DEPLOYMENT)
        return self
