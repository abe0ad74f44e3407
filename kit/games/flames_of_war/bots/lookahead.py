"""The expert, which tries several moves for each platoon and weighs each by its own fire and the enemy's answer.

It works from the odds alone. It rolls no die, and sees nothing that a player could not.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from math import dist
from typing import Any, cast

import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle.mission import MARKERS
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import FRESH, Progress, Stand
from kit.games.flames_of_war.bots import lanes
from kit.games.flames_of_war.bots.aims import Aim, Verb, aims, to_do, turns_left, turns_to
from kit.games.flames_of_war.bots.players import CLOSE, pursue
from kit.games.flames_of_war.bots.raiding import attempts, goal_of, has_enough, quarry, tag_along
from kit.games.flames_of_war.bots.storming import climbs
from kit.games.flames_of_war.bots.tactics import Now, Orders, charging_gap, cover_near, gap, platoons, unmoved
from kit.games.flames_of_war.bots.tasking import pace
from kit.games.flames_of_war.bots.threats import fire_worth, importance, worth
from kit.games.flames_of_war.combat.contact import why_not_charge
from kit.games.flames_of_war.combat.gunnery import fire_hindrance, weapon_range
from kit.games.flames_of_war.movement import routes
from kit.games.flames_of_war.movement.command import keeps_together
from kit.games.flames_of_war.movement.limits import arrived, risks, stride
from kit.games.flames_of_war.movement.move import DigIn, Move
from kit.games.flames_of_war.scenarios.markers import task_of, to_hold
from kit.games.flames_of_war.scenarios.scoring import tally
from kit.play.actions import Action
from kit.play.frozen import changed
from kit.play.objections import Illegal
from kit.table.geometry import paths
from kit.table.geometry.shapes import carried, heading, middle, nearest_point
from kit.table.units import TOLERANCE

HEADINGS = (0, 45, -45, 90, -90, 180)  # from the way that a platoon is to go
ANSWER = 0.6  # the share of the enemy's possible fire that is taken to fall on one platoon
ANSWER_IF_SPARE = 0.15  # or to matter, if a side is only hunting and its losses are not counted
A_TURN = 0.35  # what a turn's progress is worth in average teams, with time in hand
A_TURN_ON_GUARD = 1
A_TURN_ON_THE_RUN = 4  # as the enemy only gathers
A_LAST_TURN = 4  # and with none
THE_GAME = 12
A_BLOW = 0.3  # from each team that can charge
BOGGING = 0.3  # of a team, for each test


def expert(now: Now) -> Orders:
    yield from attempts(now) if not has_enough(now()) else ()
    yield from climbs(now)
    for platoon, aim in aims(now()).items():
        if not now().over and (teams := unmoved(state := now(), platoon)):
            aim = _reinforcing(state) or aim if aim.verb is Verb.HUNT else aim
            usual = first_legal(state, pursue(lambda state=state: state, platoon, teams, aim))  # type: ignore[misc]
            best = _best(state, teams, aim, usual) if _in_play(state, teams) else usual
            yield from pursue(now, platoon, teams, aim) if best is usual else [best] if best else ()
    yield from tag_along(now)


def _reinforcing(state: State) -> Aim | None:
    """For a platoon with nothing to do, the marker that most of the enemy are making for, if they must hold one."""
    enemies = state.on_table(state.side.enemy)

    def pressure(name: str) -> float:
        return sum(1 / (state.inch + dist(each.at, state.table[name].centre)) for each in enemies)

    name = max(to_do(state, state.side.enemy).takes, key=pressure, default=None)
    return Aim(Verb.GUARD, name) if name else None


def first_legal(state: State, orders: Orders) -> Action[Any] | None:
    for order in orders:
        with suppress(Illegal):
            if not any((order := order.resolved(state)).objections(state)):
                return order
    return None


def _in_play(state: State, teams: list[Stand]) -> bool:
    """Whether the enemy is near enough to matter, to a platoon that is not at a fort's walls."""
    if state.fort and state.plan.square.distance(state.base(teams[0])) < state.inch:
        return False
    reach = 2 * pace(state, teams)
    return any(
        gap(teams, theirs) < reach + _reach(state, theirs) + _range(state, teams)
        for theirs in platoons(state, True).values()
    )


