"""What the automatic players have in common: running a turn, and picking targets.

A player is a generator of the actions that it would like, best first. It reads the state afresh after each,
which may have been played or refused. It sees only the state, which holds no secret: not the dice to come.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from math import dist, inf
from typing import Any, NamedTuple, cast

import shapely

from kit.games.flames_of_war.battle.state import Phase, State
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.bots.threats import fire_worth, importance
from kit.games.flames_of_war.combat.assault import MOST_BLOWS, Assault, BreakOff, next_blow
from kit.games.flames_of_war.combat.contact import why_not_charge
from kit.games.flames_of_war.combat.door import BreakDoor, ShootDoor
from kit.games.flames_of_war.combat.gunnery import fire_hindrance
from kit.games.flames_of_war.combat.shooting import Bombard, Shoot
from kit.games.flames_of_war.forces.teams import Team
from kit.games.flames_of_war.forces.weapons import under
from kit.games.flames_of_war.movement import routes
from kit.games.flames_of_war.movement.areas import area_of
from kit.games.flames_of_war.movement.command import main_body, stragglers, strays
from kit.games.flames_of_war.movement.limits import allowance, why_still
from kit.games.flames_of_war.movement.move import Move
from kit.games.flames_of_war.movement.transports import Dismount, SendToRear
from kit.games.flames_of_war.rules.ratings import Arm, Going, Mobility, Sheltered, Speciality
from kit.games.flames_of_war.scenarios.deployment import Ambush, in_ambush
from kit.games.flames_of_war.scenarios.markers import to_try
from kit.games.flames_of_war.terrain.fort import Door
from kit.games.flames_of_war.terrain.ground import Scenery
from kit.games.flames_of_war.turn import reserves
from kit.games.flames_of_war.turn.starting import StartTurn
from kit.games.flames_of_war.turn.steps import END_STEP, EndTurn
from kit.play.actions import Action
from kit.play.checked import Point
from kit.play.frozen import remembered, unchecked
from kit.table.geometry.shapes import centre_of, nearest_point

START_TURN, END_TURN = StartTurn(), EndTurn()
WORTH_A_SHOT = 0.35

Now = Callable[[], State]
Orders = Iterator[Action[Any]]
Player = Callable[[Now], Orders]
"""Gives the orders of a Movement step."""


def turn_orders(now: Now, moves: Player) -> Orders:
    """The rest of the present side's turn."""
    for _ in range(MOST_BLOWS):
        if melee := now().melee:
            yield next_blow(now(), melee)
    if now().melee:
        yield BreakOff()
    if now().phase is Phase.STARTING:
        yield START_TURN
    for _ in range(now().arrivals):
        quickest = max(reserves.next_up(now()), key=lambda platoon: _speed(now(), platoon.teams[0].mobility))
        yield reserves.CallUp(quickest.name, tuple(each.name for each in reserves.in_reserve(now(), independent=True)))
    if now().phase is Phase.RESERVES:
        yield END_STEP
    if now().phase is Phase.MOVEMENT:
        yield from _ambushes(now)
        yield from _unloading(now)
        yield from moves(now)
        yield from _closing_up(now)
    for phase, orders in ((Phase.SHOOTING, _shots), (Phase.ASSAULT, _charges)):
        for order in orders(now):
            yield from _on_to(now, phase)
            if now().phase is not phase:
                break
            yield order
    if not now().over:
        yield END_TURN


def _on_to(now: Now, phase: Phase) -> Orders:
    """The ends of the steps before a later one, which is at most two away."""
    for _ in range(2):
        if now().phase not in (phase, Phase.ASSAULT, Phase.OVER):
            yield END_STEP


def _speed(state: State, mobility: Mobility) -> float:
    return allowance(state, mobility, Going.CROSS_COUNTRY)


def platoons(state: State, enemy: bool = False) -> dict[str, list[Stand]]:
    """The teams on the table of the side whose turn it is, or of its enemy, by platoon."""
    return state.platoons(state.side.enemy if enemy else state.side)


@remembered
def unmoved(state: State, platoon: str) -> list[Stand]:
    """A platoon's teams that can move, unless it has already begun to, or is being set down."""
    teams = state.members(platoon)
    for each in teams:
        # An arrival from reserve has moved, but only from where it stands.
        if each.progress.spent or each.progress.origin not in (None, each.at):
            return []
    return [each for each in teams if not why_still(state, each)]


def gap(ours: list[Stand], theirs: list[Stand]) -> float:
    """Between the nearest two centres."""
    return min([dist(one.at, other.at) for one in ours for other in theirs], default=inf)


def charging_gap(state: State) -> float:
    """The `gap` within which a charge may be possible, allowing for the bases."""
    return (state.rules.charge_range + 1) * state.inch


def pays_to_stand(state: State, platoon: str, enemies: list[Stand]) -> bool:
    """Whether a platoon's fire from where it stands is worth having, at the nearest of some enemies."""
    teams = _armed(state, state.members(platoon))
    nearest = min(enemies, key=lambda each: gap(teams, [each]), default=None)
    return bool(nearest) and fire_worth(state, teams, state.members(cast(Stand, nearest).platoon)) > WORTH_A_SHOT


def cover_near(state: State, teams: list[Stand], point: Point, reach: float) -> list[Point]:
    """Spots in terrain that conceals some teams and that they may enter, nearest to a point first."""
    team, room = teams[0].team, state.widest_base / 2
    zones = (zone for zone in state.ground.near([point], reach) if not (zone.bars(team) or zone.mines))
    hiding = (
        z
        for z in zones
        if z.effect.conceals is Sheltered.ALL_TEAMS
        or (team.arm is Arm.INFANTRY and z.effect.conceals is not Sheltered.NOBODY)
    )
    spots = (nearest_point(inside, point) for zone in hiding if not (inside := zone.shape.buffer(-room)).is_empty)
    return sorted((spot for spot in spots if dist(spot, point) <= reach), key=partial(dist, point))


