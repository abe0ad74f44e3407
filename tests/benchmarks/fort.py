"""How quickly the fort's sites are found, beside a search of a grid."""

import random
from statistics import median

import numpy as np
import shapely

import kit
from kit.games.flames_of_war import fort
from kit.table.geometry.outlines import blob
from kit.table.geometry.shapes import moved
from tests.benchmarks import Row, compared, shown, times, typical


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


def figures():
    """Each time on tables that no cache has seen."""
    usual = [scattered(12, seed=seed) for seed in range(15)]
    large = [scattered(120, 10**0.5, seed) for seed in range(14)]
    assert abs(fort.sites(usual[0]).area - grid_search(usual[0])) < 2, "The two searches disagree"
    exact, more, grid = map(
        median, (times(fort.sites, usual[1:]), times(fort.sites, large), times(grid_search, usual[1:6]))
    )
    yield Row(
        "`fort.sites`, 12 pieces",
        shown(exact),
        f"{shown(more)}, {more / exact:.0f} times as long",
        compared('an STRtree search of a 0.1" grid', grid, exact),
        "100 times quicker; ten times the size under 20 times",
    )
    turned = (typical(lambda table: fort.sites(table, None), tables[:3]) for tables in (usual, large))
    yield Row("The same, at any facing", *turned, f"that search at one facing: {shown(grid)}")
