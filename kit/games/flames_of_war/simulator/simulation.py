"""Whole games, played by the automatic players through the real rules, on every core."""

import gc
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import closing, suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, cast

from pydantic import Field

from kit.files.saves import from_bytes, to_bytes
from kit.games.flames_of_war.battle.mission import Stage, TimeOfDay
from kit.games.flames_of_war.battle.troops import Fate
from kit.games.flames_of_war.bots.players import Wits
from kit.games.flames_of_war.bots.tasking import tasking
from kit.games.flames_of_war.games.example_raid import example
from kit.games.flames_of_war.games.raid import Raid
from kit.games.flames_of_war.scenarios.deployment import ChooseEdge
from kit.games.flames_of_war.turn.steps import ChooseTime
from kit.play.checked import Point, checked, instance, whole_number
from kit.play.names import listed
from kit.play.objections import Illegal, impossible
from kit.table.table import Edge, Side

if TYPE_CHECKING:
    import pandas as pd

MOST_GAMES = 1_000_000
BATCH = 4
IN_FLIGHT = 64  # batches handed out at once, which keeps memory flat
FINISHED = "finished"
FEW = 10  # games that aren't worth starting workers for

_one_at_a_time = threading.Lock()  # games share prepared geometry, which two threads must not use at once


@checked
class Terms:
    """How a raid is played out. An edge or a time that isn't given, nor yet chosen, is left to each game's seed."""

    escape_edge: Edge | None = None
    time_of_day: TimeOfDay | None = None
    raider: Wits = Wits.CLEVER
    defender: Wits = Wits.CLEVER
    turn_cap: Annotated[int, Field(ge=1, le=1000)] = 30


class Row(NamedTuple):
    """One game. Only one whose status is "finished" has a count and a result."""

    seed: int
    status: str
    charted: int | None = None
    result: str | None = None
    turns: int | None = None
    escape_edge: str | None = None
    time_of_day: str | None = None
    losses: tuple[Point, ...] = ()  # where raiding teams were destroyed


def or_example(raid: Raid | None) -> Raid:
    """The raid to play out. One that is over has nothing left to play, so it is taken from its set-up."""
    if raid is None:
        return example()
    return as_set_up(raid) if instance(raid, Raid, "the raid").state.over else raid


def as_set_up(raid: Raid) -> Raid:
    """A copy of a raid as its set-up left it, before anything was played."""
    position, state = next(((n, each) for n, each in raid.history().items() if each.turn), (raid.position, raid.state))
    if state.over:
        raise impossible("Simulation", "This raid is over, and its set-up was not kept. Start a new one on its table.")
    record = raid.record()
    return Raid.from_record(replace(record, steps=record.steps[:position], position=position, state=state))


def plays_on_from(raid: Raid) -> str:
    """Where a raid stands, if play has begun; empty if its games would be whole ones."""
    return "" if as_set_up(raid).position == raid.position and raid.state.turn <= 1 else raid.state.moment


def play_out(raid: Raid, seed: int, terms: Terms) -> Raid:
    """A copy of a raid, played on from where it stands with other dice."""
    game = Raid.from_record(replace(raid.record(), seed=whole_number(seed, "the seed")))
    while game.state.turn == 0:
        if game.state.at(Stage.EDGE) and terms.escape_edge:
            game.do(ChooseEdge(terms.escape_edge))
        elif game.state.at(Stage.TIME) and terms.time_of_day:
            game.do(ChooseTime(terms.time_of_day))
        else:
            game.do(game.suggestion())
    for wanted, chosen in ((terms.escape_edge, game.state.escape_edge), (terms.time_of_day, game.state.time_of_day)):
        if wanted not in (None, chosen):
            raise impossible("Simulation", f"This raid has already chosen {chosen}. Undo that to try {wanted}.")
    while not game.state.over and game.state.turn <= terms.turn_cap:
        game.play_turn(terms.raider if game.state.side is Side.ATTACKER else terms.defender)
    return game


def autoplay(seed: int = 1, *, raid: Raid | None = None, **terms: Any) -> Raid:
    """A raid, by default the example, played out by the automatic players. It takes the terms that `simulate` does."""
    return play_out(or_example(raid), seed, Terms(**terms))


def row_of(raid: Raid, seed: int, terms: Terms) -> Row:
    try:
        game = play_out(raid, seed, terms)
    except Illegal as refusal:
        return Row(seed, f"not played: {refusal}")
    state = game.state
    start = next(each for n in range(raid.position, game.position + 1) if (each := game.state_at(n)).turn)
    status = FINISHED if state.over else "turn cap"
    if not start.over and (unreachable := tasking(start).unreachable):
        status = f"can't reach {listed(unreachable)}"
    if not (defenders := state.force(Side.DEFENDER)).platoons:
        status = f"{defenders.name} has no teams"
    losses = tuple(each.at for each in state.stands if each.side is Side.ATTACKER and each.fate is Fate.DESTROYED)
    count, result = (game.charted(), str(game.score().result)) if status == FINISHED else (None, None)
    turns = min(state.turn, terms.turn_cap)
    return Row(seed, status, count, result, turns, str(state.escape_edge), str(state.time_of_day), losses)


