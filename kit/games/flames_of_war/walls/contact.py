"""The geometry of an assault: who is in contact, closing in, pushing onto the battlements, and getting away."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile
from math import dist

import numpy as np
import shapely
from shapely import Geometry

from kit.games.flames_of_war import movement
from kit.games.flames_of_war.battle import Battle
from kit.games.flames_of_war.ratings import Arm, Going
from kit.games.flames_of_war.troops import Fate, Progress, Stand, base_shape
from kit.games.flames_of_war.walls import garrison, views
from kit.games.flames_of_war.walls.plan import Level, Section, faces_of
from kit.games.flames_of_war.walls.state import Walled
from kit.table.clearance import core
from kit.table.geometry import carried, moved
from kit.table.units import TOLERANCE

BEARINGS, PACES = 72, 24  # the ways that a team breaking off tries, and the distances along each


def across(state: Walled, stand: Stand, section: Section) -> Geometry:
    """The ground directly across a wall or tower from a team outside; empty unless the team touches it."""
    base, depth = state.base(stand), state.plan.square.length / 4
    touched = [face for face in section.faces if base.distance(face.line) <= state.touch + TOLERANCE]
    ahead = (moved(core(base), carried((-depth, 0), turn=face.outwards)) for face in touched)
    return shapely.union_all([shapely.Polygon(), *(shapely.convex_hull(core(base) | each) for each in ahead)])


def in_contact(state: Walled, one: Stand, other: Stand) -> bool:
    """Whether two teams touch, or face each other across a wall or tower, on either level."""
    outer, inner = sorted((one, other), key=lambda stand: state.plan.holds(stand.at))
    if state.plan.holds(outer.at) != state.plan.holds(inner.at):
        if section := state.post(inner).section:
            return bool(across(state, outer, section).intersects(state.base(inner)))
        if views.solid(state).intersects(shapely.LineString([one.at, other.at])):
            return False
    return state.within(one, other, state.touch)


def may_fight(state: Walled, stand: Stand, enemy: Stand) -> bool:
    """Only infantry assault from outside the fort."""
    return stand.team.arm is Arm.INFANTRY or state.plan.holds(stand.at) or not state.plan.holds(enemy.at)


def is_free(state: Walled, stand: Stand) -> bool:
    """Whether a team may charge. What it did in its own turn doesn't hold it back in the enemy's."""
    spent = stand.side is state.side and (stand.progress.spent or stand.progress.doubled)
    return not (stand.bogged or stand.bailed_out or spent)


def foes(state: Walled, stand: Stand, platoon: str) -> list[Stand]:
    """The teams of a platoon that a team can strike."""
    enemies = state.members(platoon) if is_free(state, stand) else []
    return [each for each in enemies if may_fight(state, stand, each) and in_contact(state, stand, each)]


@lru_cache(maxsize=32)
def closed_in(state: Walled, platoon: str, against: str) -> Walled:
    """The state once each team of a platoon that can has charged into contact, the nearest first."""
    enemies = shapely.multipolygons([state.base(each) for each in state.members(against)])
    for stand in sorted(state.members(platoon), key=lambda each: state.base(each).distance(enemies)):
        if is_free(state, stand) and not foes(state, stand, against):
            state = next(_charges(state, stand, against), state)
    return state


def _charges(state: Walled, stand: Stand, against: str) -> Iterator[Walled]:
    limit = state.rules.charge_range * state.inch + TOLERANCE
    for enemy in sorted(state.members(against), key=lambda each: dist(each.at, stand.at)):
        if not may_fight(state, stand, enemy) or dist(enemy.at, stand.at) > 3 * limit:
            continue
        for level in dict.fromkeys([state.level(stand), state.level(enemy)]):
            for there in takewhile(lambda s: dist(s.at, stand.at) <= limit, _approaches(state, stand, enemy, level)):
                after = state.posting([replace(there, dug_in=False)], level)
                if in_contact(after, there, enemy) and _can_go(state.met_by(stand), after, stand, there):
                    yield after


def _approaches(state: Walled, stand: Stand, enemy: Stand, level: Level) -> Iterator[Stand]:
    """The places from which a team might reach an enemy, nearest first."""
    mine, theirs = state.post(stand), state.post(enemy)
    if theirs.section and not mine.inside:
        yield from garrison.footholds(state, stand, theirs.section.faces, stand.at)
    elif mine.inside and not theirs.inside:
        manned = (each for each in state.plan.sections if garrison.may_occupy(stand.team.arm, each, level))
        yield from filter(
            None, (garrison.berth(state, stand, s, level, stand.at, across(state, enemy, s)) for s in manned)
        )
    if mine.inside or not theirs.section:
        yield from garrison.footholds(state, stand, faces_of(state.base(enemy)), stand.at, level)


def _can_go(battle: Battle, after: Walled, stand: Stand, there: Stand) -> bool:
    """Whether a team can go straight over a battle's ground to a place, and stand there."""
    crossed = movement.passage(battle, stand, (stand.at, there.at)).crossings
    barred = any(gone > 0 and zone.bars(stand.team) for gone, zone in crossed)
    return not (barred or any(garrison.post_objections(after, there)))


