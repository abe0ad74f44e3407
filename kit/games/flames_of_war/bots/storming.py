"""How the automatic players get into a fort that is held against them."""

from collections import Counter

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.bots.marching import advance, in_command
from kit.games.flames_of_war.bots.tactics import Now, Orders, platoons
from kit.games.flames_of_war.combat.door import SHELL_RANGE
from kit.games.flames_of_war.combat.gunnery import weapon_range
from kit.games.flames_of_war.movement.move import Move
from kit.games.flames_of_war.movement.walls import DOOR, ScaleWall, scaling_objections, walls_beside
from kit.games.flames_of_war.rules.ratings import Arm, Speciality
from kit.play.checked import Point
from kit.table.units import TOLERANCE


def shut_out(state: State, teams: list[Stand], point: Point) -> bool:
    """Whether a point is in the enemy's fort, and all of some teams are outside it."""
    held = state.fort is not None and state.holder is state.side.enemy and state.plan.holds(point)
    return held and not any(map(state.inside, teams))


def storm(now: Now, platoon: str) -> Orders:
    """Pioneers and tanks make for the door, and other infantry for the least manned wall. The rest close to shoot."""
    state = now()
    teams = state.members(platoon)
    first, plan = teams[0], state.plan
    if state.has(first, Speciality.BUNKER_BUSTER):
        if state.base(first).distance(plan.threshold.line) > SHELL_RANGE * state.inch:
            yield from in_command(now, Move(platoon, DOOR))
    elif first.team.is_tank or state.has(first, Speciality.PIONEERS):
        if not any(_at_the_door(state, stand) for stand in teams):
            yield from in_command(now, Move(platoon, DOOR))
    elif first.team.arm is Arm.INFANTRY:
        if not any(walls_beside(state, stand) for stand in teams):
            manned = Counter(state.post(stand).section for stand in state.on_table(state.side.enemy))
            away = {
                each: each.masonry.distance(state.base(first)) + manned[each] * state.inch for each in plan.sections
            }
            yield from in_command(now, Move(platoon, min(away, key=away.__getitem__).name))
    elif state.base(first).distance(plan.square) > 0.8 * weapon_range(state, first):
        yield from advance(now, platoon, plan.square)
    if now() is state and all(state.base(stand).distance(plan.square) > state.inch for stand in teams):
        yield from advance(now, platoon, plan.square) if first.team.arm is Arm.INFANTRY else ()


def climbs(now: Now) -> Orders:
    state = now()
    for platoon, teams in platoons(state).items() if state.fort and state.holder is state.side.enemy else ():
        if any(walls_beside(state, each) and not any(scaling_objections(state, each)) for each in teams):
            yield ScaleWall(platoon)


def _at_the_door(state: State, stand: Stand) -> bool:
    return bool(state.base(stand).distance(state.plan.threshold.line) <= state.touch + TOLERANCE)