@lru_cache(maxsize=16)
def _opened(save: bytes) -> Raid:
    """One object for all of a worker's games, so that they share what is worked out about the table."""
    return cast(Raid, from_bytes(save, "the raid"))


def _batch(save: bytes, seeds: range, terms: Terms) -> list[Row]:
    with _one_at_a_time:
        return [row_of(_opened(save), seed, terms) for seed in seeds]


def seeds_for(games: int, seed: int) -> range:
    """Each game's own seed. Seed 1 plays games 1, 2, 3 and so on, and no two seeds share a game."""
    first = (whole_number(seed, "the seed") - 1) % 2**64 * MOST_GAMES + 1
    return range(first, first + whole_number(games, "games", 1, MOST_GAMES))


def run(trials: Sequence[tuple[Raid, Terms]], seeds: range, executor: Executor | None) -> Generator[tuple[int, Row]]:
    """Play every trial on the same seeds, giving each row with its trial's number as it comes in.

    With no executor given, the very first game is played by the caller, while the workers start.
    """
    saves, own = [to_bytes(raid) for raid, _ in trials], int(executor is None)
    first = ((0, row) for _ in range(own) for row in _batch(saves[0], seeds[:1], trials[0][1]))
    starts = ((n, at) for at in range(0, len(seeds), BATCH) for n in range(len(trials)))
    jobs = ((n, batch) for n, at in starts if (batch := seeds[at + own * (n == at == 0) : at + BATCH]))
    waiting: dict[Future[list[Row]], tuple[int, range]] = {}
    try:
        while True:
            for number, batch in islice(jobs, IN_FLIGHT - len(waiting)):
                waiting[_submit(executor, saves[number], batch, trials[number][1])] = number, batch
            yield from first
            if not waiting:
                return
            for future in wait(waiting, return_when=FIRST_COMPLETED).done:
                number, batch = waiting.pop(future)
                died = isinstance(future.exception(), BrokenExecutor)
                yield from (
                    (number, row) for row in ([Row(s, "worker died") for s in batch] if died else future.result())
                )
    finally:
        for future in waiting:
            future.cancel()


def workers() -> Executor:
    """loky's need no `if __name__` guard, start safely from a notebook, and are replaced if they die."""
    from loky import get_reusable_executor

    # A game leaves few cycles to collect, and every core has a worker already.
    thrift = {"initializer": gc.set_threshold, "initargs": (100_000,), "env": {"OMP_NUM_THREADS": "1"}}
    return cast(Executor, get_reusable_executor(timeout=60, **thrift))


def _submit(executor: Executor | None, *job: Any) -> Future[list[Row]]:
    try:
        return (executor or workers()).submit(_batch, *job)
    except BrokenExecutor as error:
        failed: Future[list[Row]] = Future()
        failed.set_exception(error)
        return failed


def simulate(
    games: int = 1000, seed: int = 1, *, raid: Raid | None = None, executor: Executor | None = None, **terms: Any
) -> "pd.DataFrame":
    """A row for each of many games of a raid, by default the example. Interrupting it gives the rows so far.

    The terms are `escape_edge`, `time_of_day`, `raider` and `defender` ("clever" or "naive"), and `turn_cap`.
    `autoplay` with a row's seed, and the same raid and terms, gives that game. A raid that is under way is played
    on from where it stands, which a column `played_from` names; one that is over is played again from its set-up.
    """
    raid = or_example(raid)
    frame = to_frame(gathered([(raid, Terms(**terms))], seeds_for(games, seed), executor)[0])
    return frame.assign(played_from=moment) if (moment := plays_on_from(raid)) else frame


def gathered(trials: Sequence[tuple[Raid, Terms]], seeds: range, executor: Executor | None) -> list[list[Row]]:
    """Each trial's rows, with a progress bar if a terminal is watching."""
    from tqdm import tqdm

    rows: list[list[Row]] = [[] for _ in trials]
    coming = run(trials, seeds, executor)
    if executor is None and len(seeds) * len(trials) <= FEW:
        coming = ((n, row_of(raid, seed, terms)) for seed in seeds for n, (raid, terms) in enumerate(trials))
    with suppress(KeyboardInterrupt), closing(coming):
        for number, row in tqdm(coming, total=len(seeds) * len(trials), unit="game", leave=False, disable=None):
            rows[number].append(row)
    return rows


def to_frame(rows: Sequence[Row]) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(sorted(rows), columns=list(Row._fields)).rename_axis("game")
    return frame.astype({name: "Int64" for name in ("charted", "turns") if frame[name].isna().any()})
