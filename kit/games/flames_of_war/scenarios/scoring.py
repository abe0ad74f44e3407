"""What the results count, which of them applies, and the score sheet."""

from functools import lru_cache
from math import inf
from typing import NamedTuple

from kit.games.flames_of_war.battle.mission import MARKERS, MOST_MARKERS, ROUT, Marker, Mission, Result, Winner
from kit.games.flames_of_war.battle.state import Phase, State, Target
from kit.games.flames_of_war.battle.troops import Fate
from kit.games.flames_of_war.forces.teams import Force, Platoon
from kit.games.flames_of_war.rules.hazards import HAZARD_ROWS
from kit.games.flames_of_war.scenarios.markers import holder_of, task_of
from kit.games.flames_of_war.scenarios.vocabulary import Count
from kit.play.names import counted, fold
from kit.table.table import Side

DRAW = Result("A draw", Winner.DRAW)


class Markers(Count):
    word = MARKERS

    def tally(self, state: State, row: Result, hoped: bool) -> int:
        targets = (each for each in state.targets if row.marker is None or fold(row.marker) == fold(each.marker))
        return sum(task_of(state, target).worth(state, target, row.side, hoped) for target in targets)

    def most(self, mission: Mission, row: Result, forces: dict[Side, Force] | None) -> float:
        def best(marker: Marker) -> int:
            printed = [each.worth for each in HAZARD_ROWS.values()] if marker.hazards else []
            return max([*printed, *(find.worth for find in marker.finds)], default=marker.worth)

        return sum(best(each) * (MOST_MARKERS if each.by_hand else each.count) for each in counted_by(mission, row))


class Escaped(Count):
    """Platoons of which a team has left by the side's exit."""

    word = "escaped"

    def tally(self, state: State, row: Result, hoped: bool) -> int:
        def away(name: str) -> bool:
            return bool(state.roll_call(name, Fate.ESCAPED) or (hoped and state.survivors(name)))

        return sum(away(each.name) for each in _platoons(state.force(row.side)))

    def most(self, mission: Mission, row: Result, forces: dict[Side, Force] | None) -> float:
        return 0 if not mission.orders(row.side).exit else len(_platoons(forces[row.side])) if forces else inf

    def words(self, mission: Mission, row: Result) -> str:
        return f"got {counted(row.at_least, 'platoon')} away"


class Destroyed(Count):
    """The enemy's platoons, with any that scattered when their company broke."""

    word = "destroyed"

    def tally(self, state: State, row: Result, hoped: bool) -> int:
        return platoons_lost(state, row.side.enemy)

    def most(self, mission: Mission, row: Result, forces: dict[Side, Force] | None) -> float:
        return len(_platoons(forces[row.side.enemy])) if forces else inf

    def words(self, mission: Mission, row: Result) -> str:
        return f"destroyed {counted(row.at_least, 'enemy platoon')}"


class Rout(Count):
    """One, if the enemy has nobody left to fight and nobody escaped."""

    word = ROUT

    def tally(self, state: State, row: Result, hoped: bool) -> int:
        escaped = any(each.side is not row.side and each.fate is Fate.ESCAPED for each in state.stands)
        return int(bool(state.turn) and not (escaped or state.fights_on(row.side.enemy)))

    def most(self, mission: Mission, row: Result, forces: dict[Side, Force] | None) -> float:
        return 1

    def words(self, mission: Mission, row: Result) -> str:
        return "broken or destroyed the enemy's company"


def counted_by(mission: Mission, row: Result) -> list[Marker]:
    """The sorts of marker that a row counts."""
    sorts = [mission.marker(row.marker)] if row.marker else mission.markers
    return [marker for marker in sorts if marker.open_to(row.side)]


def _platoons(force: Force) -> list[Platoon]:
    return [platoon for platoon in force.platoons if not platoon.independent]


def is_lost(state: State, platoon: str) -> bool:
    fates = set(state.fates(platoon)) - {Fate.SENT_BACK}
    return bool(fates) and fates <= {Fate.DESTROYED, Fate.SCATTERED}


def platoons_lost(state: State, side: Side) -> int:
    return sum(is_lost(state, each.name) for each in _platoons(state.force(side)))


def tally(state: State, row: Result, hoped: bool = False) -> int:
    return Count.named(row.count).tally(state, row, hoped)


def applies(state: State, row: Result, hoped: bool = False) -> bool:
    return not row.at_least or tally(state, row, hoped) >= row.at_least


def result_of(state: State, hoped: bool = False) -> Result:
    """The first row of the results that applies, if the battle ended now; `hoped`, as if all who may got away."""
    if state.conceded:
        return Result(f"The {state.conceded} concedes", Winner(state.conceded.enemy))
    if state.decided_by is not None:
        return state.mission.results[state.decided_by]
    return next((row for row in state.mission.results if applies(state, row, hoped)), DRAW)


def decided(state: State) -> State:
    """The battle, which is over if the side that starts its turn has a result that applies at once."""
    for number, row in enumerate(state.mission.results):
        if row.at_once and row.side is state.side and applies(state, row):
            return state.but(decided_by=number, phase=Phase.OVER)
    return state


class Score(NamedTuple):
    """A result, and each side's victory points if the mission gives any."""

    result: str
    attacker: int | None
    defender: int | None

    def __str__(self) -> str:
        return self.result if self.attacker is None else f"{self.result}, {self.attacker}–{self.defender}"


def score_of(state: State, hoped: bool = False) -> Score:
    row, by_losses = result_of(state, hoped), state.mission.points_by_losses
    if row.points or not by_losses or row.winner is Winner.DRAW:
        return Score(row.name, *row.points or (None, None))
    won, lost = by_losses[min(platoons_lost(state, Side(row.winner)), len(by_losses) - 1)]
    return Score(row.name, *((won, lost) if row.winner is Winner.ATTACKER else (lost, won)))


@lru_cache(maxsize=16)
def goals(mission: Mission, side: Side) -> list[int]:
    """The counts of its markers at which a side wins, least first."""
    return sorted(
        r.at_least for r in mission.results if (r.count, r.side, r.victor) == (MARKERS, side, side) and r.at_least
    )


def earned(state: State, side: Side, hoped: bool = False) -> int:
    """What a side's markers are worth."""
    return sum(task_of(state, target).worth(state, target, side, hoped) for target in state.targets)


def charted(state: State, if_escaped: bool = False) -> int:
    """What the attacker's markers are worth, up to the most that the results tell apart."""
    count = earned(state, Side.ATTACKER, if_escaped)
    return min(count, max(goals(state.mission, Side.ATTACKER), default=count))


class Credit(NamedTuple):
    """A line of the score sheet."""

    hazard: str
    kind: str
    found: str
    charted_by: str
    worth: int
    status: str


def credit(state: State, target: Target) -> Credit:
    name, marker, task = target.name, state.mission.marker(target.marker), task_of(state, target)
    if not task.tried:
        holder = holder_of(state, target) if state.turn else None
        worth = task.worth(state, target, holder, False) if holder else 0
        return Credit(name, target.kind, "", "", worth, f"held by the {holder}" if holder else "not held")
    if not target.platoon:
        finding = state.finding(name)
        return Credit(name, target.kind, finding or "", "", 0, "blundered into" if finding else f"un{task.done}")
    fates = (str(fate) for fate in (Fate.ESCAPED, Fate.ON_TABLE, Fate.MOUNTED) if state.roll_call(target.platoon, fate))
    status = next(fates, "lost") if marker.must_escape else task.done
    return Credit(
        name, target.kind, "" if target.found == task.done else target.found, target.platoon, target.worth, status
    )
