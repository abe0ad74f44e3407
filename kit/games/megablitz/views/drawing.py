"""How the terrain looks, and a battle on it to one viewer."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np
import shapely
from shapely import Geometry

from kit.draw import textures
from kit.draw.marks import Layer, Mark, Role, span_of
from kit.draw.scene import Scene
from kit.draw.terrain import LOOKS, Look, bare_scene, hatched, pen_for, piece_marks
from kit.draw.textures import Symbol
from kit.games.megablitz import ratings
from kit.games.megablitz.map.ground import Terrain, terrain_of
from kit.games.megablitz.ratings import Mobility, Phase, Side, Supply
from kit.games.megablitz.state.stands import Stand
from kit.games.megablitz.state.state import State
from kit.games.megablitz.state.supply import Line, lines_known
from kit.games.megablitz.turn import air, recce
from kit.games.megablitz.turn.movement import pace
from kit.games.megablitz.turn.recce import latest_reports
from kit.play.checked import Point
from kit.table.geometry.outlines import long_sides
from kit.table.geometry.paths import line_of
from kit.table.geometry.shapes import rectangle
from kit.table.table import Piece, Table
from kit.table.units import Unit

SCALE_BAR = Role(line="pencil", width=1.5, layer=Layer.OVERLAY)
SCALE_WORDS = Role(layer=Layer.OVERLAY, text="pencil", size=10, inline=True)


def _sleepers(area: Geometry, pen: float) -> Geometry:
    rail = long_sides(max(shapely.get_parts(area), key=shapely.area))[0]
    return textures.hachures(rail, 4 * area.area / area.length, 0.6 * pen).intersection(area)


# From the bottom up, so that a bridge lies over its river and its road.
TERRAIN = {
    **{kind: (LOOKS[kind], "No effect") for kind in (Terrain.DEPLOYMENT_AREA, Terrain.HILL)},
    **{kind: (replace(LOOKS[kind], layer=Layer.GROUND), "No effect") for kind in (Terrain.CROPS, Terrain.SOFT_SAND)},
    Terrain.SCENERY: (Look("stone", "slate", layer=Layer.GROUND), "No effect"),
    Terrain.WATER: (LOOKS["river"], "Only boats, and amphibians under Attack or Retreat"),
    Terrain.RIVER: (LOOKS["river"], "Crossed by a bridge, or by amphibians under Attack or Retreat"),
    Terrain.WOOD: (replace(LOOKS["wood"], layer=Layer.GROUND), "Air recce is at -2"),
    Terrain.BUILT_UP: (
        Look("stone", "slate", hatched(45), Layer.GROUND),
        "M or A fighting uses LOG; air recce is at -2",
    ),
    Terrain.RAILWAY: (Look("salt", "slate", _sleepers), "Trains keep to it"),
    Terrain.ROAD: (Look("ochre", "earth"), "Vehicles use the second of their two rates"),
    Terrain.BRIDGE: (Look("slate", "ink", layer=Layer.OVERLAY), "Carries troops and trains over water"),
    **{kind: (LOOKS[kind], "No effect") for kind in (Terrain.WALL, Terrain.OBJECTIVE)},
}
_UNNAMED = (Terrain.ROAD, Terrain.RAILWAY, Terrain.BRIDGE, Terrain.RIVER)


def terrain_marks(piece: Piece, pen: float, label: str, movable: bool = False) -> tuple[Mark, ...]:
    look, effect = TERRAIN[kind := terrain_of(piece)]
    tip = f"{piece.name}\n{piece.kind}\n{effect}"
    return piece_marks(piece, pen, look, "" if kind in _UNNAMED else label, tip, movable)


def terrain_scene(table: Table, km: float) -> Scene:
    pieces = sorted(table, key=lambda each: list(TERRAIN).index(terrain_of(each)))
    marks = [mark for piece in pieces for mark in terrain_marks(piece, pen_for(table), piece.name)]
    return in_kilometres(replace(bare_scene(table), nudge=km / 10).plus(marks), table.unit, km)


def in_kilometres(scene: Scene, unit: Unit, km: float) -> Scene:
    """A scene with a scale bar, and a ruler that reads in kilometres first."""
    return replace(scene, scales=((1 / km, " km"), (1, unit.sign))).plus(_scale_bar(scene, km))


def _scale_bar(scene: Scene, km: float) -> Iterator[Mark]:
    y, tick = scene.depth + scene.margin / 3, scene.margin / 4
    count = max(1, min(5, int(scene.width / km / 2)))
    ticks = [[(n * km, y), (n * km, y + tick)] for n in range(count + 1)]
    yield Mark(shapely.MultiLineString([[(0, y), (count * km, y)], *ticks]), SCALE_BAR)
    yield Mark(shapely.Point(count * km + scene.margin, y + tick / 2), SCALE_WORDS, f"{count} km")


REACH = Role("can reach", fill="green", line="green", opacity=0.16, dashed=True, layer=Layer.OVERLAY)
ZONE = Role("blocks supply", fill="alert", opacity=0.13, layer=Layer.OVERLAY)
ROUTE = Role("supply route", line="green", width=1, layer=Layer.OVERLAY)
CHOSEN_ROUTE = Role(line="green", width=2.6, layer=Layer.OVERLAY)
PLOT = Role("plotted move", line="ink", width=1.4, dashed=True, layer=Layer.OVERLAY)
LOOK = Role("recce", line="violet", width=2, dashed=True, layer=Layer.ALERT)
DISPUTE = Role("would meet", line="alert", width=2, layer=Layer.OVERLAY)
COMBAT = Role("in this combat", fill="amber", line="amber", width=2, opacity=0.5, layer=Layer.OVERLAY)
WORK = Role("engineering", fill="paper", line="earth", width=2, layer=Layer.OVERLAY, size=10)
NIGHT = Role("night", fill="night", opacity=0.3, layer=Layer.TERRAIN)
INSIGNIA = Role(line="paper", width=1.1, layer=Layer.TOKENS)
CHIT = Role(fill="paper", opacity=0.85, layer=Layer.TOKENS, size=9.5, inline=True)

# The printed colours, each with a shape of its own and so many corners.
BADGES = {
    Supply.LOW: (Role("● low", fill="blue", line="ink", layer=Layer.ALERT), 16),
    Supply.ISOLATED: (Role("▲ isolated", fill="pink", line="ink", layer=Layer.ALERT), 3),
    Supply.CUT_OFF: (Role("◆ cut off", fill="alert", line="ink", layer=Layer.ALERT), 4),
    Supply.SPENT: (Role("★ spent", fill="yellow", line="ink", layer=Layer.ALERT), 10),
}

# Map symbols, as strokes on a base that runs from -1 to 1.
_SLASH = [(-1, -1), (1, 1)]
_OVAL = [(0.65 * float(np.cos(a)), 0.5 * float(np.sin(a))) for a in np.linspace(0, 2 * np.pi, 13)]
_CROSS: Symbol = [_SLASH, [(-1, 1), (1, -1)]]
_ARMS: dict[Mobility, Symbol] = {Mobility.TRACKS: [_OVAL], Mobility.HALF_TRACKS: [*_CROSS, _OVAL]}
_SYMBOLS: dict[ratings.Role, Symbol] = {
    ratings.Role.RECCE: [_SLASH],
    ratings.Role.HQ: [[(-0.4, -0.7), (-0.4, 0.7), (0.55, 0.35), (-0.4, 0)]],
    ratings.Role.LOGISTIC: [[(-1, -0.4), (1, -0.4)]],
    ratings.Role.TRANSPORT: [[(x * 0.65, y * 1.2) for x, y in _OVAL], [(-0.4, 0), (0.4, 0)], [(0, -0.6), (0, 0.6)]],
    ratings.Role.ENGINEER: [[(-0.55, -0.4), (-0.55, 0.35), (0.55, 0.35), (0.55, -0.4)], [(0, 0.35), (0, -0.4)]],
    ratings.Role.MEDICAL: [[(-1, 0), (1, 0)], [(0, -1), (0, 1)]],
    ratings.Role.REPAIR: [
        [(-0.7, 0.4), (-0.4, 0), (-0.7, -0.4)],
        [(-0.4, 0), (0.4, 0)],
        [(0.7, 0.4), (0.4, 0), (0.7, -0.4)],
    ],
}
_AIRCRAFT = np.array([(0, 1), (0.2, 0.3), (1, -0.1), (0.2, -0.2), (0.4, -0.9), (0, -0.7)])


def battle_scene(state: State, chosen: str = "", together: bool = False, routes: bool = True) -> Scene:
    """All that the viewer knows, with more on the `chosen` stand or formation. If `together`, drags take formations."""
    lines = lines_known(state)
    picked = [each for each in state.on_table() if chosen in (each.name, each.formation) and each.name in lines]
    return terrain_scene(state.table, state.km).plus(
        [
            *([Mark(state.table.shape, NIGHT)] if state.phase.overnight else []),
            *_guides(state, picked),
            *_routes(state, lines, picked, routes),
            *_intentions(state),
            *_troops(state, lines, together),
            *_sorties(state),
        ]
    )


def combat_mark(state: State, names: Iterable[str]) -> Mark:
    """A halo round each of the stands in a combat."""
    return Mark(shapely.MultiPoint([state.stand(name).spot for name in names]).buffer(0.8 * _size(state)), COMBAT)


def _size(state: State) -> float:
    """A token's width: a kilometre, unless that would be too small to read."""
    return max(state.km, span_of(state.table.width, state.table.depth) / 36)


