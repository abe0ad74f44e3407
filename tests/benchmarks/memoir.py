"""How quickly the Day Cycle answers, in CPU time."""

import statistics
import time

from kit.games import memoir
from kit.table import hexes
from tests.games.memoir.boards import seeded_board


def _took(deed):
    start = time.process_time()
    deed()
    return 1000 * (time.process_time() - start)


def _sight_from(at):
    """On a new board, and with no line remembered from before."""
    board = seeded_board(1, "overlord")
    hexes._from_the_origin.cache_clear()
    return _took(lambda: [board.sees(at, other) for other in board.grid.hexes])


def figures():
    corner = statistics.median(_sight_from((0, 0)) for _ in range(9))
    yield "All 230 sight lines from a corner of an Overlord board, nothing cached", f"{corner:.1f} ms", "under 20 ms"
    battle = memoir.Battle(seeded_board(1, "overlord"), cycle="random")
    yield "Firepower by starting time on that board", f"{_took(lambda: battle.firepower().openings()):.0f} ms", "none"
    yield "Forecast 60 turns of the Random Cycle", f"{_took(lambda: battle.forecast(60).visibility):.0f} ms", "none"
