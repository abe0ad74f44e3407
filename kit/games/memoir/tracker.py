"""The chart and its token, drawn to be read across a table."""

from collections.abc import Iterator

import shapely

from kit.draw.marks import Layer, Mark, Role
from kit.draw.scene import Scene
from kit.games.memoir.artwork import star
from kit.games.memoir.day import Cycle, Day
from kit.games.memoir.numerals import numeral
from kit.games.memoir.state import State
from kit.games.memoir.turns import CYCLES
from kit.play.checked import Point
from kit.play.names import counted
from kit.table.geometry.hexes import hexagon
from kit.table.geometry.shapes import moved

WIDTH, DEPTH = 15, 10
CHART_WIDTH = 6.2
MIDDLE = (CHART_WIDTH + WIDTH) / 2 + 0.2  # of the words beside the chart
MOST_SPACES = 4  # drawn on one step; a longer one says how long it is
TOKEN_KEY = "token"

TOKEN = Role("", fill="amber", line="ink", width=1.5, layer=Layer.TOKENS)
NUMERAL = Role(fill="ink")
SPACE = Role(line="ink", width=0.8)
HERE = Role(line="ink", width=3)


def lettering(at: Point, words: str, size: float, ink: str = "ink") -> Mark:
    return Mark(shapely.Point(at), Role(text=ink, size=size, inline=True), words)


def sky(shape: shapely.Geometry, visibility: int, day: Day, tip: str = "") -> Iterator[Mark]:
    """A shape washed from the blue of night to the gold of day."""
    light = min(1, (visibility - 1) / (day.rules.full_daylight - 1))
    yield Mark(shape, Role(fill="paper", layer=Layer.GROUND))
    yield Mark(shape, Role(fill="night", opacity=0.75 * (1 - light), layer=Layer.GROUND))
    yield Mark(shape, Role(fill="amber", line="pencil", opacity=0.4 * light**2, layer=Layer.GROUND), tip=tip)


def provenance(day: Day) -> str:
    """How far a chart can be trusted."""
    if day.cycle.official:
        return "Published, and for comparison"
    return "This chart is mostly assumed" if day.rules.chart_is_assumed else "This chart is a house rule"


def tracker_scene(state: State) -> Scene:
    day, time = state.day, state.token.time
    marks = [mark for step in range(len(day.chart)) for mark in _step_marks(state, step)]
    marks += sky(hexagon((MIDDLE, 6.05), 3.3), time.visibility, day)
    marks += [
        lettering((MIDDLE, 9.7), f"Turn {state.turn} · {CYCLES[day.cycle].removeprefix('Official ')}", 20, "pencil"),
        lettering((MIDDLE, 8.7), time.name, min(46, 680 // len(time.name[:30]))),
        Mark(moved(numeral(time.visibility, 1.9), (MIDDLE, 6.3)), NUMERAL),
        lettering((MIDDLE, 4.9), "visibility", 14),
        lettering((CHART_WIDTH / 2, -0.28), provenance(day), 13, "pencil"),
    ]
    for number, (what, ruling) in enumerate(state.light.rulings().items()):
        marks.append(lettering((MIDDLE, 3.75 - 1.08 * number), what, 13, "pencil"))
        marks.append(lettering((MIDDLE, 3.28 - 1.08 * number), ruling, 23))
    return Scene(WIDTH, DEPTH, tuple(marks), nudge=DEPTH / len(day.chart))


def step_at(day: Day, height: float) -> int:
    """The step of the drawn chart that is nearest to a height."""
    return min(max(int(height / _pitch(day)), 0), len(day.chart) - 1)


def token_centre(state: State) -> Point:
    space = state.token.spent if state.token.time.turns <= MOST_SPACES else 0
    return _space(state.day, state.token.step, space)


def _pitch(day: Day) -> float:
    return DEPTH / len(day.chart)


def _space(day: Day, step: int, space: int) -> Point:
    crowded = 2 < day.chart[step].turns <= MOST_SPACES
    return CHART_WIDTH - 0.5 - (0.42 if crowded else 0.8) * space, (step + 0.5) * _pitch(day)


def _step_marks(state: State, step: int) -> Iterator[Mark]:
    day, token = state.day, state.token
    time, pitch = day.chart[step], _pitch(day)
    box, y, size = shapely.box(0, step * pitch, CHART_WIDTH, (step + 1) * pitch), (step + 0.5) * pitch, min(1, pitch)
    turns = time.turns if day.counts_turns(time) else 0
    lasts = counted(turns, "turn") if turns else "until a star" if day.dice_due(day.token(step)) else "to the end"
    yield from sky(box, time.visibility, day, f"{time.name}\nVisibility {time.visibility}. Lasts {lasts}.")
    yield lettering((0.55, y), str(time.visibility), max(12, 26 * size))
    yield lettering((2.75, y), time.name, max(9, min(19 * size**0.5, 290 / len(time.name[:30]))))
    if turns > MOST_SPACES:
        yield lettering(
            (CHART_WIDTH - 1.35, y), f"{token.spent + 1}/{turns}" if step == token.step else f"× {turns}", 13
        )
    for space in range(turns if turns <= MOST_SPACES else 1) if day.cycle is Cycle.RANDOM or turns > 1 else ():
        yield Mark(moved(star(0.24 * size), _space(day, step, space)).exterior, SPACE)
    if step == token.step:
        yield Mark(box.exterior, HERE)
        shape = moved(star(0.48 * size), token_centre(state))
        yield Mark(shape, TOKEN, tip="The token\nDrag it to set the time", key=TOKEN_KEY, movable=True)
