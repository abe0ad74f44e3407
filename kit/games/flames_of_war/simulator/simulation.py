"""Whole games, played by the automatic players through the real rules, on every core."""

import gc
import threading
import zlib
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import closing, suppress
from dataclasses import replace
from functools import lru_cache
from itertools import cycle, islice, starmap
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypeVar, cast

from pydantic import Field

from kit.files.disk import FilePath
from kit.files.saves import from_text, to_bytes
from kit.games.flames_of_war.battle.mission import Mission, Stage, TimeOfDay
from kit.games.flames_of_war.battle.troops import Fate
from kit.games.flames_of_war.bots.deploying import arrangements
from kit.games.flames_of_war.bots.levels import Wits
from kit.games.flames_of_war.bots.tasking import can_be_planned, out_of_reach
from kit.games.flames_of_war.forces.teams import Force
from kit.games.flames_of_war.games.battle import Battle
from kit.games.flames_of_war.games.examples import example
from kit.games.flames_of_war.scenarios.deployment import RandomDeployment
from kit.games.flames_of_war.scenarios.scoring import charted
from kit.games.flames_of_war.scenarios.vocabulary import Count, Effect, Part, Task
from kit.games.flames_of_war.simulator.deciders import Fact, facts_of
from kit.games.flames_of_war.turn.set_up import ChooseEdge, ChooseTime
from kit.play.checked import Point, checked, whole_number
from kit.play.names import fold, listed
from kit.play.objections import Illegal, impossible
from kit.table.table import Edge, Side, Table

if TYPE_CHECKING:
    import pandas as pd

B = TypeVar("B", bound=Battle)
MOST_GAMES = 1_000_000
IN_FLIGHT = 256  # games handed out at once, which keeps memory flat
RESTARTS = 3  # times running that games are handed out again when a worker dies
FINISHED = "finished"
FEW = 10  # games that aren't worth starting workers for

_one_at_a_time = threading.Lock()  # games share prepared geometry, which two threads must not use at once


@checked
class Terms:
    """How a game is played out. An edge or a time that isn't given, nor yet chosen, is left to each game's seed."""

    escape_edge: Edge | None = None
    time_of_day: TimeOfDay | None = None
    attacker: Wits = Wits.CLEVER
    defender: Wits = Wits.CLEVER
    turn_cap: Annotated[int, Field(ge=1, le=1000)] = 30

    def wits(self, side: Side) -> Wits:
        return self.attacker if side is Side.ATTACKER else self.defender


class Row(NamedTuple):
    """One game. Only one whose status is "finished" has a count, a result and a winner."""

    seed: int
    status: str
    charted: int | None = None
    result: str | None = None
    turns: int | None = None
    escape_edge: str | None = None
    time_of_day: str | None = None
    losses: tuple[Point, ...] = ()  # where attacking teams were destroyed
    winner: str | None = None
    facts: tuple[Fact, ...] = ()


class Packed(NamedTuple):
    """A game for a worker, with its mission's parts, since one that was written in a notebook is not known there."""

    save: bytes  # compressed, as it is sent with every job
    parts: tuple[Part, ...]

    @classmethod
    def of(cls, game: Battle) -> "Packed":
        mission = game.mission
        tasks = (Task.named(each.action) for each in mission.markers)
        counts = (Count.named(each.count) for each in mission.results)
        effects = (Effect.named(each.effect) for each in mission.events if each.effect)
        return cls(zlib.compress(to_bytes(game)), (*tasks, *counts, *effects))


Job = tuple[Packed, int, Terms]  # a game, and the seed and terms to play it out by
Coming = Generator[tuple[int, Row]]  # rows as they are played, each with its trial's number


def playable(game: B) -> B:
    """A game that is over has nothing left to play, so it is taken from its set-up."""
    return as_set_up(game) if game.over else game


def as_set_up(game: B) -> B:
    """A copy of a game as its set-up left it, before anything was played."""
    position, state = next(((n, each) for n, each in game.history().items() if each.turn), (game.position, game.state))
    if state.over:
        raise impossible("Simulation", "This game is over, and its set-up was not kept. Start a new one on its table.")
    record = game.record()
    return game.from_record(replace(record, steps=record.steps[:position], position=position, state=state))


def plays_on_from(start: Battle) -> str:
    """Where a game stands, if play has begun; empty if its games would be whole ones."""
    return "" if as_set_up(start).position == start.position and start.state.turn <= 1 else start.state.moment


