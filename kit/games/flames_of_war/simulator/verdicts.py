"""A verdict that plays only until it is sure, and then tries itself at another level of play."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from math import lgamma, log
from typing import Any

from kit.games.flames_of_war.battle.mission import Winner
from kit.games.flames_of_war.bots.levels import Wits
from kit.games.flames_of_war.forces.teams import Force
from kit.games.flames_of_war.games.battle import Battle
from kit.games.flames_of_war.simulator.deciders import RISK, Decider, deciders
from kit.games.flames_of_war.simulator.simulation import (
    Coming,
    Packed,
    Row,
    Scenario,
    Terms,
    by_trial,
    game_of,
    in_order,
    seeds_for,
)
from kit.games.flames_of_war.simulator.studies import FAIR, Trials, WinRate, rate_in, tallied
from kit.play.objections import impossible
from kit.table.table import Table

LEVELS = ("clever", "expert")
STEPS = 10_000  # into which the chances from 0 to 1 are cut
NARROW = 0.2  # an interval that is no wider says enough about a table that leans


def interval(count: int, of: int) -> tuple[float, float]:
    """Robbins's confidence sequence for a chance: in 95% of runs it is never wrong, however often it is looked at.

    It is every chance p for which (of + 1) × the binomial probability of the count is above 5%.

    >>> [round(end, 2) for end in interval(11, 11)]
    [0.61, 1.0]
    """
    ways = lgamma(of + 2) - lgamma(count + 1) - lgamma(of - count + 1)

    def least(hits: int) -> float:
        def is_likely(step: int) -> bool:
            return ways + hits * log(step / STEPS) + (of - hits) * log(1 - step / STEPS) > log(RISK)

        return bisect_left(range(1, STEPS * hits // (of or 1)), True, key=is_likely) / STEPS

    return least(count), 1 - least(of - count)


def is_settled(rate: WinRate) -> bool:
    """Whether a table is surely fair, surely not, or leans by an amount that is known; or is seldom won at all."""
    undecided = rate.draws + rate.unfinished
    if interval(undecided, undecided + rate.games)[0] > 0.5:
        return True
    leans = not rate.low <= 0.5 <= rate.high and rate.high - rate.low <= NARROW
    return leans or _within(rate, *FAIR) is not None


def bears_out(rate: WinRate, first: WinRate) -> bool | None:
    """Whether the side that was ahead at the first level still is, or a fair table is still fair; None if unsure."""
    if first.verdict == "fair":
        return _within(rate, *FAIR)
    if first.verdict.startswith("favours") and rate.verdict == "fair":
        return False
    if first.verdict.startswith(("favours", "leans")):
        return _within(rate, 0.5, 1) if first.wins > 0.5 else _within(rate, 0, 0.5)
    return None


def _within(rate: WinRate, low: float, high: float) -> bool | None:
    if rate.high < low or rate.low > high:
        return False
    return True if low <= rate.low and rate.high <= high else None


def at_levels(game: Battle, terms: Terms, levels: Sequence[str] = LEVELS) -> Trials:
    named = [
        Wits(each) for each in ([levels] if isinstance(levels, str) or not isinstance(levels, Sequence) else levels)
    ]
    if not named:
        raise impossible("Simulation", f"Give at least one level of play, as in levels={LEVELS}.")
    return {str(wits): (game, replace(terms, attacker=wits, defender=wits)) for wits in named}


def until_settled(trials: Sequence[tuple[Battle, Terms]], seeds: range, executor: Executor | None) -> Coming:
    """Play each trial in turn, until its question is settled or the seeds run out."""
    saved, rates = [(Packed.of(start), terms) for start, terms in trials], list[WinRate]()
    for number, (save, terms) in enumerate(saved):
        winners, jobs = Counter[str | None](), ((save, seed, terms) for seed in seeds)
        with closing(in_order(jobs, executor, first_here=executor is None and not number)) as rows:
            for row in rows:
                yield number, row
                winners[row.winner] += 1
                rate = tallied(winners, interval)
                if is_settled(rate) or (rates and bears_out(rate, rates[0]) is not None):
                    break
        rates.append(rate)


class Verdict:
    """Whether a game is fair, whether that holds at other levels of play, and what decides it."""

    def __init__(self, game: Battle, rows: Mapping[str, Sequence[Row]]) -> None:
        self._rows = next(iter(rows.values()))
        self._rates = {level: rate_in(game, each, interval) for level, each in rows.items()}

    @property
    def rates(self) -> dict[str, WinRate]:
        """The win rate at each level of play."""
        return self._rates

    @property
    def rate(self) -> WinRate:
        """The win rate at the first level of play."""
        return next(iter(self.rates.values()))

    @property
    def settled(self) -> bool:
        """False if the games ran out, or were stopped, before the first level's question was settled."""
        return is_settled(self.rate)

    @property
    def holds(self) -> dict[str, bool | None]:
        """For each other level, whether it bears the verdict out; None if its games can't tell."""
        return {level: bears_out(rate, self.rate) for level, rate in list(self.rates.items())[1:]}

    @cached_property
    def deciders(self) -> list[Decider]:
        """What the games at the first level show to go with winning, the surest first."""
        sides = Winner.ATTACKER, Winner.DEFENDER
        return deciders(*([row.facts for row in self._rows if row.winner == side] for side in sides))

    def sentences(self) -> Iterator[str]:
        """The verdict in words, with the main point first."""
        first, attacker = next(iter(self.rates)), self.rate.attacker
        yield str(self.rate)
        yield f"That is with {first} players{'' if self.settled else ', and it would take more games to settle'}."
        for level, holds in self.holds.items():
            rate = self.rates[level]
            opening = {True: "It holds with", False: "It does not hold with", None: "With"}[holds]
            if rate.games or rate.draws or rate.unfinished:
                yield f"{opening} {level} players: {rate.in_words}."
        for each in self.deciders:
            yield f"When {each.when}, the {attacker} wins {each.wins:.0%}; otherwise {each.otherwise:.0%}."
        if self.rate.games and not self.deciders:
            yield "No marker, edge, time of day or platoon stands out in these games."

    def __repr__(self) -> str:
        return "\n".join(self.sentences())


def verdict(
    mission: Scenario,
    *,
    games: int = 1000,
    seed: int = 1,
    levels: Sequence[str] = LEVELS,
    table: Table | None = None,
    forces: tuple[Force, Force] | None = None,
    executor: Executor | None = None,
    **terms: Any,
) -> Verdict:
    """Whether a mission or a game is fair, from only as many games as it takes to be sure.

    It plays at most `games` at each of the `levels` of play, of which the first gives the verdict and the others test
    it. The rest is as for `simulate`. Interrupting it gives the verdict so far.
    """
    if {"attacker", "defender"} & set(terms):
        raise impossible("Simulation", f"In a verdict both sides play alike. Say how well, as in levels={LEVELS}.")
    game = game_of(mission, table, forces)
    trials = at_levels(game, Terms(**terms), levels)
    rows = by_trial(until_settled(list(trials.values()), seeds_for(games, seed), executor), len(trials))
    return Verdict(game, dict(zip(trials, rows, strict=True)))
