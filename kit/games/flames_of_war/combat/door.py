"""Breaking down the door, by hand, by tank or by shell."""

from collections.abc import Iterator
from dataclasses import replace

from kit.games.flames_of_war.battle.casualties import toll
from kit.games.flames_of_war.battle.sight import Eye, look
from kit.games.flames_of_war.battle.state import Phase, State
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.combat.gunnery import defensive_fire, fire, fire_hindrance
from kit.games.flames_of_war.movement.garrison import garrison_of
from kit.games.flames_of_war.rules.ratings import Arm, Speciality, Topic
from kit.games.flames_of_war.terrain.fort import Door
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.objections import Objection, impossible
from kit.table.geometry.shapes import carried, centre_of
from kit.table.units import TOLERANCE

RULE = "Breaking down the door"
SHELL_RANGE = 16  # inches


def _besieger(state: State, name: str) -> Stand:
    """A team whose turn it is, against which the door is shut."""
    state.own_teams(name)
    stand = state.lone_team(name, state.side)
    if state.door is not Door.SHUT:
        raise impossible(RULE, f"The door is {state.door} already.", state.plan.door)
    if stand.side is state.holder:
        raise impossible(RULE, f"The door opens for {stand.name}, whose side holds the fort.", state.plan.door)
    return stand


def _unready(state: State, stand: Stand, reason: str) -> Iterator[Objection]:
    if reason:
        yield Objection(RULE, f"{stand.name} {reason}, so it can't try.", state.base(stand))


def _under_fire(state: State, stand: Stand, dice: Dice) -> tuple[State, bool]:
    """The battle once the garrison has fired on a team at the door, and whether that stops it."""
    state = state.stirring([stand])
    state, hits = fire(state, defensive_fire(state, garrison_of(state), [stand]), dice)
    if state.rules.pins(hits.count(stand.platoon)):
        return state.pinning(stand.platoon), True
    return state, state.stand(stand.name) != stand


@checked
class BreakDoor(Action[State]):
    """In the Assault step, one infantry team or tank that is adjacent to the door tries to break it down."""

    team: str

    def objections(self, state: State) -> Iterator[Objection]:
        state.require(RULE, Phase.ASSAULT)
        state.require_no_melee()
        stand = _besieger(state, self.team)
        base = state.base(stand)
        if stand.team.arm is not Arm.INFANTRY and not stand.team.is_tank:
            yield Objection(RULE, f"That takes infantry or a fully-tracked tank, and {stand.name} is neither.", base)
        if (gap := base.distance(state.plan.threshold.line)) > state.touch + TOLERANCE:
            yield Objection(RULE, f"{stand.name} is {state.show(gap, state.touch)} from the door, not adjacent.", base)
        if state.door_tried:
            yield Objection(RULE, "One team has tried already; the next attempt must wait a turn.", state.plan.door)
        if state.is_pinned(stand):
            yield Objection(RULE, f"{stand.platoon} is pinned down, so it can't assault.", base)
        yield from _unready(state, stand, stand.hindrance or ("moved At the Double" if stand.progress.doubled else ""))

    def apply(self, state: State, dice: Dice) -> State:
        stand, stopped = state.lone_team(self.team, state.side), False
        if state.rules.door_draws_fire:
            state, stopped = _under_fire(state, stand, dice)
        if stopped:
            return replace(state, door_tried=True)
        broken = state.skill_test(stand, "break down the door", Topic.WALLS, dice)
        if not broken and state.has(stand, Speciality.PIONEERS):
            broken = state.skill_test(stand, "pioneers' re-roll", Topic.WALLS, dice)
        bogged = stand.bogged or (stand.team.arm is Arm.VEHICLE and not broken)
        state = state.with_stands([replace(stand.spending("assaulted the door"), bogged=bogged)]).stirring([stand])
        return replace(state, door_broken=broken, door_tried=True)

    def describe(self, before: State, after: State) -> str:
        stand = after.stand(before.lone_team(self.team, before.side).name)
        if after.door_broken:
            return f"{stand.name} breaks down the door. The doorway is now Very Difficult Going."
        if not stand.progress.spent:
            return f"Defensive fire keeps {stand.name} from the door.{toll(before, after)}"
        bogged = ", which is bogged down" if stand.bogged else ""
        return f"The door holds against {stand.name}{bogged}."


@checked
class ShootDoor(Action[State]):
    """In the Shooting step, a Bunker Buster fires at the door."""

    team: str

    def objections(self, state: State) -> Iterator[Objection]:
        state.require("Shooting at the door", Phase.SHOOTING)
        stand = _besieger(state, self.team)
        base, threshold, limit = state.base(stand), state.plan.threshold, SHELL_RANGE * state.inch
        if not state.has(stand, Speciality.BUNKER_BUSTER):
            yield Objection(RULE, f"Only a Bunker Buster may shoot at the door, and {stand.name} is not one.", base)
        if (gap := base.distance(threshold.line)) > limit + TOLERANCE:
            measured = f"{stand.name} is {state.show(gap, limit)} from the door"
            yield Objection(RULE, f"{measured}; it must be within {state.show(limit)}.", base)
        if not state.plan.holds(stand.at):
            step = carried((100 * TOLERANCE, 0), centre_of(threshold.line), threshold.outwards)
            line = look(state, Eye(stand.at), step, (stand.team.arm, Arm.INFANTRY))
            if not line.seen:
                yield Objection(RULE, f"{stand.name} can't see the door for {line.by}.", base)
        yield from _unready(state, stand, fire_hindrance(state, stand))

    def apply(self, state: State, dice: Dice) -> State:
        stand = state.lone_team(self.team, state.side)
        broken = state.skill_test(stand, "hit the door", Topic.WALLS, dice)
        fired = replace(stand, progress=replace(stand.progress, fired=True))
        return replace(state.with_stands([fired]), door_broken=broken)

    def describe(self, before: State, after: State) -> str:
        name = before.lone_team(self.team, before.side).name
        return (
            f"{name} blows in the door, leaving Very Difficult Going."
            if after.door_broken
            else f"{name} misses the door."
        )
