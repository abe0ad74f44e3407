"""How long Mortem et Gloriam takes to generate a table and to size an outline."""

import time
from statistics import median

import numpy as np
import shapely

from kit.games import mortem
from kit.games.mortem.terrain import Territory


def _timed(jobs):
    """CPU times, after a first job that pays for the imports."""
    times = []
    for job in jobs:
        start = time.process_time()
        job()
        times.append(1000 * (time.process_time() - start))
    return f"median {median(times[1:]):.0f} ms, worst {max(times[1:]):.0f} ms"


def _ragged(seed):
    """A concave outline of 50 corners, with a hole."""
    angles, radii = np.linspace(0, 2 * np.pi, 46, endpoint=False), np.random.default_rng(seed).uniform(12, 18, 46)
    rim = shapely.Polygon(np.column_stack([radii * np.cos(angles), radii * np.sin(angles)]))
    return rim - shapely.box(5, 5, 7, 7)


def figures():
    lands = enumerate(list(Territory) * 10)
    tables = (lambda seed=seed, land=land: mortem.generate(land, "very dense", seed) for seed, land in lands)
    yield "Generate a very dense table", _timed(tables), "under 200 ms"
    outlines = (lambda seed=seed: repr(mortem.size_up(_ragged(seed))) for seed in range(30))
    yield "Size a 50-corner outline", _timed(outlines), "under 200 ms"
