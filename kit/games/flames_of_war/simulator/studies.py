"""Questions put to the simulator: is this fair, and which of some choices is."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from kit.draw.charts import Bar, Bars
from kit.draw.marks import Mark
from kit.draw.textures import heat_marks
from kit.games.flames_of_war.battle.mission import Mission, Winner
from kit.games.flames_of_war.forces.teams import MOST_PLATOONS, Force, Platoon, names_in
from kit.games.flames_of_war.games.battle import Battle
from kit.games.flames_of_war.games.raid import Raid
from kit.games.flames_of_war.scenarios.scoring import goals
from kit.games.flames_of_war.simulator.simulation import (
    FINISHED,
    Row,
    Scenario,
    Terms,
    game_of,
    gathered,
    plays_on_from,
    seeds_for,
)
from kit.play.checked import Point, whole_number
from kit.play.house_rules import in_words
from kit.play.names import fold, listed
from kit.play.objections import impossible
from kit.table.table import Side, Table

if TYPE_CHECKING:
    import pandas as pd

Trials = Mapping[str, tuple[Battle, Terms]]

Interval = Callable[[int, int], tuple[float, float]]
MOST_TRIALS = 50
FAIR = (0.4, 0.6)
CAVEAT = "This is how the automatic players fare under the assumed rules; people will differ."


class WinRate(NamedTuple):
    """The attacker's share of the games that were won, with a 95% interval."""

    games: int
    unfinished: int
    wins: float
    low: float
    high: float
    played_from: str = ""  # where the games began, if not at the set-up
    draws: int = 0
    attacker: str = "attacker"  # or "raider"

    @property
    def verdict(self) -> str:
        if self.draws > self.games:
            return "mostly drawn"
        if self.low > FAIR[1] or self.high < FAIR[0]:
            return f"favours the {self.attacker if self.low > FAIR[1] else 'defender'}"
        if FAIR[0] <= self.low and self.high <= FAIR[1]:
            return "fair"
        if self.low > 0.5 or self.high < 0.5:
            return f"leans to the {self.attacker if self.low > 0.5 else 'defender'}"
        return "too close to call"

    @property
    def in_words(self) -> str:
        others = {"were drawn": self.draws, "did not finish": self.unfinished}
        more = listed(f"{count} more {what}" for what, count in others.items() if count)
        more = more and f" ({more})"
        if not self.games:
            return f"no game has {'been won' if self.draws else 'finished'}{more}"
        wins = f"the {self.attacker} wins {self.wins:.0%} ({self.low:.0%} to {self.high:.0%}) of {self.games} games"
        return wins + more

    def __repr__(self) -> str:
        if not self.games:
            return f"{self.in_words.capitalize()}."
        start = f", playing on from {self.played_from}" if self.played_from else ""
        return f"{self.verdict.capitalize()}: {self.in_words}{start}."


def wilson(count: int, of: int) -> tuple[float, float]:
    """The interval for a chance, from a number of games that was fixed beforehand."""
    if not of:
        return 0, 1
    from scipy.stats import binomtest

    low, high = binomtest(count, of).proportion_ci(method="wilson")
    return float(low), float(high)


def tallied(winners: Counter[str | None], interval: Interval = wilson) -> WinRate:
    """From how many games each side won. One that did not finish has no winner."""
    wins, draws = winners[Winner.ATTACKER], winners[Winner.DRAW]
    games = wins + winners[Winner.DEFENDER]
    return WinRate(games, winners.total() - games - draws, wins / (games or 1), *interval(wins, games), draws=draws)


def win_rate(rows: Sequence[Any], interval: Interval = wilson) -> WinRate:
    return tallied(Counter(row.winner if row.status == FINISHED else None for row in rows), interval)


def rate_in(game: Battle, rows: Sequence[Row], interval: Interval = wilson) -> WinRate:
    attacker = "raider" if isinstance(game, Raid) else "attacker"
    return win_rate(rows, interval)._replace(played_from=plays_on_from(game), attacker=attacker)


def fairness(games: "pd.DataFrame") -> WinRate:
    """A verdict on the games that `simulate` played. Fair is an interval within 40% to 60%."""
    if not {"status", "winner"} <= set(getattr(games, "columns", ())):
        raise impossible("Simulation", "Give it the table of games that simulate returns.")
    start = next(iter(games.get("played_from", ())), "")
    attacker = "raider" if "charted" in games else "attacker"
    return win_rate(list(games.itertuples()))._replace(played_from=start, attacker=attacker)


def sized(force: Force, points: int) -> Force:
    """A force cut or grown to a budget, by taking its platoons in order and then going round again."""
    if not any(platoon.points for platoon in force.platoons):
        raise impossible("Simulation", f"{force.name} has no points to vary. Give its platoons their points.")
    kept, purse = list[Platoon](), whole_number(points, "points", 1, 100_000)
    again = [platoon for platoon in force.platoons if platoon.points and not platoon.independent]
    for platoon in chain(force.platoons, again * MOST_PLATOONS):
        if platoon.points <= purse and len(kept) < MOST_PLATOONS:
            taken = names_in([Force("kept", tuple(kept))])
            names = (platoon.name, *(f"{platoon.name[:70]} ({number})" for number in range(2, MOST_PLATOONS + 2)))
            kept.append(replace(platoon, name=next(name for name in names if name not in taken)))
            purse -= platoon.points
    return replace(force, platoons=tuple(kept))