def _ambushes(now: Now) -> Orders:
    """An ambush is sprung once the enemy has all but reached the side's own area."""
    state = now()
    for platoon in in_ambush(state):
        enemies = shapely.MultiPoint([each.at for each in state.on_table(state.side.enemy)])
        if shapely.dwithin(area_of(state, state.side).shape, enemies, state.rules.ambush_in_cover * state.inch):
            yield Ambush(platoon)


def _unloading(now: Now) -> Orders:
    """Troops that have come to fight get off once the enemy is in their range, and their unarmed lorries leave."""
    state = now()
    if not any(each.aboard for each in state.stands) or state.way_out(state.side) or to_try(state, state.side):
        return
    enemies = state.on_table(state.side.enemy)
    for name, teams in platoons(state).items():
        riders = [each for stand in teams if stand.team.is_transport for each in state.passengers(stand.name)]
        ranges = (under(state.rules, weapon).range for each in riders for weapon in each.team.weapons)
        if riders and gap(teams, enemies) <= max(ranges, default=0) * state.inch:
            yield Dismount(name)
            yield from (SendToRear(each.name) for each in teams if each.team.is_transport and not each.team.weapons)


def _closing_up(now: Now) -> Orders:
    """Whatever is left of their moves, for any teams that a player has left out of command."""
    for platoon in platoons(now()) if strays(now()) else ():
        for stand in stragglers(now(), platoon):
            goal = shapely.multipoints([each.at for each in main_body(now(), platoon)])
            yield Move(stand.name, centre_of(goal), routes=routes.towards(now(), [stand], goal, (), False))


def _shots(now: Now) -> Orders:
    """Each platoon fires where that is worth most, by the odds and by what the target is doing."""
    state = now()
    enemies = platoons(state, enemy=True)
    if state.door is Door.SHUT and state.holder is not state.side:
        yield from (ShootDoor(s.name) for s in state.on_table(state.side) if state.has(s, Speciality.BUNKER_BUSTER))
    for name, teams in platoons(state).items() if enemies else ():
        if not (armed := _armed(state, teams)):
            continue
        guns = guns_of(state, armed)
        near = [
            target
            for target, theirs in enemies.items()
            if (guns.bombards or guns.pierce(theirs)) and gap(teams, theirs) <= guns.range + 1.5 * state.inch
            if now().members(target)
        ]
        if near[1:]:
            near.sort(key=partial(shot_worth, now(), name), reverse=True)
        for target in near:
            if not _armed(now(), now().members(name)):
                break
            if guns.bombards and (aim := _safe_bombardment(now(), name, target)):
                yield aim
            if guns.pierce(enemies[target]) and now().members(target):
                yield unchecked(Shoot, who=name, target=target)


class Guns(NamedTuple):
    """The best of some teams' weapons: the longest range, and the highest anti-tank rating in direct fire."""

    range: float
    anti_tank: int
    bombards: bool

    def pierce(self, targets: list[Stand]) -> bool:
        return self.anti_tank > (targets[0].team.armour or 0)


def guns_of(state: State, armed: list[Stand]) -> Guns:
    return _guns(state.scenery, *[each.team for each in armed])


@lru_cache(maxsize=256)
def _guns(scenery: Scenery, *teams: Team) -> Guns:
    guns = [under(scenery.rules, each) for team in teams for each in team.weapons]
    anti_tank = max((each.anti_tank for each in guns if not each.bombards), default=0)
    return Guns(max(each.range for each in guns) * scenery.inch, anti_tank, any(each.bombards for each in guns))


def shot_worth(state: State, platoon: str, target: str) -> float:
    theirs = state.members(target)
    return fire_worth(state, _armed(state, state.members(platoon)), theirs) * importance(state, theirs)


def _safe_bombardment(state: State, platoon: str, target: str) -> Bombard | None:
    if state.over or not state.members(target):
        return None
    aim = Bombard(platoon, target).resolved(state.in_phase(Phase.SHOOTING))
    return aim if aim.balance(state) > 0 else None


def _armed(state: State, teams: list[Stand]) -> list[Stand]:
    return [each for each in teams if not fire_hindrance(state, each)]


def _charges(now: Now) -> Orders:
    """A shut door is battered. Only a platoon that has the numbers starts an assault, and only on the unarmoured."""
    state = now()
    if state.door is Door.SHUT and state.holder is not state.side:
        at_the_door = (s for s in state.on_table(state.side) if state.base(s).distance(state.plan.door) < state.inch)
        yield from (BreakDoor(stand.name) for stand in at_the_door)
    prey = {name: teams for name, teams in platoons(state, enemy=True).items() if teams[0].team.armour is None}
    reach, furthest = state.rules.charge_range * state.inch, charging_gap(state)
    for name, teams in platoons(state).items() if prey else ():
        if state.is_pinned(teams[0]):
            continue
        for target, theirs in prey.items():
            if gap(teams, theirs) > furthest:
                continue
            able = sum(not why_not_charge(state, each.team) for each in teams)
            near = [each for each in theirs if gap(teams, [each]) <= 2 * reach]
            if able > len(near) / (1 + state.command(target).pinned):
                yield Assault(name, target, blow_by_blow=False)
