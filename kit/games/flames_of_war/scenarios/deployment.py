"""Bringing the forces onto the table, and keeping some of them back in reserve or in ambush."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, zip_longest
from math import ceil

import shapely

from kit.games.flames_of_war.battle.mission import SideOrders, Stage
from kit.games.flames_of_war.battle.state import Phase, State
from kit.games.flames_of_war.battle.troops import Around, Command, Fate, Hiding
from kit.games.flames_of_war.forces.teams import Force, Platoon
from kit.games.flames_of_war.movement.areas import area_of, own_ground, quarter_at, spread_over
from kit.games.flames_of_war.movement.command import escort, main_body, out_of_command, stragglers
from kit.games.flames_of_war.movement.deployment import place_objections, set_down
from kit.games.flames_of_war.movement.garrison import garrisoned
from kit.games.flames_of_war.movement.move import digging_objections
from kit.games.flames_of_war.rules.house_rules import Quarter, key_for
from kit.games.flames_of_war.rules.ratings import Arm
from kit.games.flames_of_war.scenarios.hazards import spare_hazards
from kit.games.flames_of_war.scenarios.markers import to_hold, to_try
from kit.games.flames_of_war.terrain.fort import Level
from kit.play.actions import Action
from kit.play.checked import Point, checked
from kit.play.dice import Dice
from kit.play.frozen import changed
from kit.play.names import Name, choose, counted
from kit.play.objections import Objection, impossible
from kit.table.geometry.shapes import centre_of
from kit.table.table import Side

FRONT_LINE = 6  # inches: how deep a side is drawn up, unless its player rearranges it


def _all_vehicles(platoon: Platoon) -> bool:
    return all(team.arm is Arm.VEHICLE for team in platoon.teams)


def reserves_owed(orders: SideOrders, force: Force) -> int:
    """The least number of platoons that start in reserve: the share rounded up, but short of all unless it is all."""
    count, share = sum(not each.independent for each in force.platoons), orders.reserves.share if orders.reserves else 0
    return count if share == 1 else max(min(ceil(round(count * share, 9)), count - 1), 0)


def usual_reserves(orders: SideOrders, force: Force) -> list[Platoon]:
    """Those that wait, until their player chooses others: any of vehicles, and then the last on the list."""
    if orders.all_in_reserve:
        return list(force.platoons)
    platoons = [each for each in reversed(force.platoons) if not each.independent]
    driving = [each for each in platoons if orders.reserves and orders.reserves.vehicles and _all_vehicles(each)]
    return (driving + [each for each in platoons if each not in driving])[
        : max(reserves_owed(orders, force), len(driving))
    ]


def usual_ambush(orders: SideOrders, force: Force) -> list[Platoon]:
    """The last of the rest, but never all of them."""
    waiting = usual_reserves(orders, force)
    return [each for each in force.platoons if not (each.independent or each in waiting)][:0:-1][: orders.ambush]


def first_line(orders: SideOrders, force: Force) -> list[Platoon]:
    """Those that start on the table."""
    held_back = usual_reserves(orders, force) + usual_ambush(orders, force)
    return [platoon for platoon in force.platoons if platoon not in held_back]


def at_random(state: State) -> list[Side]:
    """The sides that have yet to roll for their quarters."""
    regions = {side: state.mission.orders(side).deploy for side in Side}
    waiting = (side for side, region in regions.items() if region and region.random and not state.on_table(side))
    return [side for side in waiting if first_line(state.mission.orders(side), state.force(side))]


def _in_a_quarter(state: State, platoon: str, dice: Dice) -> State:
    return set_down(state, platoon, dice.roll("Random Deployment", platoon, state.rules.die("faces_deployment")))


@checked
class RandomDeployment(Action[State]):
    """Roll a table quarter for each platoon that deploys at random, and draw it up there."""

    def objections(self, state: State) -> tuple[()]:
        state.require_stage("Random Deployment", Stage.DEPLOYMENT)
        if not at_random(state):
            raise impossible("Out of turn", "The quarters are rolled. Arrange the platoons, then end the step.")
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        for side in at_random(state):
            force = first_line(state.mission.orders(side), state.force(side))
            platoons = [platoon.name for platoon in force if not platoon.independent]
            for name in platoons:
                state = _in_a_quarter(state, name, dice)
            for independent, host in zip((each for each in force if each.independent), cycle(platoons or [""])):
                state = set_down(state, independent.name, Quarter.ANY, beside=state.members(host))
        return state

    def describe(self, before: State, after: State) -> str:
        def rolled(side: Side) -> str:
            commands = (each for each in after.commands if each.side is side and not each.platoon.independent)
            return "; ".join(f"{each.name}, {each.area}" for each in commands if each.area)

        return " ".join(f"The {after.mission.troops(side)} deploy: {rolled(side)}." for side in at_random(before))


class Start(Name):
    TABLE = "on the table"
    RESERVE = "in reserve"
    AMBUSH = "in ambush"


def start_of(state: State, platoon: str) -> Start:
    if state.command(platoon).in_ambush:
        return Start.AMBUSH
    return Start.RESERVE if state.roll_call(platoon, Fate.WAITING) else Start.TABLE


@checked
class Assign(Action[State]):
    """In the deployment, choose whether a platoon starts "on the table", "in reserve" or "in ambush"."""

    platoon: str
    start: Start

    def resolved(self, state: State) -> "Assign":
        state.require_stage("Choosing where a platoon starts", Stage.DEPLOYMENT)
        command = state.command(self.platoon)
        orders = state.mission.orders(command.side)
        if not {Start.RESERVE: orders.reserves, Start.AMBUSH: orders.ambush}.get(self.start, not orders.all_in_reserve):
            raise impossible("Deployment", f"In this mission the {command.side} has no platoons {self.start}.")
        if command.side in at_random(state):
            raise impossible("Out of turn", "Roll for Random Deployment first.")
        return Assign(command.name, self.start)

    def apply(self, state: State, dice: Dice) -> State:
        command = state.command(self.platoon)
        state = state.posting(command.stands, Level.GROUND)
        state = state.with_commands([replace(command, area=None, in_ambush=self.start is Start.AMBUSH)])
        if self.start is not Start.TABLE:
            return state
        region = state.mission.orders(command.side).deploy
        return _in_a_quarter(state, self.platoon, dice) if region and region.random else _drawn_up(state, command, None)

    def describe(self, before: State, after: State) -> str:
        return f"{self.platoon} starts {self.start}."


@checked
class Ambush(Action[State]):
    """In its side's Movement step, a platoon appears from ambush. Until the step ends, `Deploy` rearranges it."""

    platoon: str

    def resolved(self, state: State) -> "Ambush":
        state.require("Springing an ambush", Phase.MOVEMENT)
        return Ambush(choose(self.platoon, in_ambush(state), "platoon in ambush"))

    def objections(self, state: State) -> Iterator[Objection]:
        if state.positions:
            area, after = area_of(state, Hiding.AMBUSH), set_down(state, self.platoon, Hiding.AMBUSH)
            if area.shape.is_empty or any(any(area.objections(after, each)) for each in after.members(self.platoon)):
                yield Objection("Ambush", f"The enemy is too near for all of {self.platoon} to appear (assumed).")

    def apply(self, state: State, dice: Dice) -> State:
        state = set_down(state, self.platoon, Hiding.AMBUSH)
        return state.with_commands([replace(state.command(self.platoon), in_ambush=False)])

    def describe(self, before: State, after: State) -> str:
        return f"{self.platoon} springs its ambush."


