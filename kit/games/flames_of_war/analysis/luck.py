"""After a game: what each side rolled, against what it could expect."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import partial, reduce
from itertools import accumulate
from operator import add
from typing import NamedTuple

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.rules.ratings import Topic
from kit.play.dice import Dice, Throw, at_least
from kit.play.history import Step
from kit.play.odds import Odds
from kit.table.table import Side

TAIL = Fraction(1, 20)


class Luck(NamedTuple):
    """At least nine times in ten, so many fair dice would pass from `low` to `high` times."""

    side: str
    rolls: str
    dice: int
    passed: int
    expected: float
    low: int
    high: int

    @property
    def verdict(self) -> str:
        return "lucky" if self.passed > self.high else "unlucky" if self.passed < self.low else "ordinary"


def luck_report(steps: Iterable[Step], state: State) -> list[Luck]:
    """A line for each side's tests of each sort, and for them all. The roll for dawn or dusk favours neither."""
    sides = {name: each.side for each in state.commands for name in each.platoon.names}
    sides |= {state.force(side).name: side for side in Side}
    groups: dict[tuple[str, str], list[Throw]] = defaultdict(list)
    for throw in (throw for step in steps for throw in step.throws):
        if throw.score and throw.topic and throw.actor in sides:
            side, heading = sides[throw.actor], throw.topic
            if throw.topic == Topic.FIREPOWER:
                side, heading = side.enemy, Topic.HITTING
            groups[side, str(heading)].append(throw)
            groups[side, "all"].append(throw)
    return [_luck(*key, throws) for key, throws in sorted(groups.items())]


def _passes(score: int, dice: Dice) -> int:
    return int(dice.roll("", "", at_least(score)))


def _luck(side: str, heading: str, throws: list[Throw]) -> Luck:
    dice = [(throw.score or 0, face) for throw in throws for face in throw.faces]
    odds = reduce(add, (Odds.of(partial(_passes, score)) for score, _ in dice))
    so_far = dict(zip(odds, accumulate(odds.values()), strict=True))
    low, high = min(n for n in odds if so_far[n] > TAIL), min(n for n in odds if so_far[n] >= 1 - TAIL)
    passed = sum(face >= score for score, face in dice)
    return Luck(side, heading, len(dice), passed, round(float(odds.mean()), 1), low, high)
