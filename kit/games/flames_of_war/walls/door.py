"""Breaking down the door, by hand, by tank or by shell."""

from collections.abc import Iterator
from dataclasses import replace

from kit.games.flames_of_war.battle import Phase
from kit.games.flames_of_war.gunnery import fire, fire_hindrance, volleys
from kit.games.flames_of_war.ratings import Arm
from kit.games.flames_of_war.shooting import toll
from kit.games.flames_of_war.troops import Stand
from kit.games.flames_of_war.walls import views
from kit.games.flames_of_war.walls.firing import garrison_of
from kit.games.flames_of_war.walls.going import Door
from kit.games.flames_of_war.walls.state import Speciality, Walled
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.objections import Objection, impossible
from kit.table.geometry import carried, centre_of
from kit.table.units import TOLERANCE

RULE = "Breaking down the door"
SHELL_RANGE = 16  # inches


def _besieger(state: Walled, name: str) -> Stand:
    """A team whose turn it is, against which the door is shut."""
    state.own_teams(name)
    stand = state.lone_team(name)
    if state.door is not Door.SHUT:
        raise impossible(RULE, f"The door is {state.door} already.", state.plan.door)
    if stand.side is state.holder:
        raise impossible(RULE, f"The door opens for {stand.name}, whose side holds the fort.", state.plan.door)
    return stand


def _unready(state: Walled, stand: Stand, reason: str) -> Iterator[Objection]:
    if reason:
        yield Objection(RULE, f"{stand.name} {reason}, so it can't try.", state.base(stand))


def _under_fire(state: Walled, stand: Stand, dice: Dice) -> tuple[Walled, bool]:
    """The battle once the garrison has fired on a team at the door, and whether that stops it."""
    firers = [each for each in garrison_of(state) if not (each.bogged or each.bailed_out)]
    state = state.stirring([stand])
    state, hits = fire(state, volleys(state, firers, [stand], full_rate=True), dice)
    if hits[stand.platoon] >= state.rules.hits_to_pin:
        return state.pinning(stand.platoon), True
    return state, state.stand(stand.name) != stand


@checked
class BreakDoor(Action[Walled]):
    """In the Assault step, one infantry team or tank that is adjacent to the door tries to break it down."""

    team: str

    def objections(self, state: Walled) -> Iterator[Objection]:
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
        if state.command(stand.platoon).pinned:
            yield Objection(RULE, f"{stand.platoon} is pinned down, so it can't assault (assumed).", base)
        yield from _unready(state, stand, stand.hindrance or "moved At the Double" * stand.progress.doubled)

    def apply(self, state: Walled, dice: Dice) -> Walled:
        stand, stopped = state.lone_team(self.team), False
        if state.rules.door_draws_fire:
            state, stopped = _under_fire(state, stand, dice)
        if stopped:
            return replace(state, door_tried=True)
        broken = state.skill_test(stand, "break down the door", dice)
        if not broken and state.has(stand, Speciality.PIONEERS):
            broken = state.skill_test(stand, "pioneers' re-roll", dice)
        bogged = stand.bogged or (stand.team.arm is Arm.VEHICLE and not broken)
        state = state.with_stands([replace(stand.spending("assaulted the door"), bogged=bogged)]).stirring([stand])
        return replace(state, door_broken=broken, door_tried=True)

    def describe(self, before: Walled, after: Walled) -> str:
        stand = after.stand(before.lone_team(self.team).name)
        if after.door_broken:
            return f"{stand.name} breaks down the door. The doorway is now Very Difficult Going."
        if not stand.progress.spent:
            return f"Defensive fire keeps {stand.name} from the door.{toll(before, after)}"
        return f"The door holds against {stand.name}{', which is bogged down' * stand.bogged}."


@checked
class ShootDoor(Action[Walled]):
    """In the Shooting step, a Bunker Buster fires at the door."""

    team: str

    def objections(self, state: Walled) -> Iterator[Objection]:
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
            line = views.look(state, views.Eye(stand.at), step, (stand.team.arm, Arm.INFANTRY))
            if not line.seen:
                yield Objection(RULE, f"{stand.name} can't see the door for {line.by}.", base)
        yield from _unready(state, stand, fire_hindrance(state, stand))

    def apply(self, state: Walled, dice: Dice) -> Walled:
        stand = state.lone_team(self.team)
        broken = state.skill_test(stand, "hit the door", dice)
        fired = replace(stand, progress=replace(stand.progress, fired=True))
        return replace(state.with_stands([fired]), door_broken=broken)

    def describe(self, before: Walled, after: Walled) -> str:
        name = before.lone_team(self.team).name
        return (
            f"{name} blows in the door, leaving Very Difficult Going."
            if after.door_broken
            else f"{name} misses the door."
        )