def play_out(start: B, seed: int, terms: Terms) -> B:
    """A copy of a game, played on from where it stands with other dice."""
    game = start.from_record(replace(start.record(), seed=whole_number(seed, "the seed")))
    while game.state.turn == 0:
        if game.state.at(Stage.EDGE) and terms.escape_edge:
            game.do(ChooseEdge(terms.escape_edge))
        elif game.state.at(Stage.TIME) and terms.time_of_day:
            game.do(ChooseTime(terms.time_of_day))
        elif isinstance(game.do(game.suggestion()).action, RandomDeployment):
            _arrange(game, terms)
    for wanted, chosen in ((terms.escape_edge, game.state.escape_edge), (terms.time_of_day, game.state.time_of_day)):
        if wanted not in (None, chosen):
            raise impossible("Simulation", f"This game has already chosen {chosen}. Undo that to try {wanted}.")
    while not game.state.over and game.state.turn <= (game.mission.turn_limit or terms.turn_cap):
        game.play_turn(terms.wits(game.state.side))
    return game


def _arrange(game: Battle, terms: Terms) -> None:
    """A naive player leaves its platoons as they were drawn up."""
    for side in (each for each in Side if terms.wits(each) is not Wits.NAIVE):
        for order in arrangements(lambda: game.state, side):
            with suppress(Illegal):
                game.do(order)


def row_of(start: Battle, seed: int, terms: Terms) -> Row:
    try:
        game = play_out(start, seed, terms)
    except Illegal as refusal:
        return Row(seed, f"not played: {refusal}")
    state = game.state
    first = next(each for n in range(start.position, game.position + 1) if (each := game.state_at(n)).turn)
    status = FINISHED if state.over else "turn cap"
    if not first.over and can_be_planned(first) and (unreachable := out_of_reach(first)):
        status = f"can't reach {listed(unreachable)}"
    if not (defenders := state.force(Side.DEFENDER)).platoons:
        status = f"{defenders.name} has no teams"
    losses = tuple(each.at for each in state.stands if each.side is Side.ATTACKER and each.fate is Fate.DESTROYED)
    turns, edge = min(state.turn, game.mission.turn_limit or terms.turn_cap), state.way_out(Side.ATTACKER)
    row = Row(seed, status, None, None, turns, edge and str(edge), str(first.time_of_day), losses)
    if status != FINISHED:
        return row
    facts = tuple(facts_of(first, state))
    return row._replace(charted=charted(state), result=game.score().result, winner=str(game.winner), facts=facts)


@lru_cache(maxsize=16)
def _opened(save: bytes) -> Battle:
    """One object for all of a worker's games, so that they share what is worked out about the table."""
    return cast(Battle, from_text(zlib.decompress(save).decode(), "the game"))


def _play(game: Packed, seed: int, terms: Terms) -> Row:
    with _one_at_a_time:
        for part in game.parts:
            part.known[fold(part.word)] = part
        return row_of(_opened(game.save), seed, terms)


def seeds_for(games: int, seed: int) -> range:
    """Each game's own seed. Seed 1 plays games 1, 2, 3 and so on, and no two seeds share a game."""
    first = (whole_number(seed, "the seed") - 1) % 2**64 * MOST_GAMES + 1
    return range(first, first + whole_number(games, "games", 1, MOST_GAMES))


def run(
    trials: Sequence[tuple[Battle, Terms]], seeds: range, executor: Executor | None, watched: bool = True
) -> Coming:
    """Play every trial on the same seeds, giving each row with its trial's number; if `watched`, the first at once."""
    saved = [(Packed.of(start), terms) for start, terms in trials]
    jobs = ((save, seed, terms) for seed in seeds for save, terms in saved)
    with closing(in_order(jobs, executor, first_here=watched and executor is None)) as rows:
        yield from zip(cycle(range(len(trials))), rows)