def _guides(state: State, picked: list[Stand]) -> Iterator[Mark]:
    if picked and (enemies := state.spots(picked[0].side.enemy)):
        yield _zones(enemies, state.rules.supply_block * state.km)
    if len(picked) == 1 and state.phase is Phase.MOVEMENT and pace(picked[0]).fastest:
        yield Mark(state.router.reach(pace(picked[0]), picked[0].spot), REACH)


@lru_cache(maxsize=8)
def _zones(enemies: tuple[Point, ...], clearance: float) -> Mark:
    return Mark(shapely.MultiPoint(enemies).buffer(clearance, quad_segs=6), ZONE)


def _routes(state: State, lines: dict[str, Line], picked: list[Stand], every: bool) -> Iterator[Mark]:
    names = {stand.name for stand in picked}
    for name, line in lines.items():
        if line.route and (every or name in names):
            yield Mark(line_of(line.route.path), CHOSEN_ROUTE if name in names else ROUTE)


def _intentions(state: State) -> Iterator[Mark]:
    size = _size(state)
    for plot in state.plots:
        yield Mark(line_of(plot.path), PLOT)
        yield Mark(rectangle(plot.path[-1], size, 0.7 * size).boundary, PLOT)
    for pair in state.disputes:
        yield Mark(line_of(tuple(state.stand(marker).spot for marker in pair)), DISPUTE)
    for attempt in recce.announced(state) if state.phase in (Phase.RECCE, Phase.COUNTER_RECCE) else ():
        post, target = recce.vantage(state, state.stand(attempt.scout)), state.stand(attempt.target)
        if post and target.on_table:
            yield Mark(line_of((post[0], target.spot)), LOOK)
    for work in state.works:
        label = "fieldworks" if work.done else f"to {work.job}"
        yield Mark(rectangle(work.at, size / 2, size / 2, 45), WORK, label)