def in_ambush(state: State) -> list[str]:
    """Of the side whose turn it is."""
    return [command.name for command in state.commands if command.in_ambush and command.side is state.side]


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
        state = garrisoned(state, state.roll_call(self.platoon, Fate.WAITING), centre_of(state.table.shape))
        return set_down(state, self.platoon, Around(state.plan.piece.name))

    def describe(self, before: State, after: State) -> str:
        return f"{self.platoon} garrisons the fort."


def formed_up(state: State, dice: Dice) -> State:
    """The state with any spare hazards rolled for, and each side that has an area drawn up in it."""
    unknown = [piece for piece in state.table if piece.name in spare_hazards(state) and not state.finding(piece.name)]
    findings = tuple((p.name, dice.roll(p.kind, p.name, state.rules.die(key_for("faces", p.kind)))) for p in unknown)
    state = (state if state.commands else state.with_troops_listed()).but(findings=state.findings + findings)
    for side in (each for each in (Side.DEFENDER, Side.ATTACKER) if each not in at_random(state)):
        orders, force = state.mission.orders(side), state.force(side)
        state = state.with_commands(replace(state.command(p.name), in_ambush=True) for p in usual_ambush(orders, force))
        platoons = first_line(orders, force)
        for platoon, near in zip_longest(platoons, _posts(state, side, len(platoons))[: len(platoons)]):
            state = _drawn_up(state, state.command(platoon.name), near)
    return state


