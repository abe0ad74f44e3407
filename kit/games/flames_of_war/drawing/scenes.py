"""How a whole battle looks at each step: the table, the troops, and where things may be placed."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import shapely
from shapely import Geometry

from kit.draw.marks import Layer, Mark, Role
from kit.draw.scene import Scene
from kit.draw.terrain import bare_scene, pen_for
from kit.games.flames_of_war.battle.mission import Mission, Region, Stage
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.combat.gunnery import dead_ground, field_of_fire
from kit.games.flames_of_war.drawing.terrain import terrain_marks
from kit.games.flames_of_war.drawing.troops import INKS, troop_marks
from kit.games.flames_of_war.movement.areas import area_of, deployment_areas, idle_areas
from kit.games.flames_of_war.movement.garrison import garrison_of
from kit.games.flames_of_war.rules.house_rules import Quarter
from kit.games.flames_of_war.scenarios.fort_sites import Siting, Slide, siting_in
from kit.games.flames_of_war.scenarios.hazards import hazard_area
from kit.games.flames_of_war.scenarios.markers import holder_of, task_of
from kit.games.flames_of_war.scenarios.objectives import CLEARANCE
from kit.games.flames_of_war.terrain.fort import Level, Site
from kit.play.checked import Point
from kit.play.objections import Illegal
from kit.table.geometry.shapes import carried, heading, moved
from kit.table.table import OBJECTIVE, Edge, Side, Table

SITES = Role("the fort's centre may go here", fill="green", line="green", width=1.6, opacity=0.35, layer=Layer.OVERLAY)
PROSPECT = Role(
    "a site that disturbs little", fill="paper", line="green", width=1.6, layer=Layer.OVERLAY, size=12, inline=True
)
SQUARE = Role("marked out", fill="paper", line="ink", width=1.8, opacity=0.35, dashed=True, layer=Layer.TOKENS)
LANDING = Role("where it slides to", line="violet", width=1.4, dashed=True, layer=Layer.OVERLAY)
ARROW = Role(line="violet", width=2.2, layer=Layer.ALERT)
DISTANCE = Role(layer=Layer.TOKENS, text="violet", size=12)
KEEP_CLEAR = Role("no objectives", fill="amber", line="amber", opacity=0.16, dashed=True, layer=Layer.GROUND)
HAZARD_AREA = Role("hazards may go here", fill="green", line="green", opacity=0.1, dashed=True, layer=Layer.GROUND)
DEPLOYMENT = Role("may deploy here", fill="green", line="green", opacity=0.13, dashed=True, layer=Layer.OVERLAY)
SIDES_AREA = {
    side: Role(f"{side} deploys", fill=ink, line=ink, opacity=0.09, dashed=True, layer=Layer.GROUND)
    for side, ink in INKS.items()
}
MARKERS_AREA = Role("markers may go here", fill="green", line="green", opacity=0.1, dashed=True, layer=Layer.GROUND)
IN_REACH = Role("held from here", line="pencil", dashed=True, layer=Layer.OVERLAY)
HELD = {
    side: Role(f"{side} holds", fill=ink, line=ink, opacity=0.14, layer=Layer.OVERLAY) for side, ink in INKS.items()
}
ESCAPE = Role("escape edge", fill="blue", opacity=0.55, layer=Layer.OVERLAY, text="blue")

EDGE_KEY = "\nedge "
FIELD = Role("field of fire", fill="red", line="red", width=0.6, opacity=0.13, layer=Layer.GROUND)
DEAD = Role("dead ground", fill="slate", opacity=0.4, layer=Layer.OVERLAY)

SQUARE_KEY = "\nsquare"


def battle_scene(state: State, together: bool = True, chosen: str = "", top: Level = Level.BATTLEMENTS) -> Scene:
    """The table and troops, with the legal area for what is being placed: every platoon's, or the `chosen` one's.

    If `together`, a drag takes a whole platoon. Of a fort's two levels, the `top` one is drawn over the other.
    """
    terrain = terrain_marks(state, movable=state.at(Stage.HAZARDS))
    if state.at(Stage.OBJECTIVES):
        loose = {piece.shape for piece in state.table if piece.kind == OBJECTIVE}
        terrain = (replace(mark, movable=True) if mark.shape in loose else mark for mark in terrain)
    if idle := {piece.shape for piece in idle_areas(state.mission, state.table)}:
        terrain = (mark for mark in terrain if mark.shape not in idle)
    if state.on_table():  # an area's lettering would lie over the troops
        areas = {piece.shape for piece in deployment_areas(state.table)}
        terrain = (replace(mark, label="") if mark.role.inline and mark.shape in areas else mark for mark in terrain)
    return bare_scene(state.table).plus([*terrain, *_guides(state, chosen), *troop_marks(state, together, top)])


def _guides(state: State, chosen: str) -> Iterator[Mark]:
    if state.at(Stage.HAZARDS):
        yield Mark(hazard_area(state), HAZARD_AREA)
    elif state.at(Stage.SITE):
        yield from site_marks(siting_in(state), state.site)
    elif state.at(Stage.OBJECTIVES) and state.mission.fort:
        square = state.plan.square
        yield Mark((square.buffer(CLEARANCE * state.inch) - square) & state.table.shape, KEEP_CLEAR)
    if not (state.turn or state.on_table() or state.at(Stage.SITE)):
        yield from area_marks(state.mission, state.table, markers=state.at(Stage.OBJECTIVES))
    yield from _marker_marks(state)
    for edge in state.table.short_edges if state.at(Stage.EDGE) else filter(None, map(state.way_out, Side)):
        yield escape_band(state.table, edge)
    placing = {each.name: each.area for each in state.commands if each.area}
    # Unless it is asked for, an area that may be the whole table is left unshaded.
    usual = (
        area
        for area in placing.values()
        if area is not Quarter.ANY and (area is not Side.ATTACKER or state.mission.attacker.deploy)
    )
    for area in [placing[chosen]] if chosen in placing else dict.fromkeys(usual):
        yield Mark(area_of(state, area).shape, DEPLOYMENT)


def area_marks(mission: Mission, table: Table, markers: bool) -> Iterator[Mark]:
    """The areas that a mission gives each side and, if asked, those of its markers."""
    for side in Side:
        if (region := mission.orders(side).deploy) and not region.random and region.fits(table):
            yield Mark(region.on(table) & table.shape, SIDES_AREA[side])
    for marker in mission.markers if markers else ():
        if marker.area != Region() and marker.area.fits(table):
            yield Mark(marker.area.on(table) & table.shape, MARKERS_AREA)


def _marker_marks(state: State) -> Iterator[Mark]:
    """How near a marker is held from, in the colour of its holder; and a dark cover on one that is done with."""
    for target in (each for each in state.targets if each.kind == OBJECTIVE):
        shape, task = state.table[target.name].shape, task_of(state, target)
        if not task.tried:
            reach = state.mission.marker(target.marker).within * state.inch
            yield _ring(shape, reach, state.table, holder_of(state, target) if state.turn else None)
        elif target.platoon:
            yield Mark(shape, Role(task.done, fill="ink", line="alert", width=2, opacity=0.8, layer=Layer.OVERLAY))


@lru_cache(maxsize=64)
def _ring(shape: Geometry, reach: float, table: Table, holder: Side | None) -> Mark:
    return Mark(shape.buffer(reach, quad_segs=6) & table.shape, HELD[holder] if holder else IN_REACH)


@lru_cache(maxsize=8)
def escape_band(table: Table, edge: Edge) -> Mark:
    band = table.strip(edge, table.shape.length / 400)
    return Mark(band, ESCAPE, tip=f"The {edge} edge\nTeams escape by moving off it", key=EDGE_KEY + edge)


def region_marks(region: Geometry, role: Role, pen: float) -> list[Mark]:
    """A region, with a ring round any part that is too small to see."""
    specks = (part.centroid for part in shapely.get_parts(region) if 0 < part.length < 2 * pen)
    rings = shapely.union_all([speck.buffer(pen / 2, quad_segs=4) for speck in specks])
    return [Mark(shape, role) for shape in (region.simplify(pen / 100), rings) if not shape.is_empty]


def site_marks(siting: Siting, site: Site | None) -> Iterator[Mark]:
    """The marked square, and the slides that would clear it."""
    if site:
        tip = "The fort's square\nDrag it, or turn it by its handle"
        yield Mark(siting.square(site), SQUARE, tip=tip, key=SQUARE_KEY, movable=True, turnable=True)
        try:
            slides = siting.slides(site)
        except Illegal:  # the rules have changed since it was marked out
            return
        for slide in slides:
            yield from _slide_marks(siting, slide)


@lru_cache(maxsize=16)
def choice_marks(siting: Siting, angle: float | None) -> tuple[Mark, ...]:
    """The clear sites at a facing or at any; or, if there are none at all, the best of the rest by number."""
    pen = pen_for(siting.table)
    if not siting.anywhere.is_empty:
        return tuple(region_marks(siting.anywhere if angle is None else siting.sites(angle), SITES, pen))
    ranked = enumerate(siting.prospects, 1)
    return tuple(Mark(shapely.Point(each.site.centre).buffer(pen), PROSPECT, str(number)) for number, each in ranked)


def _slide_marks(siting: Siting, slide: Slide) -> Iterator[Mark]:
    shape, pen = siting.table[slide.piece].shape, pen_for(siting.table)
    start: Point = shape.point_on_surface().coords[0]
    end = carried(start, slide.by)
    barbs = [carried((-min(0.7 * pen, slide.distance), side * pen), end, heading(start, end)) for side in (-0.35, 0.35)]
    arrow = shapely.MultiLineString([[start, end], [barbs[0], end, barbs[1]]])
    yield Mark(moved(shape, slide.by), LANDING)
    yield Mark(arrow, ARROW)
    yield Mark(shapely.multipoints([start, end]), DISTANCE, siting.table.unit.show(slide.distance, 0))


def fire_marks(state: State, teams: list[Stand]) -> list[Mark]:
    """Some teams' field of fire; with none, the whole garrison's, and its dead ground."""
    pen = pen_for(state.table) / 50
    marks = [Mark(field_of_fire(state, teams or garrison_of(state)).simplify(pen), FIELD)]
    return marks if teams else [*marks, Mark(dead_ground(state).simplify(pen), DEAD)]
