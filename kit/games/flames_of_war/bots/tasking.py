"""Which platoon should take which hazards, and in what order."""

from collections.abc import Callable
from functools import lru_cache, reduce
from itertools import pairwise, permutations
from math import inf
from operator import add
from statistics import fmean
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle.mission import Marker
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.forces.teams import Team
from kit.games.flames_of_war.movement.reach import way_towards
from kit.games.flames_of_war.movement.rules import allowance
from kit.games.flames_of_war.rules.house_rules import HouseRules
from kit.games.flames_of_war.rules.ratings import Going
from kit.games.flames_of_war.scenarios.markers import adjacent, worth_odds
from kit.games.flames_of_war.scenarios.scoring import charted, goals
from kit.games.flames_of_war.terrain.ground import Scenery
from kit.play.checked import Point
from kit.play.odds import Odds
from kit.table.geometry import paths
from kit.table.table import Edge, Side, Table

STOP = 1.6  # turns that a hazard takes: part of a move lost in pulling up, and the survey
FRAIL = 8  # turns that a lone unarmoured team's survey is marked down by, for the risk of losing it

MOST_PLANNED = 6  # hazards, as every order of them is tried
SETS = np.arange(2**MOST_PLANNED)
"""Each set of hazards, as bits."""
SIZES = np.bitwise_count(SETS)
SPLITS = np.where(SETS[:, None] & SETS == SETS, SETS[:, None] ^ SETS, -1)
"""For a set and a part of it, the rest; -1 where it is no part."""


Kinds = tuple[tuple[Marker, str], ...]
"""The sort and the kind of each hazard."""


class Survey(NamedTuple):
    """The hazards, those of them that are left as bits, and the edge to leave by."""

    scenery: Scenery
    hazards: tuple[str, ...]
    left: int
    edge: Edge


class Tours(NamedTuple):
    """For each set of the hazards that are left, a platoon's turns to chart it and leave, and the best order."""

    turns: np.ndarray
    orders: Callable[[int], tuple[str, ...]]


class Tasking(NamedTuple):
    orders: dict[str, tuple[str, ...]]
    charted: Odds[int]  # if they all get away
    unreachable: tuple[str, ...]


def patrols(state: State, side: Side) -> dict[str, list[Stand]]:
    """A side's proper platoons on the table."""
    platoons = state.force(side).platoons
    return {each.name: teams for each in platoons if not each.independent and (teams := state.members(each.name))}


def can_be_planned(state: State) -> bool:
    """Whether the attacker's task is only to chart a few hazards and get away, in its own time."""
    mission = state.mission
    sort = mission.hazards
    plain = sort and sort.must_escape and not sort.finds and mission.markers == (sort,) and not mission.turn_limit
    return bool(plain and len(state.hazards) <= MOST_PLANNED and goals(mission, Side.ATTACKER))


def has_a_plan(state: State) -> bool:
    return state.side is Side.ATTACKER and can_be_planned(state)


def pace(state: State, teams: list[Stand]) -> float:
    mobilities = {each.team.mobility for each in teams}
    return max(min([allowance(state, mobility, Going.CROSS_COUNTRY) for mobility in mobilities]), 0.01)


def tasking(state: State, wanted: int | None = None, confidence: float = 0.9, opposed: bool = False) -> Tasking:
    """The quickest share-out that brings home `wanted` with some confidence, or else as surely as any can.

    Every share-out and order is tried, against an estimate of the turns that the slowest platoon takes.
    """
    counts = goals(state.mission, Side.ATTACKER)
    wanted = counts[0] if wanted is None else wanted
    uncharted = {name: 1 << state.hazards.index(name) for name in state.uncharted}
    survey = Survey(state.scenery, state.hazards, sum(uncharted.values()), state.way_out(Side.ATTACKER) or Edge.EAST)
    tours = {name: _tours(state, teams, survey, opposed) for name, teams in patrols(state, Side.ATTACKER).items()}
    sets = _sets(survey.left)
    costs, shares = _shared_out([each.turns for each in tours.values()], len(sets))
    kinds = tuple([(state.mission.marker(each.marker), each.kind) for each in state.targets])
    have = charted(state, if_escaped=True)
    chances = _chances(kinds, wanted - have, state.rules)
    possible = [number for number, cost in enumerate(costs) if cost < inf]
    if enough := min(confidence, max([chances[sets[each]] for each in possible])):
        sure = (each for each in possible if chances[sets[each]] >= enough)
        chosen = min(sure, key=costs.__getitem__)
    else:  # with no hope of enough, every hazard still adds to the score
        chosen = max(possible, key=int.bit_count)
    left, tasks = chosen, {}
    for (name, tour), share in reversed(list(zip(tours.items(), shares, strict=True))):
        tasks[name], left = tour.orders(sets[share[left]]), left ^ share[left]
    unreachable = tuple([name for name, bit in uncharted.items() if costs[sets.index(bit)] == inf])
    return Tasking(
        dict(reversed(tasks.items())), _count(kinds, sets[chosen], have, counts[-1], state.rules), unreachable
    )


