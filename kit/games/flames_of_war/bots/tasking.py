"""Which platoon should take which hazards, and in what order."""

from functools import lru_cache
from itertools import chain, pairwise, permutations
from math import inf
from statistics import fmean
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle.mission import Mission
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.forces.teams import Team
from kit.games.flames_of_war.movement.limits import allowance
from kit.games.flames_of_war.movement.reach import way_towards
from kit.games.flames_of_war.rules.ratings import Going
from kit.games.flames_of_war.scenarios.markers import adjacent, worth_odds
from kit.games.flames_of_war.scenarios.scoring import charted, goals
from kit.games.flames_of_war.terrain.ground import Scenery
from kit.play.checked import Point
from kit.play.frozen import cached_method
from kit.play.odds import Odds
from kit.table.geometry import paths
from kit.table.table import Edge, Side

STOP = 1.6  # turns that a hazard takes: part of a move lost in pulling up, and the survey
FRAIL = 8  # turns that a lone unarmoured team's survey is marked down by, for the risk of losing it
CELL = 3  # inches, to which a platoon's place is rounded

MOST_PLANNED = 6  # hazards, as every order of them is tried
SETS = np.arange(2**MOST_PLANNED)
"""Each set of hazards, as bits."""
SIZES = np.bitwise_count(SETS)
SPLITS = np.where(SETS[:, None] & SETS == SETS, SETS[:, None] ^ SETS, -1)
"""For a set and a part of it, the rest; -1 where it is no part."""


class Patrol(NamedTuple):
    """What a plan needs to know of a platoon. Its spot is rounded, so that the same patrols come up again."""

    name: str
    team: Team
    speed: float
    frailty: float
    spot: Point
    beside: int  # the set of hazards that it is at
    edge: Edge


class Tasking(NamedTuple):
    orders: dict[str, tuple[str, ...]]
    charted: Odds[int]  # if they all get away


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


def tasking(state: State, wanted: int, confidence: float, opposed: bool = False) -> Tasking:
    """The quickest share-out that brings home `wanted` with some confidence, or else as surely as any can."""
    planner, cell, sent = _planner_for(state), CELL * state.inch, []
    left = state.uncharted
    for name, teams in patrols(state, Side.ATTACKER).items():
        team, (x, y) = teams[0].team, teams[0].at
        frailty = FRAIL / len(teams) if opposed and team.armour is None else 0
        beside = planner.set_of([each for each in left if adjacent(state, teams, each)])
        spot = round(x / cell) * cell, round(y / cell) * cell
        sent.append(Patrol(name, team, pace(state, teams), frailty, spot, beside, _exit(state)))
    return planner.tasking(tuple(sent), planner.set_of(left), charted(state, if_escaped=True), wanted, confidence)


def out_of_reach(state: State) -> tuple[str, ...]:
    """The uncharted hazards from which no platoon has a way off the table."""
    planner, leaders = _planner_for(state), [teams[0].team for teams in patrols(state, Side.ATTACKER).values()]
    ways_home = [planner.onward(team, _exit(state)).lengths for team in leaders]
    return tuple(
        name for name in state.uncharted if all(min(each[planner.set_of([name])]) == inf for each in ways_home)
    )


def tour_from(state: State, team: Team, first: str, hazards: list[str]) -> float:
    """The length of the shortest way from one of some hazards, through the others and off the table."""
    planner = _planner_for(state)
    return float(planner.onward(team, _exit(state)).lengths[planner.set_of(hazards), 1 + state.hazards.index(first)])


def _exit(state: State) -> Edge:
    return state.way_out(Side.ATTACKER) or Edge.EAST


def _planner_for(state: State) -> "Planner":
    return _planners(state.scenery, state.mission, state.hazards)


class Onward(NamedTuple):
    """For each set of hazards and each first one, from 1, the shortest way through the rest and off the table."""

    lengths: np.ndarray
    orders: dict[tuple[int, int], tuple[str, ...]]


