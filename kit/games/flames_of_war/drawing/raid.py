"""How a raid looks at each step."""

from collections.abc import Iterator
from functools import lru_cache

from kit.draw.marks import Layer, Mark, Role
from kit.draw.scene import Scene
from kit.draw.terrain import bare_scene
from kit.games.flames_of_war.battle.mission import Stage
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.drawing.terrain import terrain_marks
from kit.games.flames_of_war.drawing.troops import troop_marks
from kit.games.flames_of_war.missions.hazards import hazard_area
from kit.games.flames_of_war.movement.areas import area_of, short_edges
from kit.games.flames_of_war.rules.house_rules import Quarter
from kit.games.flames_of_war.terrain.fort import Level
from kit.table.table import Edge, Table

HAZARD_AREA = Role("hazards may go here", fill="green", line="green", opacity=0.1, dashed=True, layer=Layer.GROUND)
DEPLOYMENT = Role("may deploy here", fill="green", line="green", opacity=0.13, dashed=True, layer=Layer.OVERLAY)
ESCAPE = Role("escape edge", fill="blue", opacity=0.55, layer=Layer.OVERLAY, text="blue")

EDGE_KEY = "\nedge "


def raid_scene(state: State, together: bool = True, chosen: str = "", top: Level = Level.BATTLEMENTS) -> Scene:
    """The table and troops, with the legal area for what is being placed: every platoon's, or the `chosen` one's."""
    terrain, troops = terrain_marks(state, movable=state.at(Stage.HAZARDS)), troop_marks(state, together, top)
    return bare_scene(state.table).plus([*terrain, *_guides(state, chosen), *troops])


def _guides(state: State, chosen: str) -> Iterator[Mark]:
    if state.at(Stage.HAZARDS):
        yield Mark(hazard_area(state.table), HAZARD_AREA)
    for edge in short_edges(state.table) if state.at(Stage.EDGE) else filter(None, [state.escape_edge]):
        yield _escape_band(state.table, edge)
    placing = [each for each in state.commands if each.area]
    shown = [each for each in placing if each.name == chosen] or [each for each in placing if each.area != Quarter.ANY]
    yield from (Mark(area_of(state, area).shape, DEPLOYMENT) for area in dict.fromkeys(c.area for c in shown) if area)


@lru_cache(maxsize=8)
def _escape_band(table: Table, edge: Edge) -> Mark:
    band = table.edge(edge).buffer(table.shape.length / 400, cap_style="flat").intersection(table.shape)
    return Mark(band, ESCAPE, tip=f"The {edge} edge\nRaiders escape by moving off it", key=EDGE_KEY + edge)
