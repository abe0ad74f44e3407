"""Sight and reach on a crowded table, from 40 points that they haven't been asked about."""

import random
from functools import partial
from itertools import product
from math import dist

from kit.games import flames_of_war
from kit.games.flames_of_war import chart
from tests.benchmarks import Row, crowded, typical, typical_and_worst
from tests.games.flames_of_war.raids import JEEP, raid_with

GRID = list(product(range(1, 72), range(1, 48)))


def case(count):
    table, luck = crowded(count), random.Random(1)
    return table, [(luck.uniform(5, table.width - 5), luck.uniform(5, table.depth - 5)) for _ in range(41)]


def lines_to_a_grid(table, point):
    return [flames_of_war.sight_line(table, point, spot) for spot in GRID]


def moves_to_a_grid(table, point):
    raid = raid_with({"A": (JEEP, point)}, *table)
    return [raid.objections(chart.Move("A", spot)) for spot in GRID if dist(point, spot) <= 16]


def figures():
    cases = case(60), case(600)
    table, points = cases[0]
    questions = {
        "Sight": (flames_of_war.sight, lines_to_a_grid, "a line"),
        "A jeep's reach": (lambda *where: flames_of_war.reach(*where, "jeep"), moves_to_a_grid, "a move"),
    }
    for name, (ask, plainly, how) in questions.items():
        usual, large = (typical_and_worst(partial(ask, table), points) for table, points in cases)
        baseline = f'{how} to each point of a 1" grid: {typical(partial(plainly, table), points[:3])}'
        yield Row(f"{name}, 60 pieces", usual, large, baseline, "under 50 ms")
