"""How a raid looks at each step."""

from collections.abc import Iterator
from functools import lru_cache

from kit.draw.scene import Layer, Mark, Role, Scene
from kit.draw.terrain import bare_scene
from kit.games.flames_of_war.chart.areas import short_edges
from kit.games.flames_of_war.chart.deploying import area_of
from kit.games.flames_of_war.chart.house_rules import Quarter
from kit.games.flames_of_war.chart.placing import hazard_area
from kit.games.flames_of_war.chart.state import Stage, State
from kit.games.flames_of_war.drawing import terrain_marks
from kit.games.flames_of_war.walls.drawing import garrison_marks, table_marks
from kit.games.flames_of_war.walls.plan import Level
from kit.table.table import Edge, Table

HAZARD_AREA = Role("hazards may go here", fill="green", line="green", opacity=0.1, dashed=True, layer=Layer.GROUND)
DEPLOYMENT = Role("may deploy here", fill="green", line="green", opacity=0.13, dashed=True, layer=Layer.OVERLAY)
ESCAPE = Role("escape edge", fill="blue", opacity=0.55, layer=Layer.OVERLAY, text="blue")

EDGE_KEY = "\nedge "


def raid_scene(state: State, together: bool = True, chosen: str = "", top: Level = Level.BATTLEMENTS) -> Scene:
    """The table and troops, with the legal area for what is being placed: every platoon's, or the `chosen` one's."""
    terrain = terrain_marks(state, movable=True) if state.at(Stage.HAZARDS) else table_marks(state)
    troops = garrison_marks(state, lambda stand: state.command(stand.platoon).area, together, top)
    return bare_scene(state.table).plus([*terrain, *_guides(state, chosen), *troops])


def _guides(state: State, chosen: str) -> Iterator[Mark]:
    if state.at(Stage.HAZARDS):
        yield Mark(hazard_area(state.table), HAZARD_AREA)
    for edge in short_edges(state.table) if state.at(Stage.EDGE) else filter(None, [state.escape_edge]):
        yield _escape_band(state.table, edge)
    placing = [each for each in state.commands if each.area]
    shown = [each for each in placing if each.name == chosen] or [each for each in placing if each.area != Quarter.ANY]
    yield from (Mark(area_of(state, name).shape, DEPLOYMENT) for name in {c.area: c.name for c in shown}.values())


@lru_cache(maxsize=8)
def _escape_band(table: Table, edge: Edge) -> Mark:
    band = table.edge(edge).buffer(table.shape.length / 400, cap_style="flat").intersection(table.shape)
    return Mark(band, ESCAPE, tip=f"The {edge} edge\nRaiders escape by moving off it", key=EDGE_KEY + edge)
