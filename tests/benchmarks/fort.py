"""How quickly the fort's sites are found, beside a search of a grid."""

import random
import time

import numpy as np
import shapely

import kit
from kit.games.flames_of_war import fort
from kit.table.geometry import moved
from kit.table.outlines import blob


def scattered(count, scale=1.0, seed=1):
    """Pieces of 24 corners on a table of 72 × 48", or one that is `scale` times as long and as deep."""
    luck, width, depth = random.Random(seed), 72 * scale, 48 * scale
    outlines = (blob(luck.uniform(4, 9), luck.uniform(3, 6), number, corners=24) for number in range(count))
    shapes = (
        moved(o, (luck.uniform(6, width - 6), luck.uniform(6, depth - 6)), luck.uniform(0, 360)) for o in outlines
    )
    return kit.Table(width, depth, pieces=[kit.Piece(f"Wood {n}", "wood", shape) for n, shape in enumerate(shapes)])


def grid_search(table, step=0.1):
    """The area of the grid's centres whose square meets no piece."""
    x, y = np.reshape(
        np.meshgrid(*(np.arange(7 + step / 2, side - 7, step) for side in (table.width, table.depth))), (2, -1)
    )
    met = shapely.STRtree([piece.shape for piece in table]).query(shapely.box(x - 7, y - 7, x + 7, y + 7), "intersects")
    return (len(x) - len(np.unique(met[0]))) * step**2


def seconds(call, tables):
    """The median CPU time, on tables that no cache has seen."""
    times = []
    for table in tables:
        start = time.process_time()
        call(table)
        times.append(time.process_time() - start)
    return float(np.median(times))


def figures():
    usual = [scattered(12, seed=seed) for seed in range(15)]
    assert abs(fort.sites(usual[0]).area - grid_search(usual[0])) < 2, "The two searches disagree"
    exact, grid = seconds(fort.sites, usual[1:]), seconds(grid_search, usual[1:6])
    large = seconds(fort.sites, [scattered(120, 10**0.5, seed) for seed in range(14)])
    measured = f"{grid / exact:.0f} times ({exact * 1e3:.1f} ms against {grid * 1e3:.0f} ms)"
    yield '`fort.sites`, 12 pieces: quicker than a 0.1" STRtree grid by', measured, "at least 100 times"
    yield "`fort.sites`: the cost of ten times the area and pieces", f"{large / exact:.1f} times", "under 20 times"
    any_facing = seconds(lambda table: fort.sites(table, None), usual[:3])
    yield "`fort.sites` at any facing, 12 pieces", f"{any_facing * 1e3:.0f} ms", "none set"
    yield "`fort.best_sites`, 30 pieces", f"{seconds(fort.best_sites, [scattered(30)]) * 1e3:.0f} ms", "none set"
