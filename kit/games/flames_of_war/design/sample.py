"""The example design. Its places are invented."""

from dataclasses import replace

from kit.games.flames_of_war.design.plan import Design
from kit.table.design.collection import Own
from kit.table.design.edits import Draw, Lock, Place, Resize

_EDITS = (
    Draw("road", ((0, 21), (14, 22), (27, 25.5), (44, 24), (58, 27), (72, 27.5)), name="Coast Road"),
    Lock("Coast Road"),
    Place("wadi", (20, 32.5), 10, name="Wadi Zemla"),
    Place("village", (51, 34), name="Sidi Omar"),
    Place("oasis", (39.5, 32), 340, name="Bir Hamed"),
    Place("hill", (35, 16), 15, name="Point 175"),
    Place("palm grove", (62, 33), 25, name="Palms"),
    Place("soft sand", (12, 13), 350, name="Drift"),
    Place("building", (54, 21.5), 12, name="Rest House"),
    Draw("wall", ((49.5, 22), (50.5, 17), (58.5, 18.7)), name="Yard"),
    Place("objective", (57, 41.5), name="Fuel Dump"),
    Place("deployment area", (36, 0), name="Attacker"),
    Resize("Attacker", depth=8),
    *(Own(kind) for kind in ("wadi", "escarpment", "oasis", "wreckage", "uneven ground", "village")),
    *(Own("hill", 2), Own("palm grove", 2), Own("soft sand"), Own("building", 2)),
)


def example() -> Design:
    """A desert table begun, with a collection to lay out."""
    design = Design()
    for edit in _EDITS:
        design.do(edit)
    return Design.from_record(replace(design.record(), start=design.state, steps=(), position=0))
