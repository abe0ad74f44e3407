"""The geometry of an assault: who is in contact, closing in, pushing onto the battlements, and getting away."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from math import dist
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import FRESH, Fate, Stand
from kit.games.flames_of_war.forces.teams import Team
from kit.games.flames_of_war.movement import garrison
from kit.games.flames_of_war.movement.limits import arrived, cut_short, move_left, risking, risks, worst_going
from kit.games.flames_of_war.rules.ratings import Arm, Going
from kit.games.flames_of_war.terrain.fort import Door, Level, Section, faces_of
from kit.games.flames_of_war.terrain.ground import Passage
from kit.play.dice import Dice
from kit.play.frozen import changed
from kit.table.geometry.clearance import core
from kit.table.geometry.shapes import carried, moved, rectangles
from kit.table.units import TOLERANCE

BEARINGS, PACES = 72, 24  # the ways that a team breaking off tries, and the distances along each


def across(state: State, stand: Stand, section: Section) -> Geometry:
    """The ground directly across a wall or tower from a team outside; empty unless the team touches it."""
    base, depth = state.base(stand), state.plan.square.length / 4
    touched = [face for face in section.faces if base.distance(face.line) <= state.touch + TOLERANCE]
    ahead = (moved(core(base), carried((-depth, 0), turn=face.outwards)) for face in touched)
    return shapely.union_all([shapely.Polygon(), *(shapely.convex_hull(core(base) | each) for each in ahead)])


def in_contact(state: State, one: Stand, other: Stand, reach: float = 0) -> bool:
    """Whether two teams touch or are within reach, or face each other across a wall or tower, on either level."""
    outer, inner = sorted((one, other), key=lambda stand: state.inside(stand))
    if state.inside(outer) != state.inside(inner):
        if section := state.post(inner).section:
            return bool(across(state, outer, section).intersects(state.base(inner)))
        if state.plan.solid(state.door).intersects(shapely.LineString([one.at, other.at])):
            return False
    return state.within(one, other, max(reach, state.touch))


def may_fight(state: State, stand: Stand, enemy: Stand) -> bool:
    """Only infantry assault from outside the fort."""
    return stand.team.arm is Arm.INFANTRY or state.inside(stand) or not state.inside(enemy)


def is_free(state: State, stand: Stand) -> bool:
    """Whether a team may fight. What it did in its own turn doesn't hold it back in the enemy's."""
    spent = stand.side is state.side and (stand.progress.spent or stand.progress.doubled)
    return not (stand.stuck or spent)


def why_not_charge(state: State, team: Team) -> str:
    """What keeps a sort of team from charging, as the start of a sentence; empty if nothing does."""
    rules = state.rules
    if team.arm in (Arm.GUN, Arm.MAN_PACKED) and not rules.guns_charge:
        return f"Guns can't charge{rules.note('guns_charge')}"
    if team.arm is Arm.VEHICLE and team.armour is None and not rules.soft_vehicles_charge:
        return f"Unarmoured vehicles can't charge{rules.note('soft_vehicles_charge')}"
    if team.is_transport:
        return "Transports can't charge"
    return ""


def strikes(state: State, team: Team) -> bool:
    """Whether a sort of team strikes blows, as transports don't. A soft vehicle with no weapon is taken for one."""
    lorry = team.arm is Arm.VEHICLE and not team.weapons and bool(why_not_charge(state, team))
    return not (team.is_transport or lorry)


def foes(state: State, stand: Stand, platoon: str, reach: float = 0) -> list[Stand]:
    """The teams of a platoon that a team is free to fight, in contact or within reach."""
    enemies = state.members(platoon) if is_free(state, stand) else []
    return [each for each in enemies if may_fight(state, stand, each) and in_contact(state, stand, each, reach)]


class Dash(NamedTuple):
    """A team's straight run in an assault, and what it meets on the way."""

    there: Stand
    level: Level
    passage: Passage


def _dashed(state: State, stand: Stand, dash: Dash, dice: Dice | None) -> State:
    """The state once a team has made a dash, with its bogging and mines; with no dice, as if nothing stopped it."""
    stopped = None
    if dice and state.rules.assaults_bog and risks(state, stand, dash.passage):
        untested = stand if stand.side is state.side else changed(stand, progress=changed(stand.progress, tested=()))
        state, stand, stopped = risking(state, untested, dash.passage, dice)
    if stopped is None:
        return state.posting([changed(dash.there, progress=stand.progress)], dash.level)
    short = arrived(stand, cut_short(state, stand, (stand.at, dash.there.at), stopped))
    return state.posting([short], Level.GROUND)


def closed_in(state: State, platoon: str, against: str, dice: Dice | None = None) -> State:
    """The state once each team of a platoon that can has charged into contact, the nearest first."""
    enemies = shapely.multipolygons([state.base(each) for each in state.members(against)])
    for stand in sorted(state.members(platoon), key=lambda each: state.base(each).distance(enemies)):
        if dash := _charge(state, stand, against):
            state = _dashed(state, stand, dash, dice)
    return state


