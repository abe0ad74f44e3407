"""Exact odds, got by running a rule down every way that its dice can fall."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement
from math import factorial, lcm, prod
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from kit.play.dice import Dice, Roll
from kit.play.objections import impossible

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T", bound=Hashable)
U = TypeVar("U", bound=Hashable)

MOST_BRANCHES = 100_000
MOST_ROLLS = 200


class Odds(Mapping[T, Fraction], Generic[T]):
    """A mapping from each outcome to its exact chance, made from weights in any proportion.

    >>> coin = Odds({0: 1, 1: 1})
    >>> coin + coin
    Odds({0: Fraction(1, 4), 1: Fraction(1, 2), 2: Fraction(1, 4)})
    """

    def __init__(self, weights: Mapping[T, int] | Mapping[T, Fraction]) -> None:
        if not any(weights.values()) or not all(
            isinstance(weight, int | Fraction) and weight >= 0 for weight in weights.values()
        ):
            raise impossible("Odds", "Weights are ints or Fractions, none below 0 and at least one above.")
        # Whole numbers over one total keep the arithmetic quick.
        scale = lcm(*(weight.denominator for weight in weights.values()))
        whole = {outcome: int(weight * scale) for outcome, weight in weights.items() if weight}
        self._hold(whole)

    def _hold(self, weights: dict[Any, int]) -> None:
        numeric = all(isinstance(outcome, int | float | Fraction) for outcome in weights)
        self._weights: dict[T, int] = dict(sorted(weights.items())) if numeric else weights
        self._total = sum(weights.values())

    @staticmethod
    def of(rule: Callable[[Dice], U]) -> "Odds[U]":
        """The odds of what a rule returns.

        >>> from kit.play.dice import at_least
        >>> Odds.of(lambda dice: dice.tally("hit", "a gun", at_least(5), 2)[True])[2]
        Fraction(1, 9)
        """
        chances: dict[U, Fraction] = defaultdict(Fraction)
        waiting: list[_Branch] = [_Branch((), Fraction(1))]
        for _ in range(MOST_BRANCHES):
            branch = waiting.pop()
            chances[rule(branch)] += branch.chance
            waiting += branch.forks
            if not waiting:
                return Odds(chances)
        raise _too_many()

    def __getitem__(self, outcome: T) -> Fraction:
        """What can't happen has a chance of 0, though it isn't `in` the odds."""
        return Fraction(self._weights.get(outcome, 0), self._total)

    def __contains__(self, outcome: object) -> bool:
        return outcome in self._weights

    def get(self, outcome: T, default: Any = None) -> Any:
        weight = self._weights.get(outcome)
        return default if weight is None else Fraction(weight, self._total)

    def __iter__(self) -> Iterator[T]:
        return iter(self._weights)

    def __len__(self) -> int:
        return len(self._weights)

    def __repr__(self) -> str:
        return f"Odds({dict(self)})"

    def __add__(self: "Odds[int]", other: "Odds[int]") -> "Odds[int]":
        """The odds of the sum of two independent results."""
        pairs = other._weights.items()
        return _gathered((a + b, m * n) for a, m in self._weights.items() for b, n in pairs)

    def map(self, reading: Callable[[T], U]) -> "Odds[U]":
        """The odds of some reading of the outcome."""
        return _gathered((reading(outcome), weight) for outcome, weight in self._weights.items())

    def then(self, sequel: "Callable[[T], Odds[U]]") -> "Odds[U]":
        """The odds after a second stage that depends on the first."""
        sequels = [(weight, sequel(outcome)) for outcome, weight in self._weights.items()]
        total = lcm(*(odds._total for _, odds in sequels))
        return _gathered(
            (outcome, m * n * (total // odds._total)) for m, odds in sequels for outcome, n in odds._weights.items()
        )

    def retried(self: "Odds[U | None]", tries: int, otherwise: U) -> "Odds[U]":
        """The odds of the first outcome that isn't None in so many independent tries, or `otherwise` if all are."""
        failing = self._weights.get(None, 0)
        passing, all_fail = self._total - failing, failing**tries
        passed = (
            (outcome, n * (self._total**tries - all_fail))
            for outcome, n in self._weights.items()
            if outcome is not None
        )
        return _gathered([*passed, (otherwise, all_fail * passing if passing else 1)])

    def chance(self, event: Callable[[T], object]) -> Fraction:
        """The chance that the outcome passes a test."""
        return Fraction(sum(n for outcome, n in self._weights.items() if event(outcome)), self._total)

    def mean(self: "Odds[int]") -> Fraction:
        """The average outcome."""
        return Fraction(sum(outcome * n for outcome, n in self._weights.items()), self._total)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each outcome, with its exact chance and the same in per cent."""
        import pandas as pd

        rows = [
            ("none" if outcome is None else outcome, chance, round(100 * float(chance), 1))
            for outcome, chance in self.items()
        ]
        return pd.DataFrame(rows, columns=["outcome", "chance", "per cent"]).set_index("outcome")


def per_cent(chance: Fraction | float) -> str:
    """A chance that is never rounded to a certainty.

    >>> per_cent(Fraction(1, 6)), per_cent(Fraction(1, 1296)), per_cent(Fraction(1))
    ('17%', '<1%', '100%')
    """
    return "<1%" if 0 < chance < 0.01 else ">99%" if 0.99 < chance < 1 else f"{float(chance):.0%}"


def _gathered(weighted: Iterable[tuple[U, int]]) -> Odds[U]:
    """Odds from whole weights that need no checking."""
    weights: dict[U, int] = {}
    for outcome, weight in weighted:
        if weight:
            weights[outcome] = weights.get(outcome, 0) + weight
    odds: Odds[U] = Odds.__new__(Odds)
    odds._hold(weights)
    return odds


def _too_many() -> ValueError:
    return impossible("Odds", "These dice fall in too many ways to count. Ask about one small rule at a time.")


class _Branch(Dice):
    """Dice that repeat some answers, then take the first way at each new roll and note the other ways."""

    def __init__(self, answers: Sequence[Sequence[Any]], chance: Fraction) -> None:
        self.answers, self.chance, self.asked = list(answers), chance, 0
        self.forks: list[_Branch] = []

    def answer(self, roll: Roll[T]) -> Sequence[T]:
        if self.asked == MOST_ROLLS:
            raise _too_many()
        if self.asked == len(self.answers):
            (first, chance), *others = _ways(roll)
            self.forks += [_Branch([*self.answers, way], self.chance * p) for way, p in others]
            self.answers.append(first)
            self.chance *= chance
        self.asked += 1
        return self.answers[self.asked - 1]


def _ways(roll: Roll[T]) -> Iterator[tuple[tuple[T, ...], Fraction]]:
    """Each distinct handful of outcomes, with its multinomial chance."""
    faces = Counter(roll.die.outcomes)
    for number, handful in enumerate(combinations_with_replacement(faces, roll.count)):
        if number == MOST_BRANCHES:
            raise _too_many()
        orders = factorial(roll.count) // prod(map(factorial, Counter(handful).values()))
        yield (
            handful,
            Fraction(orders * prod(faces[outcome] for outcome in handful), len(roll.die.outcomes) ** roll.count),
        )
