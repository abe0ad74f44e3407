"""The forecast, drawn as a grid."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

import shapely

from kit.draw.marks import Layer, Mark, Role
from kit.draw.scene import Scene
from kit.games.memoir.day import Day
from kit.games.memoir.tracker import DEPTH, WIDTH, lettering, provenance, sky
from kit.play.odds import Odds, per_cent


def forecast_scene(visibility: Mapping[int, Odds[int]], day: Day) -> Scene:
    """A column for each turn and a row for each visibility, with each cell as full as it is likely."""
    levels = sorted({time.visibility for time in day.chart})
    left, foot = 0.7, 1
    across, high = (WIDTH - left) / len(visibility), (DEPTH - foot - 1.4) / len(levels)
    cell = Role(line="grid", fill="paper", layer=Layer.GROUND, size=min(12, 13 * across), inline=True)
    marks = [
        lettering((WIDTH / 2, DEPTH - 0.3), "The odds of each visibility", 19),
        lettering((WIDTH / 2, 0), "turn", 13, "pencil"),
    ]
    marks.append(lettering((WIDTH / 2, DEPTH - 0.9), provenance(day), 12, "pencil"))
    for row, level in enumerate(levels):
        south = foot + row * high
        marks += sky(shapely.box(0, south, left - 0.1, south + high), level, day)
        marks.append(lettering((left / 2 - 0.05, south + high / 2), str(level), 17))
        for column, (turn, odds) in enumerate(visibility.items()):
            west, chance = left + column * across, odds.get(level, Fraction(0))
            label = per_cent(chance) if chance and across > 0.55 else ""
            tip = f"Turn {turn}, visibility {level}\n{float(chance):.2%}"
            marks.append(Mark(shapely.box(west, south, west + across, south + high), cell, label, tip))
            if chance:
                bar = shapely.box(west + 0.06 * across, south, west + 0.94 * across, south + high * float(chance))
                marks.append(Mark(bar, replace(cell, fill="blue", line="", opacity=0.45)))
    named = list(enumerate(visibility))[:: 1 + len(visibility) // 26]
    marks += [lettering((left + (column + 0.5) * across, foot - 0.35), str(turn), 13) for column, turn in named]
    return Scene(WIDTH, DEPTH, tuple(marks))
