"""What each platoon is for in this turn, worked out from the mission's markers, exits and results alone."""

from functools import lru_cache
from itertools import product
from math import dist, inf
from typing import NamedTuple

import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle.mission import MARKERS, Mission
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.bots.raiding import LAST_SURVEY, has_a_win, has_enough
from kit.games.flames_of_war.bots.tactics import platoons
from kit.games.flames_of_war.bots.tasking import has_a_plan, pace, patrols, tasking
from kit.games.flames_of_war.scenarios.markers import holder_of, to_hold, to_try
from kit.games.flames_of_war.scenarios.scoring import Escaped, counted_by, goals
from kit.play.names import Name
from kit.table.table import Edge, Side

SLACK = 2  # turns in hand that a guard wants over the enemy
CONFIDENCE = 0.4  # that a plan charts enough. Against an enemy a surer plan takes longer, and wins less often


class Verb(Name):
    TRY = "try"
    TAKE = "take"
    GUARD = "guard"
    LEAVE = "leave"
    HUNT = "hunt"


class Aim(NamedTuple):
    verb: Verb
    place: str = ""  # a marker


class ToDo(NamedTuple):
    """What a side has left to do, of all that the results count."""

    tries: list[str]
    takes: list[str]
    leaves: bool

    def __bool__(self) -> bool:
        return bool(self.tries or self.takes or self.leaves)


def to_do(state: State, side: Side) -> ToDo:
    sorts, must_leave = _counted(state.mission, side)
    tries = [each.name for each in to_try(state, side) if each.marker in sorts] if sorts else []
    takes = [each.name for each in to_hold(state, side) if each.marker in sorts] if sorts else []
    ends_it = side in state.mission.ends_without and not takes
    return ToDo(tries, takes, (must_leave or ends_it) and bool(state.way_out(side)))


@lru_cache(maxsize=16)
def _counted(mission: Mission, side: Side) -> tuple[set[str], bool]:
    """The sorts of marker that count for a side, and whether anything counts only once it has left the table."""
    rows = [row for row in mission.results if row.side is side and row.at_least]
    sorts = [marker for row in rows if row.count == MARKERS for marker in counted_by(mission, row)]
    leaves = any(row.count == Escaped.word for row in rows) or any(each.must_escape for each in sorts)
    return {each.name for each in sorts}, leaves


def turns_to(state: State, teams: list[Stand], shape: Geometry) -> float:
    """As the crow flies."""
    return float(shape.distance(shapely.multipoints([each.at for each in teams]))) / pace(state, teams)


def turns_left(state: State) -> float:
    """With this one."""
    return (state.mission.turn_limit or inf) - state.turn + 1


def aims(state: State) -> dict[str, Aim]:
    """Independent teams have none while there is a platoon to go with."""
    if has_a_plan(state):
        enough = goals(state.mission, state.side)[0]
        wants_more = state.turn <= LAST_SURVEY and not has_a_win(state, state.side)
        tasks = tasking(state, enough, CONFIDENCE, opposed=True).orders if wants_more else {}
        return {
            name: Aim(Verb.TRY, tasks[name][0]) if tasks.get(name) else Aim(Verb.LEAVE)
            for name in patrols(state, state.side)
        }
    ours, theirs = to_do(state, state.side), to_do(state, state.side.enemy)
    free, given = patrols(state, state.side) or platoons(state), dict[str, Aim]()
    if not (ours or theirs.takes):
        return dict.fromkeys(free, Aim(Verb.HUNT))

    def give(platoon: str, aim: Aim) -> None:
        given[platoon] = aim
        del free[platoon]

    def turns(pair: tuple[str, str]) -> float:
        return turns_to(state, free[pair[0]], state.table[pair[1]].shape)

    for platoon in [name for name, teams in free.items() if ours.leaves and _time_to_go(state, teams, ours)]:
        give(platoon, Aim(Verb.LEAVE))
    threats = {name: _soonest(state, name) for name in theirs.takes if name not in ours.takes}
    for name in sorted(threats, key=threats.__getitem__)[: len(free) // 2 if ours else None]:
        guard = min(free, key=lambda platoon: turns((platoon, name)), default=None)
        if guard and (
            not ours or threats[name] <= turns((guard, name)) + SLACK or pace(state, free[guard]) < 5 * state.inch
        ):
            give(guard, Aim(Verb.GUARD, name))
    tries = [] if has_enough(state) else ours.tries
    wanted = dict.fromkeys(tries, Verb.TRY) | dict.fromkeys(_worth_taking(state, ours.takes), Verb.TAKE)
    unserved = list(wanted)
    while free and wanted:
        contested = [
            name for name in wanted if name in ours.tries or holder_of(state, state.target(name)) is not state.side
        ]
        platoon, name = min(product(free, unserved or contested or wanted), key=turns)
        give(platoon, Aim(wanted[name], name))
        unserved = [each for each in unserved if each != name]
    return given | dict.fromkeys(free, Aim(Verb.HUNT))


def _time_to_go(state: State, teams: list[Stand], ours: ToDo) -> bool:
    if not (ours.tries or ours.takes) or has_enough(state) or state.turn > LAST_SURVEY:
        return not ours.takes or state.turn > LAST_SURVEY
    return turns_left(state) <= turns_to(state, teams, state.table.edge(state.way_out(state.side) or Edge.EAST)) + SLACK


def _soonest(state: State, name: str) -> float:
    """The turns until an enemy could be at a marker."""
    return min(
        (turns_to(state, teams, state.table[name].shape) for teams in platoons(state, True).values()), default=inf
    )


def _worth_taking(state: State, names: list[str]) -> list[str]:
    """As few markers as will win, of those that are nearest and least guarded."""
    mine, enemies = state.on_table(state.side), state.on_table(state.side.enemy)

    def cost(name: str) -> float:
        centre = state.table[name].centre
        guards = sum(dist(each.at, centre) < 8 * state.inch for each in enemies)
        return min((dist(each.at, centre) for each in mine), default=0) / state.inch + guards

    chosen, needed = [], max(goals(state.mission, state.side), default=inf)
    for name in sorted(names, key=cost):
        if needed > 0:
            chosen.append(name)
            needed -= state.mission.marker(state.target(name).marker).worth
    return chosen
