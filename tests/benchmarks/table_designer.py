"""How long the designer takes to answer."""

from itertools import count
from statistics import median
from time import process_time

from kit.draw.live import label_rows, layer_rows
from kit.games.flames_of_war import design
from kit.table.table import Table


def milliseconds(deed, repeats=9):
    def once():
        start = process_time()
        deed()
        return process_time() - start

    return f"{1000 * median(once() for _ in range(repeats)):.0f} ms"


def figures():
    seeds, example = count(), design.example()
    yield "Lay out 13 pieces", milliseconds(lambda: example.do(design.LayOut(next(seeds)))), "under 200 ms"

    crowded = design.Design(Table(96, 72))
    for kind, many in {"wadi": 2, "oasis": 4, "wood": 14, "palm grove": 20, "building": 20}.items():
        crowded.do(design.Own(kind, many))
    yield "Lay out 60 pieces", milliseconds(lambda: crowded.do(design.LayOut(next(seeds))), 3), "under 1 s"

    def drop():
        crowded.do(design.Shift("Wood", turn=7))
        scene = crowded.scene()
        return crowded.cover, layer_rows(scene), label_rows(scene)

    yield "Move one of 60 pieces, check the table and redraw", milliseconds(drop), "under 100 ms"
