"""What decides a game: the facts of each one, and those that go with winning more than chance would have it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.scenarios.markers import holder_of, task_of
from kit.games.flames_of_war.scenarios.scoring import is_lost
from kit.table.table import Side

RISK = 0.05  # of naming anything at all, if nothing matters


class Fact(NamedTuple):
    """Something that is so in some games and not in others, in words that can follow "when"."""

    sort: str
    words: str


class Decider(NamedTuple):
    """A fact, with the attacker's share of the wins when it is so and when it is not."""

    sort: str  # "sides", "edge", "time of day", "marker" or "platoon"
    when: str
    wins: float
    otherwise: float


def facts_of(first: State, last: State) -> Iterator[Fact]:
    """How a game began, and what became of its markers and platoons."""
    yield Fact("sides", f"{first.force(Side.ATTACKER).name} attacks")
    yield Fact("time of day", f"the time of day is {first.time_of_day}")
    if first.escape_edge:
        yield Fact("edge", f"the escape edge is {first.escape_edge}")
    for target in last.targets:
        task = task_of(last, target)
        if target.platoon:
            yield Fact("marker", f"{target.name} is {task.done}")
        if target.found not in ("", task.done):
            yield Fact("marker", f"{target.name} turns out to be {target.found}")
        if not task.tried and (holder := holder_of(last, target)):
            yield Fact("marker", f"the {holder} ends up holding {target.name}")
    for command in last.commands:
        if is_lost(last, command.name):
            yield Fact("platoon", f"{command.name} is lost")


def deciders(won: Sequence[Sequence[Fact]], lost: Sequence[Sequence[Fact]]) -> list[Decider]:
    """Of each sort, the fact that best tells the attacker's wins from its losses, if any does; the surest first.

    Each takes Fisher's exact test, with the risk shared among all that vary. The test takes the winners as given, so
    it holds though they decided when the games stopped.
    """
    from scipy.stats import fisher_exact

    wins, losses = (Counter(fact for game in games for fact in game) for games in (won, lost))
    varying = [fact for fact, count in (wins + losses).items() if count < len(won) + len(lost)]
    tables = {f: ((wins[f], losses[f]), (len(won) - wins[f], len(lost) - losses[f])) for f in varying}
    found: dict[str, Decider] = {}
    for chance, fact in sorted((fisher_exact(table).pvalue, fact) for fact, table in tables.items()):
        if chance <= RISK / len(tables):
            found.setdefault(fact.sort, Decider(*fact, *(row[0] / sum(row) for row in tables[fact])))
    return list(found.values())
