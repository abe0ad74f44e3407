"""Sight on an Overlord board, and the forecast."""

from kit.games import memoir
from kit.table.geometry import hexes
from tests.benchmarks import Row, typical
from tests.games.memoir.boards import seeded_board
from tests.games.memoir.test_memoir_sight import brute_force


def sight_from(count):
    """On a new board, and with no line remembered from before."""

    def look(board):
        hexes._from_the_origin.cache_clear()
        return [board.sees(at, other) for at in list(board.grid.hexes)[:count] for other in board.grid.hexes]

    return typical(look, [seeded_board(1, "overlord") for _ in range(9)])


def dice_for(turns):
    for seed in range(1000):
        battle = memoir.Battle(cycle="random", seed=seed)
        for _ in range(turns):
            battle.do(memoir.EndTurn())


def figures():
    polygons = f"the whole board by polygons: {typical(brute_force, [seeded_board(1, 'overlord')])}"
    yield Row("All 230 sight lines from one hex", sight_from(1), sight_from(10), polygons, "under 20 ms")
    battle = memoir.Battle(cycle="random")
    usual, long = (typical(lambda turns: battle.forecast(turns).visibility, [turns] * 5) for turns in (6, 60))
    yield Row("Forecast 6 turns of the Random Cycle", usual, long, f"playing 1,000 games: {typical(dice_for, [12])}")