def _range(state: State, teams: list[Stand]) -> float:
    return max(weapon_range(state, each) for each in teams)


def _reach(state: State, teams: list[Stand]) -> float:
    return pace(state, teams) + _range(state, teams)


def _best(state: State, teams: list[Stand], aim: Aim, usual: Action[Any] | None) -> Action[Any] | None:
    """The usual order, unless another looks better."""
    goal, urgency = _goal(state, teams, aim)
    platoon, speed = teams[0].platoon, pace(state, teams)

    def left(those: list[Stand]) -> float:
        return turns_to(state, those, goal) if those and goal else 0

    def value(order: Action[Any] | None) -> float:
        after = _after(state, order)
        those = [after.stand(each.name) for each in teams if after.stand(each.name).on_table]
        gained = left(teams) - left(those)
        if order is usual and isinstance(order, Move):  # its way may rightly lead round something
            gained = max(gained, min(left(teams), max(paths.length(each.path) for each in order.routes) / speed))
            gained += aim.verb in (Verb.TRY, Verb.LEAVE) and left(those) < 0.2
        return (
            urgency * gained
            + _markers(after)
            + (_exchange(after, after.members(platoon)) if those else 0)
            - _risk(state, order)
        )

    options: list[Action[Any] | None] = [usual, *_onto_markers(state, teams)]
    if aim.verb is not Verb.GUARD:  # a guard that shies from fire is no guard
        options += [*([None] if isinstance(usual, Move) else []), *_about(state, teams, goal)]
    for order in sorted(options, key=value, reverse=True):
        if (
            order is usual
            or order is None
            or (keeps_together(state, cast(Move, order).routes) and first_legal(state, iter([order])))
        ):
            return order
    return usual


def _goal(state: State, teams: list[Stand], aim: Aim) -> tuple[Geometry | None, float]:
    """Where a platoon is bound, and what a turn gained on the way there is worth."""
    if aim.verb is Verb.HUNT:
        prey = quarry(state, teams)
        near = 0.5 * _range(state, teams)
        return shapely.Point(middle(each.at for each in prey)).buffer(near, quad_segs=3) if prey else None, A_TURN
    goal = goal_of(state, aim.place or None)[0]
    if aim.verb in (Verb.TAKE, Verb.GUARD):
        goal = goal.buffer(
            CLOSE * state.mission.marker(state.target(aim.place).marker).within * state.inch, quad_segs=3
        )
    in_hand = turns_left(state) - turns_to(state, teams, goal) - 1
    return goal, max(
        A_LAST_TURN / max(in_hand, 1),
        A_TURN if aim.verb is Verb.TAKE else A_TURN_ON_GUARD if aim.verb is Verb.GUARD else A_TURN_ON_THE_RUN,
    )


def _about(state: State, teams: list[Stand], goal: Geometry | None) -> Iterator[Move]:
    """Moves in a ring round the way to the goal, and into any cover that is near."""
    here, platoon = middle(each.at for each in teams), teams[0].platoon
    far = stride(state, teams, False) - TOLERANCE
    ahead = heading(here, nearest_point(goal, here)) if goal else teams[0].facing
    spots = [carried((far, 0), here, ahead + turn) for turn in HEADINGS] + [carried((far / 2, 0), here, ahead)]
    spots += islice(cover_near(state, teams, here, far), 2)
    for by in ((x - here[0], y - here[1]) for x, y in spots):
        if far > 0 and lanes.is_open(state, teams, by, wary=False):
            yield Move(platoon, carried(here, by), routes=lanes.abreast(state, teams, by, False))


