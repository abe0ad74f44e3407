"""Choosing the forces and setting them down, with the fort's interior as a deployment area."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import field, replace
from itertools import product

import shapely

from kit.games.flames_of_war.core_rules import key_for
from kit.games.flames_of_war.forces import Force
from kit.games.flames_of_war.formations import Area, draw_up
from kit.games.flames_of_war.fort.garrison import berth, manning, may_occupy, post_objections, settled
from kit.games.flames_of_war.fort.plan import Level
from kit.games.flames_of_war.fort.siting import deployment_areas
from kit.games.flames_of_war.fort.state import Speciality, Stage, State
from kit.games.flames_of_war.hazards import HAZARDS
from kit.games.flames_of_war.moves import Destination
from kit.games.flames_of_war.ratings import Arm, Side
from kit.games.flames_of_war.troops import Command, Fate, Stand
from kit.play.actions import Action
from kit.play.checked import Number, Point, checked
from kit.play.dice import Dice
from kit.play.names import choose, counted, listed, require_unique
from kit.play.objections import Objection, impossible
from kit.table.geometry import carried, heading, middle
from kit.table.table import Edge

BEFORE_DEPLOYMENT = (Stage.SITE, Stage.FACING, Stage.OBJECTIVES)


def names_in(forces: tuple[Force, Force]) -> list[str]:
    return [name for force in forces for platoon in force.platoons for name in sorted(platoon.names)]


@checked
class Muster(Action[State]):
    """Give a side a different force. A platoon that is only renamed keeps its ratings."""

    side: Side
    force: Force

    def _forces(self, state: State) -> tuple[Force, Force]:
        return (self.force, state.forces[1]) if self.side is Side.ATTACKER else (state.forces[0], self.force)

    def objections(self, state: State) -> tuple[()]:
        state.require_stage("Choosing forces", *BEFORE_DEPLOYMENT)
        require_unique(names_in(self._forces(state)), "platoons or teams")
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        names = names_in(forces := self._forces(state))
        old, new = ([each.name for each in force.platoons] for force in (state.force(self.side), self.force))
        renamed = {was: now for was, now in zip(old, new, strict=False) if was not in names and now not in old}
        rated = ((renamed.get(who, who), what) for who, what in state.specialists)
        return replace(state, forces=forces, specialists=tuple(each for each in rated if each[0] in names))

    def describe(self, before: State, after: State) -> str:
        return f"{self.force.name} musters {counted(len(self.force.platoons), 'platoon')} as the {self.side}."


@checked
class Rate(Action[State]):
    """Say that a platoon or a team is, or is not, rated as mountaineers, pioneers or a Bunker Buster."""

    who: str
    speciality: Speciality
    rated: bool = True

    def resolved(self, state: State) -> "Rate":
        return replace(self, who=choose(self.who, names_in(state.forces), "platoon or team"))

    def apply(self, state: State, dice: Dice) -> State:
        entry = (self.who, self.speciality)
        return replace(state, specialists=tuple(sorted(set(state.specialists) - {entry} | set([entry] * self.rated))))

    def describe(self, before: State, after: State) -> str:
        return f"{self.who} is {'now' if self.rated else 'no longer'} rated as {self.speciality}."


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
    commands = tuple(Command(platoon, side) for side in Side for platoon in state.force(side).platoons)
    stands = tuple(stand for command in commands for stand in command.stands)
    state = replace(state, stage=Stage.DEPLOYMENT, findings=findings, commands=commands, stands=stands)
    for command in sorted(commands, key=lambda each: each.side is Side.ATTACKER):
        state = _garrisoned(state, command) if command.side is Side.DEFENDER else state
        if rest := state.members(command.name, Fate.WAITING):
            state = state.with_stands(draw_up(state.met_by(rest[0]), rest, area_of(state, command.side)))
    return state


def _garrisoned(state: State, command: Command) -> State:
    """Infantry take the walls' battlements three at a time, and guns a tower each, nearest the attacker first."""
    threat = shapely.Point(focus := area_of(state, Side.ATTACKER).focus)
    for stand in command.stands:
        infantry = stand.team.arm is Arm.INFANTRY
        crowds = Counter(state.post(each).section for each in state.on_table())
        order = {
            each: (
                each.is_tower == infantry,
                crowds[each] // (3 if infantry else 1),
                round(threat.distance(each.masonry), 6),
            )
            for each in state.plan.sections
        }
        for level, section in product(
            [Level.BATTLEMENTS] * infantry + [Level.GROUND], sorted(order, key=order.__getitem__)
        ):
            if may_occupy(stand.team.arm, section, level) and (there := berth(state, stand, section, level, focus)):
                state = state.posting([there], level)
                break
    return state


def deployment_objections(state: State, teams: list[Stand]) -> Iterator[Objection]:
    for stand in teams:
        yield from (replace(each, firm=True) for each in state.table.overhangs(stand.name, state.base(stand)))
        yield from area_of(state, stand.side).objections(state, stand)
        yield from post_objections(state, stand)


@checked
class Deploy(Action[State]):
    """Put a team or platoon's centre at a point, or put it in a wall or tower by name, `near` a point of that.

    A team that comes down in a wall or tower is squared up in it, on the `level` given or else on its present one.
    """

    who: str
    to: Destination | None = None
    level: Level | None = None
    turn: Number = 0
    near: Point | None = field(default=None, kw_only=True)

    def _deployed(self, state: State) -> State:
        state.require_stage("Deploying", Stage.DEPLOYMENT)
        teams = state.teams(self.who)
        level = self.level or state.level(teams[0])
        if isinstance(self.to, str):
            return state.posting(manning(state, teams, state.plan.section(self.to), level, self.near), level)
        centre = middle(stand.at for stand in teams)
        by = (self.to[0] - centre[0], self.to[1] - centre[1]) if self.to else (0, 0)
        put = [replace(s, at=carried(s.at, by, self.turn, centre), facing=(s.facing + self.turn) % 360) for s in teams]
        return state.posting(settled(state, put, level), level)

    def objections(self, state: State) -> Iterator[Objection]:
        after = self._deployed(state)
        return deployment_objections(after, after.teams(self.who))

    def apply(self, state: State, dice: Dice) -> State:
        return self._deployed(state)

    def describe(self, before: State, after: State) -> str:
        posts = dict.fromkeys(f"({after.post(stand)})" for stand in after.teams(self.who))
        return f"{before.spelling(self.who)} takes post {listed(posts)}."
