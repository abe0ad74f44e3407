"""How long Mortem et Gloriam takes to generate a table and to size an outline."""

import numpy as np
import shapely

from kit.games import mortem
from kit.games.mortem.terrain import Territory
from kit.table.geometry.shapes import moved
from tests.benchmarks import Row, typical, typical_and_worst


def ragged(seed, corners=50):
    """A concave outline with a square hole."""
    angles = np.linspace(0, 2 * np.pi, corners - 4, endpoint=False)
    radii = np.random.default_rng(seed).uniform(12, 18, corners - 4)
    return shapely.Polygon(np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])) - shapely.box(5, 5, 7, 7)


def grid_search(outline):
    """The largest square within, by halving its side at every 5 degrees and every 5 mm."""
    x, y = np.reshape(np.meshgrid(*[np.arange(-10, 10, 0.5)] * 2), (2, -1))
    turns, fits, fails = [moved(outline, turn=angle) for angle in range(0, 90, 5)], 0, 36
    shapely.prepare(turns)
    while fails - fits > 0.01:
        half = (fits + fails) / 4
        squares = shapely.box(x - half, y - half, x + half, y + half)
        fits, fails = (2 * half, fails) if any(each.covers(squares).any() for each in turns) else (fits, 2 * half)
    return fits


def generate(cases):
    return [mortem.generate(land, "very dense", seed=seed) for seed, land in cases]


def replay(layout):
    again = type(layout).from_record(layout.record())
    again.state_at(again.position - 1)


def figures():
    cases = list(enumerate(list(Territory) * 20))
    usual = typical_and_worst(generate, [[each] for each in cases[:60]])
    layouts = [mortem.Layout(land, "very dense", seed=seed) for seed, land in cases[:9]]
    for layout in layouts:
        layout.finish()
    baseline = f"replaying its actions: {typical(replay, layouts)}"
    yield Row(
        "Generate a very dense table",
        usual,
        f"ten tables: {typical(generate, [cases[-10:]])}",
        baseline,
        "under 200 ms",
    )
    usual, large = (
        typical_and_worst(lambda outline: repr(mortem.size_up(outline)), [ragged(seed, corners) for seed in range(20)])
        for corners in (50, 500)
    )
    baseline = f"a search by 5° and 5 mm: {typical(grid_search, map(ragged, range(3)))}"
    yield Row("Size a 50-corner outline", usual, large, baseline, "under 200 ms")
