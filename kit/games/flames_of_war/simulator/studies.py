"""Questions put to the simulator: which choice is best, is this table fair, and what layout would be."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from kit.draw.charts import Bar, Bars
from kit.draw.marks import Mark
from kit.draw.scene import Scene
from kit.draw.textures import heat_marks
from kit.games.flames_of_war.battle.mission import Stage, TimeOfDay
from kit.games.flames_of_war.forces.teams import ForceType
from kit.games.flames_of_war.games.raid import Raid
from kit.games.flames_of_war.rules.hazards import Hazard, findings_of
from kit.games.flames_of_war.rules.house_rules import key_for
from kit.games.flames_of_war.scenarios.forces import DeclarePoints
from kit.games.flames_of_war.scenarios.scoring import TO_WIN
from kit.games.flames_of_war.simulator.simulation import (
    FINISHED,
    Row,
    Terms,
    gathered,
    or_example,
    plays_on_from,
    seeds_for,
)
from kit.play.checked import Point, whole_number
from kit.play.names import choose
from kit.play.objections import impossible
from kit.table.table import Side, Table

if TYPE_CHECKING:
    import pandas as pd

Trials = dict[str, tuple[Raid, Terms]]

FAIR = (0.4, 0.6)
CAVEAT = "This is how the automatic players fare under the assumed rules; people will differ."


class WinRate(NamedTuple):
    """The raider's share of the finished games, with its 95% Wilson interval."""

    games: int
    unfinished: int
    wins: float
    low: float
    high: float
    played_from: str = ""  # where the games began, if not at the set-up

    @property
    def verdict(self) -> str:
        if self.low > FAIR[1] or self.high < FAIR[0]:
            return f"favours the {'raider' if self.low > FAIR[1] else 'defender'}"
        if FAIR[0] <= self.low and self.high <= FAIR[1]:
            return "fair"
        if self.low > 0.5 or self.high < 0.5:
            return f"leans to the {'raider' if self.low > 0.5 else 'defender'}"
        return "too close to call"

    def __repr__(self) -> str:
        unfinished = f" ({self.unfinished} more did not finish)" if self.unfinished else ""
        if not self.games:
            return f"No game has finished{unfinished}."
        wins = f"the raider wins {self.wins:.0%} ({self.low:.0%} to {self.high:.0%}) of {self.games} games"
        start = f", playing on from {self.played_from}" if self.played_from else ""
        return f"{self.verdict.capitalize()}: {wins}{unfinished}{start}."


def share(count: int, of: int) -> tuple[float, float, float]:
    """A proportion and its interval."""
    if not of:
        return 0, 0, 1
    from scipy.stats import binomtest

    low, high = binomtest(count, of).proportion_ci(method="wilson")
    return count / of, float(low), float(high)


def win_rate(rows: Sequence[Any], played_from: str = "") -> WinRate:
    counts = [row.charted for row in rows if row.status == FINISHED]
    wins = share(sum(count >= TO_WIN for count in counts), len(counts))
    return WinRate(len(counts), len(rows) - len(counts), *wins, played_from)


def fairness(games: "pd.DataFrame") -> WinRate:
    """A verdict on the games that `simulate` played. Fair is an interval within 40% to 60%."""
    return win_rate(list(games.itertuples()), next(iter(games.get("played_from", ())), ""))


def afresh(raid: Raid, seed: int = 1, **changes: Any) -> Raid:
    """The same table, forces and rules before the set-up, but for some changes."""
    state = raid.state
    facts: dict[str, Any] = {
        "table": state.table,
        "forces": state.forces,
        "rules": state.rules,
        "hazards": state.hazards,
    } | changes
    return Raid(**facts, seed=seed)


def _until(raid: Raid, stage: Stage) -> Raid:
    while not raid.state.at(stage):
        raid.do(raid.suggestion())
    return raid


def _points(raid: Raid, terms: Terms) -> Trials:
    """The raiders with their first platoon, their first two and so on, and the defenders cut to match."""
    state = raid.state if raid.state.points else _until(afresh(raid), Stage.POINTS).state
    (raiders, defenders), trials = (state.forces[state.player(side)] for side in Side), {}
    for count in range(1, len(raiders.platoons) + 1):
        force = replace(raiders, platoons=raiders.platoons[:count], type=ForceType.RAIDING)
        trial = _until(afresh(raid, forces=(force, replace(defenders, type=ForceType.GARRISON))), Stage.POINTS)
        trial.do(DeclarePoints(max(force.points, 1)), override=True)
        trials[f"{force.points} points"] = (trial, terms)
    return trials


def laid_out(raid: Raid, number: int) -> Raid:
    """The raid with its hazards placed anew at random, the same for the same number."""
    table = raid.state.table
    bare = replace(table, pieces=tuple(piece for piece in table if piece.name not in raid.state.hazards))
    return afresh(_until(afresh(raid, number, table=bare, hazards=()), Stage.EDGE))


def _layouts(raid: Raid, terms: Terms, count: int = 5) -> Trials:
    return {"as it is": (afresh(raid), terms)} | {
        f"layout {n}": (laid_out(raid, n), terms) for n in range(1, count + 1)
    }


