"""How a battle looks: the dark over the board, a unit's field of fire, the tracker and the forecast."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

import numpy as np
import shapely
from shapely import Geometry

from kit.draw import textures
from kit.draw.marks import Layer, Mark, Role
from kit.draw.scene import Scene
from kit.games.memoir.artwork import HEX, PLACE_NAME, board_area, key_of, star
from kit.games.memoir.board import Board, board_scene, find
from kit.games.memoir.day import CYCLES, Cycle, Day
from kit.games.memoir.fire import Firer
from kit.games.memoir.pieces import Piece, Slot
from kit.games.memoir.state import State
from kit.play.checked import Point
from kit.play.names import counted
from kit.play.odds import Odds, per_cent
from kit.table.geometry.hexes import Grid, Hex, hexagon
from kit.table.geometry.shapes import carried, moved

FIRE = Role("can fire: its dice", fill="amber", line="amber", width=1.5, opacity=0.2, layer=Layer.OVERLAY)
DARK = Role(
    "denied by darkness", fill="violet", line="violet", width=1.5, opacity=0.27, dashed=True, layer=Layer.OVERLAY
)
HIDDEN = Role("out of sight", line="slate", width=0.8, layer=Layer.OVERLAY)
DICE = Role(fill="paper", opacity=0.9, layer=Layer.OVERLAY, size=13, inline=True)
LINE = Role(line="ink", width=2.5, layer=Layer.ALERT)
HATCH = textures.hatch(HEX.buffer(-0.05), 0.16)
DARKEST = 0.3  # the opacity of night


def piece_of(board: Board, key: str) -> Piece | None:
    return next((piece for piece in board.pieces if key_of(piece) == key), None)


def battle_scene(state: State, firer: Firer | None = None, target: Hex | None = None, editing: bool = False) -> Scene:
    """The board in the present light, with a unit's field of fire and its line to one hex."""
    grid = state.board.grid
    scene = board_scene(state.board, state.rules, editing)
    if not state.light.full_daylight:
        scene = scene.plus([_night(grid, 1 - (state.light.visibility - 1) / (state.rules.full_daylight - 1))])
    if firer is None:
        return scene
    # Place names would cover the dice.
    scene = replace(scene, marks=tuple(mark for mark in scene.marks if mark.role is not PLACE_NAME))
    scene = scene.plus(_field_marks(firer, grid))
    if target is None or target == firer.unit.at:
        return scene
    objections, line = firer.objections(target), shapely.LineString(map(grid.centre, (firer.unit.at, target)))
    return scene.faulted(objections).plus([Mark(line, replace(LINE, dashed=bool(objections)))])


@lru_cache(maxsize=64)
def _night(grid: Grid, depth: float) -> Mark:
    return Mark(board_area(grid), Role(fill="night", opacity=DARKEST * depth, layer=Layer.OVERLAY))


def _field_marks(firer: Firer, grid: Grid) -> Iterator[Mark]:
    field = firer.field()
    for at, dice in field.dice.items():
        yield Mark(grid.outline(at, 0.9), FIRE, tip=f"{firer.shot(at)}\n{_contents(firer, at)}")
        above = 0.36 if find(firer.board, at) else 0
        yield Mark(shapely.Point(carried(grid.centre(at), (0, above))).buffer(0.16), DICE, str(dice))
    for at in field.dark:
        yield Mark(grid.outline(at, 0.9), DARK, tip=f"Denied by darkness\n{firer.objections(at)[0].message}")
    for at in field.hidden:
        yield Mark(
            grid.outline(at, 0.9), Role(layer=Layer.OVERLAY), tip=f"Out of sight\n{firer.objections(at)[0].message}"
        )
        yield Mark(moved(HATCH, grid.centre(at)), HIDDEN)


def _contents(firer: Firer, at: Hex) -> str:
    things = [str(piece) for slot in Slot if (piece := find(firer.board, at, slot))]
    return ", ".join(things) or "open ground"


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


def numeral(number: int, height: float) -> Geometry:
    """A whole number about the origin, as a shape, which grows with the map as lettering doesn't."""
    from matplotlib.textpath import TextPath

    rings = TextPath((0, 0), str(number), size=100, prop="DejaVu Sans:bold").to_polygons()  # type: ignore[arg-type]
    shape = shapely.build_area(shapely.MultiLineString(rings))
    west, south, east, north = shape.bounds
    middle, size = np.array([west + east, south + north]) / 2, np.array([east - west, north - south])
    scale = np.minimum(height / size, height / size[1])  # two digits are narrowed to a square
    return shapely.transform(shape, lambda corners: (corners - middle) * scale)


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