def in_order(jobs: Iterator[Job], executor: Executor | None, *, first_here: bool) -> Generator[Row]:
    """Each job's row, in the jobs' order however many workers there are, and though one of them dies.

    With `first_here`, the caller plays the first game while the workers start.
    """
    own = starmap(_play, list(islice(jobs, int(first_here))))
    pool, waiting, deaths = executor or workers(), deque[tuple[Job, Future[Row]]](), 0
    try:
        while True:
            waiting.extend((job, _submit(pool, job)) for job in islice(jobs, IN_FLIGHT - len(waiting)))
            yield from own
            if not waiting:
                return
            (_, seed, _), future = waiting[0]
            deaths = deaths + 1 if isinstance(future.exception(), BrokenExecutor) else 0
            pool = (executor or workers()) if deaths else pool
            if 0 < deaths <= RESTARTS:
                waiting = deque((job, _submit(pool, job)) for job, _ in waiting)
            else:
                waiting.popleft()
                yield Row(seed, "worker died") if deaths else future.result()
    finally:
        for _, future in waiting:
            future.cancel()


def workers() -> Executor:
    """loky's need no `if __name__` guard, start safely from a notebook, and are replaced if they die."""
    from loky import get_reusable_executor

    # A game leaves few cycles to collect, and every core has a worker already.
    thrift = {"initializer": gc.set_threshold, "initargs": (1_000_000,), "env": {"OMP_NUM_THREADS": "1"}}
    return cast(Executor, get_reusable_executor(timeout=60, **thrift))


def _submit(executor: Executor, job: Job) -> Future[Row]:
    try:
        return executor.submit(_play, *job)
    except BrokenExecutor as error:
        failed: Future[Row] = Future()
        failed.set_exception(error)
        return failed


def played(start: Battle, terms: Terms, seeds: range, executor: Executor | None) -> "pd.DataFrame":
    frame = to_frame(gathered([(start, terms)], seeds, executor)[0])
    return frame.assign(played_from=moment) if (moment := plays_on_from(start)) else frame


Scenario = Battle | Mission | FilePath
"""A game, or else a mission, the name of one of the kit's own, or a mission's file."""


def game_of(scenario: Scenario, table: Table | None, forces: tuple[Force, Force] | None) -> Battle:
    if not isinstance(scenario, Battle):
        return example(scenario, table=table, forces=forces)
    changes: dict[str, Any] = {
        name: value for name, value in (("table", table), ("forces", forces)) if value is not None
    }
    return scenario.afresh(**changes) if changes else playable(scenario)


def autoplay(
    mission: Scenario,
    seed: int = 1,
    *,
    table: Table | None = None,
    forces: tuple[Force, Force] | None = None,
    **terms: Any,
) -> Battle:
    """A mission or a game, played out by the automatic players. It takes what `simulate` does."""
    return play_out(game_of(mission, table, forces), seed, Terms(**terms))


def simulate(
    mission: Scenario,
    games: int = 1000,
    seed: int = 1,
    *,
    table: Table | None = None,
    forces: tuple[Force, Force] | None = None,
    executor: Executor | None = None,
    **terms: Any,
) -> "pd.DataFrame":
    """A row for each of many games of a mission, on an example table and with example forces unless you give yours.

    Its `winner` is "attacker", "defender" or "draw". The terms are `attacker` and `defender`, each a level of play,
    and `escape_edge`, `time_of_day` and `turn_cap`. Given a game instead, it plays on from where that stands.
    """
    frame = played(game_of(mission, table, forces), Terms(**terms), seeds_for(games, seed), executor)
    frame = frame.rename(columns={"charted": "markers"})
    return frame[["seed", "status", "winner", *frame.columns.drop(["seed", "status", "winner"])]]


def gathered(trials: Sequence[tuple[Battle, Terms]], seeds: range, executor: Executor | None) -> list[list[Row]]:
    """Each trial's rows."""
    coming, total = run(trials, seeds, executor, watched=False), len(seeds) * len(trials)
    if executor is None and total <= FEW:
        coming = ((n, row_of(start, seed, terms)) for seed in seeds for n, (start, terms) in enumerate(trials))
    return by_trial(coming, len(trials), total)


def by_trial(coming: Coming, trials: int, total: int | None = None) -> list[list[Row]]:
    """The rows that come before any interruption, with a progress bar if a terminal is watching."""
    from tqdm import tqdm

    rows: list[list[Row]] = [[] for _ in range(trials)]
    with suppress(KeyboardInterrupt), closing(coming):
        for number, row in tqdm(coming, total=total, unit="game", leave=False, disable=None):
            rows[number].append(row)
    return rows


def to_frame(rows: Sequence[Row]) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(rows, columns=list(Row._fields)).drop(columns="facts").rename_axis("game")
    return frame.astype({name: "Int64" for name in ("charted", "turns") if frame[name].isna().any()})