def _troops(state: State, lines: dict[str, Line], together: bool) -> Iterator[Mark]:
    size, reports = _size(state), latest_reports(state)
    for stand in state.on_table():
        report = reports.get(stand.marker)
        news = f"Report: {recce.dated(state, report)}" if report else ""
        if line := lines.get(stand.name):
            movable = state.phase in (Phase.SET_UP, Phase.MOVEMENT)
            yield from _known_token(stand, size, _tip(stand, line), line.state, movable, together)
        else:
            doubt = "?" if report and recce.is_stale(state, report) else ""
            guess = f"{report.sp}{doubt}" if report and report.sp is not None else ""
            yield from _hidden_token(stand, size, news or "No report", guess)
    for formation, members in state.formations.items():
        if standing := sorted(
            (each for each in members if each.on_table), key=lambda each: each.role is not ratings.Role.HQ
        ):
            yield _tag(formation, standing[0].side, standing[0].spot, size)


def _tip(stand: Stand, line: Line) -> str:
    stocks = f", {stand.log} LOG, {stand.pol} POL" if stand.role is ratings.Role.LOGISTIC else ""
    facts = [
        stand.name + (f" ({stand.marker})" if stand.marker else ""),
        f"{stand.formation}: {stand.quality} {stand.role}, {stand.mobility}"
        + (", amphibious" if stand.amphibious else ""),
        f"{stand.sp} of {stand.sp + stand.lost} SP{stocks}",
        _orders(stand),
        f"Supply is {line}",
    ]
    return "\n".join(facts)