@lru_cache(maxsize=64)
def _charge(state: State, stand: Stand, against: str) -> Dash | None:
    """The way into contact with the nearest enemy that a team can reach. Kept, as the odds ask again and again."""
    if why_not_charge(state, stand.team) or not is_free(state, stand) or foes(state, stand, against):
        return None
    limit = state.rules.charge_range * state.inch + TOLERANCE
    for enemy in sorted(state.members(against), key=lambda each: dist(each.at, stand.at)):
        if not may_fight(state, stand, enemy) or dist(enemy.at, stand.at) > (
            3 * limit if state.fort else limit + state.widest_base
        ):
            continue
        for level in dict.fromkeys([state.level(stand), state.level(enemy)]):
            for there in takewhile(
                lambda s: dist(s.at, stand.at) <= limit, _approaches(state, stand, enemy, level, limit)
            ):
                after = state.posting([there := changed(there, dug_in=False)], level)
                if in_contact(after, there, enemy):
                    dash = Dash(there, level, state.footing(stand).passage((stand.at, there.at)))
                    if _is_open(after, dash):
                        return dash
    return None


def _approaches(state: State, stand: Stand, enemy: Stand, level: Level, limit: float) -> Iterator[Stand]:
    """The places from which a team might reach an enemy, nearest first."""
    mine, theirs = state.post(stand), state.post(enemy)
    if theirs.section and not mine.inside:
        yield from garrison.footholds(state, stand, theirs.section.faces, stand.at, within=limit)
    elif mine.inside and not theirs.inside:
        manned = (each for each in state.plan.sections if garrison.may_occupy(stand.team.arm, each, level))
        yield from filter(
            None, (garrison.free_place(state, stand, s, level, stand.at, across(state, enemy, s)) for s in manned)
        )
    if mine.inside or not theirs.section:
        yield from garrison.footholds(state, stand, faces_of(state.base(enemy)), stand.at, level, limit)


def _is_open(after: State, dash: Dash) -> bool:
    """Whether a team can make a dash, and stand where it ends."""
    return not (dash.passage.bars(dash.there.team) or any(garrison.post_objections(after, dash.there)))


def pushed_in(state: State, stand: Stand, fallen: Stand) -> State:
    """A team outside takes the battlements over an enemy that it destroyed across the wall, if it finds room."""
    section = state.section_at(fallen.at, Level.BATTLEMENTS)
    if section is None or state.inside(stand):
        return state
    there = garrison.free_place(state, stand, section, Level.BATTLEMENTS, fallen.at, core(state.base(fallen)))
    return state.posting([there], Level.BATTLEMENTS) if there else state


def engaged(state: State, platoon: str, against: str) -> list[Stand]:
    """A platoon's teams that are near enough to an enemy platoon to have to fight it or break off."""
    enemies, limit = state.members(against), state.rules.charge_range * state.inch
    return [stand for stand in state.members(platoon) if any(state.within(stand, each, limit) for each in enemies)]


def broken_off(state: State, platoon: str, against: str, leave: bool, dice: Dice | None) -> State:
    """The state once a platoon has got away, out of a fort if it would rather `leave`. Those that can't are lost."""
    for stand in engaged(state, platoon, against):
        if dash := _flight(state, stand, against, leave):
            state = _dashed(state, stand, dash, dice)
        if (now := state.stand(stand.name)) in engaged(state, platoon, against):
            state = state.with_stands([changed(now, fate=Fate.DESTROYED)])
    return state


def _flight(state: State, stand: Stand, against: str, leave: bool) -> Dash | None:
    """The shortest straight flight that takes a team far enough. Walls don't stop one from inside."""
    if stand.stuck:
        return None
    footing, fresh = state.footing(stand), changed(stand, progress=FRESH)
    if state.inside(stand):
        footing = state.scenery.without_fort.ground(state.findings, Door.OPEN).footing(stand.team)
    places = _clear_places(state, fresh, against)
    for there in sorted(places, key=lambda end: state.inside(end) == leave) if state.fort else places:
        dash = Dash(there, Level.GROUND, footing.passage((stand.at, there.at)))
        left = move_left(state, fresh, worst_going(fresh, dash.passage), double=False)
        if dist(stand.at, there.at) <= left + TOLERANCE and _is_open(state.posting([there], Level.GROUND), dash):
            return dash
    return None


def _clear_places(state: State, stand: Stand, against: str) -> Iterator[Stand]:
    """A team at places all round it, nearest first, that are clear of an enemy platoon and not astride a wall."""
    enemies = shapely.multipolygons([state.base(each) for each in state.members(against)])
    (width, depth), ways = state.size(stand.team), np.linspace(0, 360, BEARINGS, endpoint=False).tolist()
    paces = np.linspace(0, move_left(state, stand, Going.CROSS_COUNTRY, double=False), PACES + 1)[1:]
    least = state.rules.charge_range * state.inch + min(width, depth) / 2 - enemies.distance(shapely.points(stand.at))
    for pace in paces[paces >= least].tolist():
        places = np.array([(*carried((pace, 0), stand.at, way), way) for way in ways])
        bases = rectangles(places, depth, width)
        clear = ~shapely.dwithin(enemies, bases, state.rules.charge_range * state.inch + TOLERANCE)
        clear[clear] = shapely.covers(state.table.shape, bases[clear])
        if state.fort:
            clear[clear] = ~shapely.intersects(state.plan.outside, bases[clear])
        yield from (changed(stand, at=(x, y), facing=way, dug_in=False) for x, y, way in places[clear].tolist())