def _sets(left: int) -> list[int]:
    """The sets of some hazards. They are in the same order as those of so many bits, and so split in the same way."""
    return [each for each in range(2**MOST_PLANNED) if each & left == each]


def _shared_out(platoons: list[np.ndarray], count: int) -> tuple[list[float], list[list[int]]]:
    """The least cost of each set, and the part of it that each platoon takes if those before it take the rest."""
    if not platoons:
        return [0, *[inf] * (count - 1)], []
    rows, splits = SETS[:count], SPLITS[:count, :count]
    slowest, total, shares = platoons[0], np.minimum(platoons[0], 1e6), [rows.tolist()]
    for turns in platoons[1:]:
        longest = np.where(splits >= 0, np.maximum(slowest[splits], turns), inf)
        sums = total[splits] + np.minimum(turns, 1e6)
        share = (longest + sums / 4).argmin(axis=1)  # the sum keeps platoons from being sent far for little gain
        slowest, total = longest[rows, share], sums[rows, share]
        shares.append(share.tolist())
    return (slowest + total / 4).tolist(), shares


@lru_cache(maxsize=512)
def _count(kinds: Kinds, chosen: int, have: int, best: int, rules: HouseRules) -> Odds[int]:
    return _worths(kinds, rules)[chosen].map(lambda more: min(have + more, best))


@lru_cache(maxsize=64)
def _worths(kinds: Kinds, rules: HouseRules) -> list[Odds[int]]:
    each = [worth_odds(rules, *kind) for kind in kinds]
    return [reduce(add, (odds for n, odds in enumerate(each) if s >> n & 1), Odds({0: 1})) for s in range(64)]


@lru_cache(maxsize=256)
def _chances(kinds: Kinds, needed: int, rules: HouseRules) -> list[float]:
    return [float(odds.chance(lambda count: count >= needed)) for odds in _worths(kinds, rules)]


def _tours(state: State, teams: list[Stand], survey: Survey, opposed: bool) -> Tours:
    team, (x, y), inch = teams[0].team, teams[0].at, state.inch
    frailty = FRAIL / len(teams) if opposed and team.armour is None else 0
    there = tuple([name for name in state.uncharted if adjacent(state, teams, name)])
    return _tours_from(
        survey, team, pace(state, teams), frailty, (round(x / inch) * inch, round(y / inch) * inch), there
    )


@lru_cache(maxsize=4096)
def _tours_from(survey: Survey, team: Team, speed: float, frailty: float, spot: Point, there: tuple[str, ...]) -> Tours:
    (scenery, hazards, left, edge), table = survey, survey.scenery.table
    lengths, orders = _onward(table, hazards, edge, team, scenery.rules)
    goals = [table.edge(edge), *(table[name].shape for name in hazards)]
    home, *away = (shapely.distance(goals, shapely.points(spot)) / speed).tolist()
    # Having got there, or nearly, it shouldn't be drawn off by a small gain.
    firsts = [-1 if name in there else turns - (turns < 1) for name, turns in zip(hazards, away, strict=True)]
    turns = lengths / speed + [inf, *firsts]
    turns[0, 0] = home
    best = turns.argmin(axis=1)
    return Tours(
        (turns[SETS, best] + (STOP + frailty) * SIZES)[_sets(left)],
        lambda each: tuple([hazards[number] for number in orders.get((each, best[each]), ())]),
    )


@lru_cache(maxsize=64)
def _onward(
    table: Table, hazards: tuple[str, ...], edge: Edge, team: Team, rules: HouseRules
) -> tuple[np.ndarray, dict[tuple[int, int], tuple[int, ...]]]:
    """For each set of hazards and each first one, from 1, the shortest distance through the rest and off the table."""
    state = State(table=table, rules=rules)
    goals = [table[name].shape for name in hazards] + [table.edge(edge)]

    def distance(start: Geometry, goal: Geometry) -> float:
        """From one hazard to a goal, averaged over the sides that a platoon might have stopped at."""
        ring = start.buffer(max(state.size(team))).convex_hull.exterior
        spots = shapely.get_coordinates(ring.interpolate(np.arange(8) / 8, normalized=True)).tolist()
        ways = (way_towards(state, Stand("", "", Side.ATTACKER, team, at=(x, y)), goal) for x, y in spots)
        return fmean([paths.length(way) for way in ways if way] or [inf])

    legs = [[0 if start is goal else distance(start, goal) for goal in goals] for start in goals[:-1]]
    lengths, orders = np.full((64, 1 + len(hazards)), inf), {}
    for size in range(1, len(hazards) + 1):
        for order in permutations(range(len(hazards)), size):
            key = sum(1 << n for n in order), 1 + order[0]
            length = sum(legs[a][b] for a, b in pairwise((*order, -1)))
            if length < lengths[key]:
                lengths[key], orders[key] = length, order
    return lengths, orders