def _orders(stand: Stand) -> str:
    return f"Under {stand.order.title()}" + (f"; next, {stand.next_order.title()}" if stand.next_order else "")


def _base(side: Side, known: bool) -> Role:
    """A known stand is solid and a hidden one hollow. Red's are rimmed more heavily, for greyscale."""
    rim = 0.7 if side is Side.BLUE else 1.8
    if known:
        return Role(side, fill=side, line="ink", width=rim, layer=Layer.TOKENS)
    return Role(
        f"{side}, hidden", fill="paper", line=side, width=1 + rim, layer=Layer.TOKENS, text=side, size=10.5, inline=True
    )


@lru_cache(maxsize=2048)
def _known_token(stand: Stand, size: float, tip: str, supply: Supply, movable: bool, together: bool) -> list[Mark]:
    base, group = rectangle(stand.spot, size, 0.7 * size), stand.formation if together else ""
    strokes = _SYMBOLS.get(stand.role) or _ARMS.get(stand.mobility, _CROSS)
    insignia = shapely.MultiLineString(
        [np.multiply(stroke, (size / 2, 0.35 * size)) + stand.spot for stroke in strokes]
    )
    token = Mark(base, _base(stand.side, True), "", tip, key=stand.name, group=group, movable=movable)
    marks = [token, Mark(insignia, INSIGNIA), _chit(token, stand, size, str(stand.sp))]
    if supply in BADGES:
        role, corners = BADGES[supply]
        marks.append(Mark(_badge(np.add(stand.spot, (size / 2, 0.38 * size)), 0.36 * size, corners), role))
    return marks


@lru_cache(maxsize=2048)
def _hidden_token(stand: Stand, size: float, news: str, guess: str) -> list[Mark]:
    base, number = rectangle(stand.spot, size, 0.7 * size), stand.marker.rpartition(" ")[2]
    tip = f"{stand.marker}\n{_orders(stand)}\n{news}"
    token = Mark(base, _base(stand.side, False), number, tip, key=stand.name)
    return [token, _chit(token, stand, size, guess)]


def _chit(token: Mark, stand: Stand, size: float, strength: str) -> Mark:
    """The strength and order under a token, with the next order if one is known."""
    words = f"{strength}·{stand.order.letter}".lstrip("·") + (f"→{stand.next_order.letter}" if stand.next_order else "")
    below = stand.spot[0], stand.spot[1] - 0.6 * size
    return replace(
        token, shape=rectangle(below, size * (0.15 + 0.26 * len(words)), 0.44 * size), role=CHIT, label=words
    )


def _badge(centre: np.ndarray, radius: float, corners: int) -> Geometry:
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    radii = radius * np.resize({10: [1.25, 0.55], 16: [0.75]}.get(corners, [1.0]), corners)
    return shapely.Polygon(centre + np.column_stack([np.sin(angles), np.cos(angles)]) * radii[:, None])


def _tag(formation: str, side: Side, at: Point, size: float) -> Mark:
    corners = shapely.MultiPoint(np.add(at, [(-size / 2, -0.85 * size), (size / 2, 0.4 * size)]))
    return Mark(corners.envelope, Role(layer=Layer.TOKENS, text=side, size=11), formation)


def _sorties(state: State) -> Iterator[Mark]:
    outline = np.vstack([_AIRCRAFT, _AIRCRAFT[-2:0:-1] * (-1, 1)]) * 0.65 * _size(state)
    for sortie in air.pending(state):
        stand = state.stand(sortie.aircraft)
        aside = np.array([1.2 if sortie.against else 0, 0.9]) * _size(state)
        role = Role(
            "air mission", fill="paper", line=stand.side, width=1.8, layer=Layer.ALERT, text=stand.side, size=10
        )
        tip = f"{stand.name}\n{sortie.mission}" + (f"\nwith {sortie.cargo}" if sortie.cargo else "")
        yield Mark(shapely.Polygon(outline + sortie.at + aside), role, sortie.mission, tip, key=stand.name)