def _onto_markers(state: State, teams: list[Stand]) -> Iterator[Move]:
    platoon, far = teams[0].platoon, pace(state, teams)
    for target in (each for each in state.targets if not task_of(state, each).tried):
        shape, within = state.table[target.name].shape, state.mission.marker(target.marker).within * state.inch
        if turns_to(state, teams, shape) * far < far + 2 * within:
            yield Move(platoon, target.name, routes=routes.towards(state, teams, shape, (), False))


def _after(state: State, order: Action[Any] | None) -> State:
    """The state if nothing befalls a move, or if a platoon succeeds in digging in."""
    if isinstance(order, DigIn):
        return state.with_stands(changed(each, dug_in=True).spending("dug") for each in state.teams(order.who))
    if not isinstance(order, Move):
        return state
    going = ((state.stand(each.team), each) for each in order.routes if each.path[1:])
    return state.with_stands(arrived(stand, route, Progress(stand.at, doubled=order.double)) for stand, route in going)


def _risk(state: State, order: Action[Any] | None) -> float:
    going = [(state.stand(each.team), each.path) for each in order.routes] if isinstance(order, Move) else []
    return BOGGING * sum(
        len(risks(state, each, state.footing(each).passage(path))) * worth(state, each) for each, path in going
    )


def _markers(state: State) -> float:
    """What the holding of the markers is worth: the game itself, if it is about to decide it."""
    total = 0.0
    for row in (
        each for each in state.mission.results if each.count == MARKERS and each.at_least and each.victor is each.side
    ):
        if to_hold(state, row.side):
            decisive = row.at_once or turns_left(state) <= 1
            share = min(tally(state, row) / row.at_least, 1)
            stake = THE_GAME if decisive and share == 1 else 1
            total += share * (stake / 3 if row.side is state.side else -stake)  # the enemy may yet contest one of ours
    return total


def _exchange(state: State, teams: list[Stand]) -> float:
    """A platoon's best fire or charge from where it is, less what the enemy could do to it in answer."""
    enemies = [(theirs, gap(teams, theirs)) for theirs in platoons(state, True).values()]
    able, reach = [each for each in teams if not fire_hindrance(state, each)], _range(state, teams) + state.widest_base
    shots = (fire_worth(state, able, theirs) * importance(state, theirs) for theirs, far in enemies if far < reach)
    gain = max(shots, default=0) + max((_charge(state, able, theirs, far) for theirs, far in enemies), default=0)
    if gain:
        state = state.with_stands(changed(each, progress=changed(each.progress, fired=True)) for each in able)
        teams = state.members(teams[0].platoon)
    loss = sum(
        _answer(state, theirs, teams, far) for theirs, far in enemies if far < _reach(state, theirs) + state.widest_base
    )
    counted = any(row.side is not state.side and row.at_least and row.count != MARKERS for row in state.mission.results)
    needed = counted or to_do(state, state.side) or to_hold(state, state.side.enemy)
    return gain - (ANSWER if needed else ANSWER_IF_SPARE) * loss * importance(state, teams)


def _charge(state: State, teams: list[Stand], targets: list[Stand], far: float) -> float:
    able = sum(not why_not_charge(state, each.team) and not state.is_pinned(each) for each in teams)
    in_reach = far <= charging_gap(state) and targets[0].team.armour is None
    return A_BLOW * min(able, len(targets)) * importance(state, targets) if in_reach and able > len(targets) else 0


def _answer(state: State, enemies: list[Stand], teams: list[Stand], far: float) -> float:
    """The worse of an enemy platoon's standing fire, and its fire and charge after closing in."""
    rested = [changed(each, progress=FRESH) for each in enemies if not each.stuck]
    if not rested:
        return 0
    standing = fire_worth(state, rested, teams)
    step = min(pace(state, rested), max(far - 3 * state.inch, 0))
    by = carried((step, 0), turn=heading(rested[0].at, teams[0].at))
    closed = [changed(each, at=carried(each.at, by), progress=Progress(each.at)) for each in rested]
    return max(standing, fire_worth(state, closed, teams) + _charge(state, closed, teams, far - step))
