"""Laying out a collection, and reading a sheet of terrain."""

import pandas as pd

import kit
from kit.games.flames_of_war import design
from tests.benchmarks import Row, crowded, typical


def owning(scale):
    """13 pieces on 72 × 48", or so many times the pieces and the area."""
    plan = design.Design(kit.Table(72 * scale**0.5, 48 * scale**0.5))
    for kind, many in {"wadi": 1, "oasis": 1, "wood": 3, "palm grove": 4, "building": 4}.items():
        plan.do(design.Own(kind, many * scale))
    return plan


def figures():
    usual, large = (typical(owning(scale).do, map(design.LayOut, range(5))) for scale in (1, 10))
    plan = owning(1)
    chosen = [plan.do(design.LayOut(seed)).action for seed in range(5)]
    replay = typical(lambda action: action.edited(plan.state), chosen)
    yield Row("Lay out 13 pieces", usual, large, f"placing them with no search: {replay}", "under 200 ms")
    for ending, plainly in {"csv": pd.read_csv, "xlsx": pd.read_excel}.items():
        for count in (60, 600):
            kit.write_terrain(crowded(count), f"{count}.{ending}")
        usual, large = (typical(kit.read_terrain, [f"{count}.{ending}"] * 5) for count in (60, 600))
        bare = typical(plainly, [f"60.{ending}"] * 5)
        yield Row(f"Read 60 outlines from {ending}", usual, large, f"pandas, checking nothing: {bare}")
