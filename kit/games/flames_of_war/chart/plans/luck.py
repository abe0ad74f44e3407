"""After a game: what each side rolled, against what it could expect."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import partial, reduce
from itertools import accumulate
from operator import add
from typing import NamedTuple

from kit.games.flames_of_war.chart.state import State
from kit.games.flames_of_war.ratings import Side
from kit.play.dice import Dice, Throw, at_least
from kit.play.history import Step
from kit.play.odds import Odds

TAIL = Fraction(1, 20)

# A word in a roll's purpose, and the heading that it is counted under.
HEADINGS = {
    "to chart": "charting",
    "Bogging": "going",
    "minefield": "going",
    "free itself": "going",
    "to hit": "hitting",
    "hit in": "hitting",
    "Firepower": "hitting",
    "save": "saves",
    "reserves": "reserves",
    "dig in": "digging",
}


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
        if throw.score and throw.actor in sides and not throw.purpose.startswith("roll for"):
            heading = next((heading for word, heading in HEADINGS.items() if word in throw.purpose), "morale")
            # A Firepower test is named for its target, but it is the enemy who wants it passed.
            side = sides[throw.actor].enemy if throw.purpose == "Firepower test" else sides[throw.actor]
            groups[side, heading].append(throw)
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