def pushed_in(state: Walled, stand: Stand, fallen: Stand) -> Walled:
    """A team outside takes the battlements over an enemy that it destroyed across the wall, if it finds room."""
    section = state.plan.section_at(fallen.at)
    if section is None or state.plan.holds(stand.at):
        return state
    there = garrison.berth(state, stand, section, Level.BATTLEMENTS, fallen.at, core(state.base(fallen)))
    return state.posting([there], Level.BATTLEMENTS) if there else state


def engaged(state: Walled, platoon: str, against: str) -> list[Stand]:
    """A platoon's teams that are near enough to an enemy platoon to have to fight it or break off."""
    enemies, limit = [state.base(each) for each in state.members(against)], state.rules.charge_range * state.inch
    return [s for s in state.members(platoon) if enemies and shapely.dwithin(enemies, state.base(s), limit).any()]


@lru_cache(maxsize=32)
def broken_off(state: Walled, platoon: str, against: str, leave: bool) -> Walled:
    """The state once a platoon has got away, out of the fort if it would rather `leave`. Those that can't are lost."""
    for stand in engaged(state, platoon, against):
        lost = state.with_stands([replace(stand, fate=Fate.DESTROYED)])
        state = lost if stand.bogged or stand.bailed_out else next(_flights(state, stand, against, leave), lost)
    return state


def _flights(state: Walled, stand: Stand, against: str, leave: bool) -> Iterator[Walled]:
    """Each straight flight that takes a team far enough, shortest first. Walls don't stop one from inside."""
    inside, (width, depth) = state.plan.holds(stand.at), state.size(stand.team)
    battle = views.surroundings(state) if inside else state.met_by(stand)
    paces = np.linspace(0, movement.allowance(state, stand.team.mobility, Going.CROSS_COUNTRY), PACES + 1)[1:]
    ways = [(pace, way) for pace in paces.tolist() for way in np.linspace(0, 360, BEARINGS, endpoint=False).tolist()]
    ends = [replace(stand, at=carried((pace, 0), stand.at, way), facing=way, dug_in=False) for pace, way in ways]
    bases = np.array([base_shape(end.at, end.facing, (width, depth)) for end in ends])
    enemies = shapely.multipolygons([state.base(each) for each in state.members(against)])
    clear = shapely.distance(enemies, bases) > state.rules.charge_range * state.inch + TOLERANCE
    clear &= shapely.covers(state.table.shape, bases) & ~shapely.intersects(state.plan.outside, bases)
    for there in sorted((ends[n] for n in np.flatnonzero(clear)), key=lambda end: state.plan.holds(end.at) == leave):
        path, fresh = (stand.at, there.at), replace(stand, progress=Progress())
        going = movement.worst_going(fresh, movement.passage(battle, stand, path))
        if dist(*path) <= movement.allowance(state, stand.team.mobility, going) + TOLERANCE:
            after = state.posting([there], Level.GROUND)
            if _can_go(battle, after, stand, there):
                yield after