def _faces(raid: Raid, terms: Terms) -> Trials:
    """The faces of the hazard tables are lost, so give each table's spare faces to its first row, or its last."""
    rules, trials = raid.state.rules, {"as they are": (afresh(raid), terms)}
    for name, row in (("harsher", 0), ("kinder", -1)):
        tables = {key_for("faces", kind): findings_of(kind) for kind in Hazard}
        loaded = {key: rows + [rows[row]] * (6 - len(rows)) for key, rows in tables.items()}
        trials[name] = (afresh(raid, rules=rules.amended(loaded)), terms)
    return trials


QUESTIONS: dict[str, Callable[[Raid, Terms], Trials]] = {
    "time of day": lambda raid, terms: {str(t): (afresh(raid), replace(terms, time_of_day=t)) for t in TimeOfDay},
    "escape edge": lambda raid, terms: {
        str(edge): (afresh(raid), replace(terms, escape_edge=edge)) for edge in raid.state.table.short_edges
    },
    "points": _points,
    "hazard layout": _layouts,
    "hazard faces": _faces,
}


def compare(
    what: str | Mapping[str, Raid],
    *,
    raid: Raid | None = None,
    games: int = 200,
    seed: int = 1,
    executor: Executor | None = None,
    **terms: Any,
) -> "pd.DataFrame":
    """The raider's win rate for each choice, all on the same seeds.

    `what` is "time of day", "escape edge", "points", "hazard layout" or "hazard faces"; or raids of your own, by name.
    """
    import pandas as pd

    if isinstance(what, str):
        trials = QUESTIONS[choose(what, QUESTIONS, "thing to compare")](or_example(raid), Terms(**terms))
    else:
        trials = {name: (or_example(each), Terms(**terms)) for name, each in what.items()}
    played = zip(gathered(list(trials.values()), seeds_for(games, seed), executor), trials.values(), strict=True)
    rates = [win_rate(rows, plays_on_from(each)) for rows, (each, _) in played]
    frame = pd.DataFrame(rates, index=list(trials), columns=list(WinRate._fields)).round(2)
    frame = frame if frame["played_from"].any() else frame.drop(columns="played_from")
    return frame.assign(verdict=[rate.verdict for rate in rates])


def search_trials(raid: Raid, terms: Terms, layouts: int = 12) -> Trials:
    return _layouts(raid, terms, whole_number(layouts, "layouts", 1, 200))


def nearest_even(rows: Mapping[str, Sequence[Row]]) -> str:
    """The trial whose raider won nearest to half, among those whose games could all be played."""
    rates = {name: rate for name, each in rows.items() if (rate := win_rate(each)).games > 4 * rate.unfinished}
    if not rates:
        raise impossible("Simulation", "Too few games finished on any layout. Try `simulate`, and read its status.")
    return min(rates, key=lambda name: abs(rates[name].wins - 0.5))


def fair_layout(
    raid: Raid | None = None,
    *,
    layouts: int = 12,
    games: int = 100,
    seed: int = 1,
    executor: Executor | None = None,
    **terms: Any,
) -> Raid:
    """The raid with whichever came nearest 50:50 of its own and some random hazard layouts.

    Picking the best flatters it, so judge it by `simulate` with another seed.
    """
    trials = search_trials(or_example(raid), Terms(**terms), layouts)
    rows = gathered(list(trials.values()), seeds_for(games, seed), executor)
    return trials[nearest_even(dict(zip(trials, rows, strict=True)))][0]


def rates_chart(rows: Mapping[str, Sequence[Row]]) -> Bars:
    """Win rates side by side or, for one trial, the spread of its counts; with 95% intervals."""
    if len(rows) > 1:
        rates = {name: win_rate(each) for name, each in rows.items()}
        return Bars("The raider wins", tuple(Bar(name, r.wins, "", r.low, r.high) for name, r in rates.items()))
    counts = [row.charted for each in rows.values() for row in each if row.status == FINISHED]
    shares = {str(count): share(counts.count(count), len(counts)) for count in range(7)}
    return Bars("Hazards brought home", tuple(Bar(name, p, "", low, high) for name, (p, low, high) in shares.items()))


def loss_marks(table: Table, losses: Sequence[Point]) -> list[Mark]:
    """Where raiders were destroyed, as shares of the deadliest spot."""
    from scipy.ndimage import gaussian_filter

    if not losses:
        return []
    xs, ys = np.transpose(losses)
    cells = [max(round(48 * side / max(table.width, table.depth)), 1) for side in (table.depth, table.width)]
    counts = gaussian_filter(np.histogram2d(ys, xs, cells, [(0, table.depth), (0, table.width)])[0], 1.5)
    shares, bands = counts / (counts.max() or 1), ("few", "some", "many", "most")
    return heat_marks(shares, table.width, table.depth, "raiders lost:", ink="alert", bands=bands)


def loss_map(games: "pd.DataFrame", *, raid: Raid | None = None) -> Scene:
    """A picture of where raiders died in the games that `simulate` played of a raid."""
    raid = or_example(raid)
    return raid.scene().plus(loss_marks(raid.state.table, [spot for losses in games["losses"] for spot in losses]))
