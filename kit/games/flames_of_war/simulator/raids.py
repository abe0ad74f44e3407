"""The simulator as Chart the Unknown uses it, with the questions that only a raid raises."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from kit.draw.scene import Scene
from kit.games.flames_of_war.battle.mission import Stage, TimeOfDay
from kit.games.flames_of_war.forces.teams import ForceType
from kit.games.flames_of_war.games.example_raid import example
from kit.games.flames_of_war.games.raid import Raid
from kit.games.flames_of_war.rules.hazards import Hazard, findings_of
from kit.games.flames_of_war.rules.house_rules import key_for
from kit.games.flames_of_war.scenarios.forces import DeclarePoints
from kit.games.flames_of_war.simulator import verdicts
from kit.games.flames_of_war.simulator.simulation import Terms, gathered, play_out, playable, played, seeds_for
from kit.games.flames_of_war.simulator.studies import Trials, compared, loss_marks, nearest_even
from kit.play.checked import instance, whole_number
from kit.play.names import choose
from kit.table.table import Side

if TYPE_CHECKING:
    import pandas as pd


def _renamed(terms: dict[str, Any]) -> dict[str, Any]:
    return {"attacker" if name == "raider" else name: value for name, value in terms.items()}


def _terms(given: dict[str, Any]) -> Terms:
    return Terms(**_renamed(given))


def _raid(raid: Raid | None) -> Raid:
    return example() if raid is None else playable(instance(raid, Raid, "the raid"))


def autoplay(seed: int = 1, *, raid: Raid | None = None, **terms: Any) -> Raid:
    """A raid, by default the example, played out by the automatic players. It takes the terms that `simulate` does."""
    return play_out(_raid(raid), seed, _terms(terms))


def simulate(
    games: int = 1000, seed: int = 1, *, raid: Raid | None = None, executor: Executor | None = None, **terms: Any
) -> "pd.DataFrame":
    """A row for each of many games of a raid, by default the example. Interrupting it gives the rows so far.

    The terms are `escape_edge`, `time_of_day`, `raider` and `defender` ("clever" or "naive"), and `turn_cap`.
    `autoplay` with a row's seed, and the same raid and terms, gives that game. A raid that is under way is played
    on from where it stands, which a column `played_from` names; one that is over is played again from its set-up.
    """
    return played(_raid(raid), _terms(terms), seeds_for(games, seed), executor)


def verdict(
    raid: Raid | None = None,
    *,
    games: int = 1000,
    seed: int = 1,
    levels: Sequence[str] = verdicts.LEVELS,
    executor: Executor | None = None,
    **terms: Any,
) -> verdicts.Verdict:
    """Whether a raid, by default the example, is fair. It is `flames_of_war.verdict`, for a raid."""
    return verdicts.verdict(_raid(raid), games=games, seed=seed, levels=levels, executor=executor, **_renamed(terms))


def _afresh(raid: Raid, **changes: Any) -> Raid:
    return raid.afresh(hazards=raid.state.hazards, **changes)


def _until(raid: Raid, stage: Stage) -> Raid:
    while not raid.state.at(stage):
        raid.do(raid.suggestion())
    return raid


def _points(raid: Raid, terms: Terms) -> Trials:
    """The raiders with their first platoon, their first two and so on, and the defenders cut to match."""
    state = raid.state if raid.state.points else _until(_afresh(raid), Stage.POINTS).state
    (raiders, defenders), trials = (state.forces[state.player(side)] for side in Side), {}
    for count in range(1, len(raiders.platoons) + 1):
        force = replace(raiders, platoons=raiders.platoons[:count], type=ForceType.RAIDING)
        trial = _until(_afresh(raid, forces=(force, replace(defenders, type=ForceType.GARRISON))), Stage.POINTS)
        trial.do(DeclarePoints(max(force.points, 1)), override=True)
        trials[f"{force.points} points"] = (trial, terms)
    return trials


def laid_out(raid: Raid, number: int) -> Raid:
    """The raid with its hazards placed anew at random, the same for the same number."""
    table = raid.state.table
    bare = replace(table, pieces=tuple(piece for piece in table if piece.name not in raid.state.hazards))
    return _afresh(_until(raid.afresh(number, table=bare, hazards=()), Stage.EDGE))


def _layouts(raid: Raid, terms: Terms, count: int = 5) -> Trials:
    return {"as it is": (_afresh(raid), terms)} | {
        f"layout {n}": (laid_out(raid, n), terms) for n in range(1, count + 1)
    }


def _faces(raid: Raid, terms: Terms) -> Trials:
    """The faces of the hazard tables are lost, so give each table's spare faces to its first row, or its last."""
    rules, trials = raid.state.rules, {"as they are": (_afresh(raid), terms)}
    for name, row in (("harsher", 0), ("kinder", -1)):
        tables = {key_for("faces", kind): findings_of(kind) for kind in Hazard}
        loaded = {key: rows + [rows[row]] * (6 - len(rows)) for key, rows in tables.items()}
        trials[name] = (_afresh(raid, rules=rules.amended(loaded)), terms)
    return trials


QUESTIONS: dict[str, Callable[[Raid, Terms], Trials]] = {
    "time of day": lambda raid, terms: {str(t): (_afresh(raid), replace(terms, time_of_day=t)) for t in TimeOfDay},
    "escape edge": lambda raid, terms: {
        str(edge): (_afresh(raid), replace(terms, escape_edge=edge)) for edge in raid.state.table.short_edges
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
    if isinstance(what, str):
        trials = QUESTIONS[choose(what, QUESTIONS, "thing to compare")](_raid(raid), _terms(terms))
    else:
        trials = {name: (_raid(each), _terms(terms)) for name, each in what.items()}
    return compared(trials, seeds_for(games, seed), executor).drop(columns="draws")


def search_trials(raid: Raid, terms: Terms, layouts: int = 12) -> Trials:
    return _layouts(raid, terms, whole_number(layouts, "layouts", 1, 200))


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
    trials = search_trials(_raid(raid), _terms(terms), layouts)
    rows = gathered(list(trials.values()), seeds_for(games, seed), executor)
    return cast(Raid, trials[nearest_even(dict(zip(trials, rows, strict=True)))][0])


def loss_map(games: "pd.DataFrame", *, raid: Raid | None = None) -> Scene:
    """A picture of where raiders died in the games that `simulate` played of a raid."""
    raid = _raid(raid)
    return raid.scene().plus(loss_marks(raid.state.table, [spot for losses in games["losses"] for spot in losses]))