class Planner:
    """A table's hazards, and all that is worked out about charting them, which is kept from game to game."""

    def __init__(self, scenery: Scenery, mission: Mission, hazards: tuple[str, ...]) -> None:
        self._bare, self._hazards = State(table=scenery.table, rules=scenery.rules), hazards
        self._shapes = [scenery.table[name].shape for name in hazards]
        self._best = goals(mission, Side.ATTACKER)[-1]
        each = [worth_odds(scenery.rules, mission.markers[0], scenery.table[name].kind) for name in hazards]
        self._worths = [Odds({0: 1})]  # of each set
        for odds in each:
            self._worths += [without + odds for without in self._worths]

    def set_of(self, hazards: list[str]) -> int:
        return sum([1 << self._hazards.index(name) for name in hazards])

    @cached_method(4096)
    def tasking(self, patrols: tuple[Patrol, ...], left: int, have: int, wanted: int, confidence: float) -> Tasking:
        """Every share-out and order is tried, against an estimate of the turns that the slowest platoon takes."""
        # These are in the same order as the sets of so many bits, and so split in the same way.
        sets = [each for each in range(left + 1) if each & left == each]
        tours = [self._tours(patrol) for patrol in patrols]
        costs, shares = _shared_out([turns[sets] for turns, _ in tours], len(sets))
        chances = self._chances(wanted - have)
        possible = [number for number, cost in enumerate(costs) if cost < inf]
        if enough := min(confidence, max([chances[sets[each]] for each in possible])):
            chosen = min((each for each in possible if chances[sets[each]] >= enough), key=costs.__getitem__)
        else:  # with no hope of enough, every hazard still adds to the score
            chosen = max(possible, key=int.bit_count)
        rest, tasks = chosen, {}
        for patrol, (_, firsts), share in reversed(list(zip(patrols, tours, shares, strict=True))):
            own, rest = sets[share[rest]], rest ^ share[rest]
            tasks[patrol.name] = self.onward(patrol.team, patrol.edge).orders.get((own, firsts[own]), ())
        return Tasking(dict(reversed(tasks.items())), self._count(sets[chosen], have))

    @cached_method(None)
    def _count(self, chosen: int, have: int) -> Odds[int]:
        return self._worths[chosen].map(lambda more: min(have + more, self._best))

    @cached_method(None)
    def _chances(self, needed: int) -> list[float]:
        return [float(odds.chance(lambda count: count >= needed)) for odds in self._worths]

    @cached_method(2048)
    def _tours(self, patrol: Patrol) -> tuple[np.ndarray, np.ndarray]:
        """For each set of hazards, a platoon's turns to chart it and leave, and which to take first."""
        goals = [self._bare.table.edge(patrol.edge), *self._shapes]
        home, *away = (shapely.distance(goals, shapely.points(patrol.spot)) / patrol.speed).tolist()
        # Having got there, or nearly, it shouldn't be drawn off by a small gain.
        firsts = [-1 if patrol.beside >> n & 1 else turns - (turns < 1) for n, turns in enumerate(away)]
        turns = self.onward(patrol.team, patrol.edge).lengths / patrol.speed + [inf, *firsts]
        turns[0, 0] = home
        best = turns.argmin(axis=1)
        return turns[SETS, best] + (STOP + patrol.frailty) * SIZES, best

    @cached_method(64)
    def onward(self, team: Team, edge: Edge) -> Onward:
        goals, count = [*self._shapes, self._bare.table.edge(edge)], len(self._shapes)
        legs = [[0 if start is goal else self._leg(team, start, goal) for goal in goals] for start in self._shapes]
        lengths, orders = np.full((len(SETS), 1 + count), inf), {}
        for order in chain.from_iterable(permutations(range(count), 1 + size) for size in range(count)):
            key = sum(1 << n for n in order), 1 + order[0]
            if (length := sum(legs[a][b] for a, b in pairwise((*order, -1)))) < lengths[key]:
                lengths[key], orders[key] = length, tuple(self._hazards[n] for n in order)
        return Onward(lengths, orders)

    @cached_method(1024)
    def _leg(self, team: Team, start: Geometry, goal: Geometry) -> float:
        """From one hazard to a goal, averaged over the sides that a platoon might have stopped at."""
        ring = start.buffer(max(self._bare.size(team))).convex_hull.exterior
        spots = shapely.get_coordinates(ring.interpolate(np.arange(4) / 4, normalized=True)).tolist()
        ways = (way_towards(self._bare, Stand("", "", Side.ATTACKER, team, at=(x, y)), goal) for x, y in spots)
        return fmean([paths.length(way) for way in ways if way] or [inf])


_planners = lru_cache(maxsize=16)(Planner)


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