def numbers_in(game: Battle) -> dict[str, float]:
    """Each number that `compare` can vary, by its key."""
    points = {f"{side}.points": game.state.force(side).points for side in Side if not game.mission.points}
    values = (game.mission.values() | points).items()
    return {key: value for key, value in values if isinstance(value, int | float) and not isinstance(value, bool)}


def varied(game: Battle, what: str, values: Iterable[Any], terms: Terms) -> Trials:
    """The game afresh for each value of a side's points, or of anything in its mission."""

    def trial(value: Any) -> Battle:
        for side in (each for each in Side if fold(what) in (f"{each}.points", f"{each} points")):
            force = sized(game.state.force(side), int(value) if str(value).isdecimal() else value)
            return game.afresh(
                forces=tuple(force if n == game.state.player(side) else f for n, f in enumerate(game.state.forces))
            )
        return game.afresh(mission=game.mission.amended({what: value}))

    if isinstance(values, str) or not isinstance(values, Iterable):
        raise impossible("Simulation", f"Give a list of values for {what}, such as [6, 8, 10].")
    values = list(islice(values, MOST_TRIALS + 1))
    whole_number(len(values), "values to compare", 1, MOST_TRIALS)
    return {in_words(value): (trial(value), terms) for value in values}


def compared(trials: Trials, seeds: range, executor: Executor | None) -> "pd.DataFrame":
    import pandas as pd

    played = zip(gathered(list(trials.values()), seeds, executor), trials.values(), strict=True)
    rates = [rate_in(game, rows) for rows, (game, _) in played]
    frame = pd.DataFrame(rates, index=list(trials), columns=list(WinRate._fields)).round(2).drop(columns="attacker")
    frame = frame if frame["played_from"].any() else frame.drop(columns="played_from")
    return frame.assign(verdict=[rate.verdict for rate in rates])


def compare(
    mission: Scenario,
    what: str,
    values: Iterable[Any],
    *,
    games: int = 200,
    seed: int = 1,
    table: Table | None = None,
    forces: tuple[Force, Force] | None = None,
    executor: Executor | None = None,
    **terms: Any,
) -> "pd.DataFrame":
    """The attacker's win rate for each of some values, all on the same seeds.

    `what` is "attacker.points", "defender.points", or any key of the mission's `values`, such as "turn_limit".
    """
    trials = varied(game_of(mission, table, forces), what, values, Terms(**terms))
    return compared(trials, seeds_for(games, seed), executor).rename_axis(what)


def nearest_even(rows: Mapping[str, Sequence[Row]]) -> str:
    """The trial whose attacker won nearest to half, among those whose games could all be played."""
    rates = {name: rate for name, each in rows.items() if (rate := win_rate(each)).games > 4 * rate.unfinished}
    if not rates:
        raise impossible("Simulation", "Too few games finished in any trial. Try `simulate`, and read its status.")
    return min(rates, key=lambda name: abs(rates[name].wins - 0.5))


def wins_chart(rates: Mapping[str, WinRate]) -> Bars:
    return Bars("The attacker wins", tuple(Bar(name, r.wins, "", r.low, r.high) for name, r in rates.items()))


def rates_chart(mission: Mission, rows: Mapping[str, Sequence[Row]]) -> Bars:
    """Win rates side by side or, for one trial, the spread of its counts or its winners; with 95% intervals."""
    if len(rows) > 1:
        return wins_chart({name: win_rate(each) for name, each in rows.items()})
    finished = [row for each in rows.values() for row in each if row.status == FINISHED]
    if mission.hazards and (counts := goals(mission, Side.ATTACKER)):
        title, seen, names = (
            "Hazards brought home",
            [str(row.charted) for row in finished],
            map(str, range(counts[-1] + 1)),
        )
    else:
        title, seen, names = "Who wins", [str(row.winner) for row in finished], map(str, Winner)
    times, games = {name: seen.count(name) for name in names}, len(seen)
    return Bars(title, tuple(Bar(name, n / (games or 1), "", *wilson(n, games)) for name, n in times.items()))


def loss_marks(table: Table, losses: Sequence[Point]) -> list[Mark]:
    """Where attacking teams were destroyed, as shares of the deadliest spot."""
    from scipy.ndimage import gaussian_filter

    if not losses:
        return []
    xs, ys = np.transpose(losses)
    cells = [max(round(48 * side / max(table.width, table.depth)), 1) for side in (table.depth, table.width)]
    counts = gaussian_filter(np.histogram2d(ys, xs, cells, [(0, table.depth), (0, table.width)])[0], 1.5)
    shares, bands = counts / (counts.max() or 1), ("few", "some", "many", "most")
    return heat_marks(shares, table.width, table.depth, "attackers lost:", ink="alert", bands=bands)