def _drawn_up(state: State, command: Command, near: Point | None) -> State:
    if state.positions and state.mission.fort and command.side is Side.DEFENDER:
        state = garrisoned(state, command.stands, area_of(state, Side.ATTACKER).focus)
    return set_down(state, command.name, command.side, near=near)


def _posts(state: State, side: Side, count: int) -> list[Point]:
    """Where a side's platoons gather: at the markers that it must guard, and then along the front of its area."""
    if state.mission.fort or not (state.positions and count):
        return []
    area, theirs = area_of(state, side).shape, own_ground(state.mission, state.table, side.enemy)
    wanted = (state.table[each.name] for each in (*to_hold(state, side.enemy), *to_try(state, side.enemy)))
    guarded = [piece.centre for piece in wanted if area.intersects(piece.shape)]
    front = area & theirs.buffer(area.distance(theirs) + FRONT_LINE * state.inch) if theirs else area
    front = front if front.area else area
    return guarded + spread_over(front, front, count - len(guarded), 0)


def dug_in(state: State) -> State:
    """The state with a side that starts dug in in its foxholes, wherever the ground allows."""
    teams = (stand for stand in state.on_table() if state.mission.orders(stand.side).dug_in)
    return state.with_stands(changed(each, dug_in=True) for each in teams if not any(digging_objections(state, each)))


def deployment_objections(state: State) -> Iterator[Objection]:
    """Why the troops may not stay as they are deployed."""
    for side in at_random(state):
        troops = state.mission.troops(side)
        raise impossible("Out of turn", f"The {troops} are not on the table yet. Roll for Random Deployment first.")
    for side in Side:
        yield from _held_back_objections(state, side)
    for command in state.commands if state.positions else ():
        if isinstance(command.area, Side):
            area = area_of(state, command.area)
            yield from (each for stand in state.members(command.name) for each in place_objections(state, stand, area))
        elif isinstance(command.area, Quarter):
            yield from _quarter_objections(state, command.platoon)


def _held_back_objections(state: State, side: Side) -> Iterator[Objection]:
    orders, force = state.mission.orders(side), state.force(side)
    starts = {platoon: start_of(state, platoon.name) for platoon in force.platoons if not platoon.independent}
    counts, owed = Counter(starts.values()), 0 if orders.all_in_reserve else reserves_owed(orders, force)
    if counts[Start.RESERVE] < owed:
        yield Objection(
            "Reserves", f"The {side} must keep {counted(owed, 'platoon')} in reserve, and has {counts[Start.RESERVE]}."
        )
    if counts[Start.AMBUSH] > orders.ambush:
        yield Objection("Ambush", f"The {side} may have only {counted(orders.ambush, 'platoon')} in ambush.")


def _quarter_objections(state: State, platoon: Platoon) -> Iterator[Objection]:
    teams = state.members(platoon.name)
    for stand in stragglers(state, platoon.name):
        yield out_of_command(state, stand, main_body(state, platoon.name), f"the rest of {platoon.name}")
    if platoon.independent:
        for stand in teams:
            if (host := escort(state, stand)) and not state.in_reach(stand, host):
                yield out_of_command(state, stand, [host], "the nearest platoon")
    elif teams and state.command(platoon.name).area is Quarter.ANY:
        quarter = quarter_at(state, teams[0].at)
        if any(any(quarter.objections(state, stand)) for stand in teams):
            bases = shapely.union_all([state.base(stand) for stand in teams])
            yield Objection("Deployment", f"{platoon.name} straddles two quarters; choose one.", bases)
