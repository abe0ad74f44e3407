"""For notebook authors: the kit's pictures as bokeh figures, and the live map as a widget by itself."""

from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from typing import Any

from shapely import Geometry

from kit.desk.live_map import LiveMap
from kit.draw.bridge import join_cell, show
from kit.draw.charts import Bars, bars_figure
from kit.draw.live import scene_figure
from kit.draw.marks import Layer, Mark, Role
from kit.draw.scene import Pictured, Scene
from kit.draw.terrain import table_scene
from kit.play.game import Game
from kit.play.objections import impossible
from kit.table.table import Table

Drawable = Table | Pictured | Scene
SHADED = Role(fill="amber", line="amber", opacity=0.3, width=2, layer=Layer.OVERLAY)


def figure(table_or_game: Drawable | Bars) -> Any:
    """A bokeh figure of a table, a game, a scene or one of the kit's charts, to add glyphs to, lay out or save."""
    drawing = table_or_game if isinstance(table_or_game, Bars) else _scene(table_or_game)
    plot = bars_figure(drawing) if isinstance(drawing, Bars) else scene_figure(drawing)
    plot._ipython_display_ = partial(show, plot, drawing.picture)  # so that it shows with no output_notebook()
    return plot


def bar_chart(chances: Mapping[Any, Fraction] | Mapping[Any, float], title: str = "Odds") -> Any:
    """A bokeh figure of some `Odds`, or of any chances by name."""
    return figure(Bars.of(title, chances))


class MapWidget(LiveMap):
    """The live map with no desk: an ipywidget that pans, zooms and measures."""

    def __init__(self, table_or_game: Drawable) -> None:
        super().__init__(lambda gesture: self.show(self.scene))
        self.layout.height = "480px"
        self.draw(table_or_game)
        if isinstance(table_or_game, Game):
            table_or_game.watch(self._follow)
        join_cell(self)

    def draw(self, table_or_game: Drawable, *shapes: Geometry) -> None:
        """Show a table, a game or a scene in place of the last, with any shapely shapes shaded over it."""
        self.show(_scene(table_or_game).still().plus(Mark(shape, SHADED) for shape in shapes))
        self._shown = table_or_game

    def _follow(self) -> None:
        self.draw(self._shown)


def live_map(table_or_game: Drawable) -> MapWidget:
    """The live map by itself, to lay out with widgets of your own. A game's map follows its every change."""
    return MapWidget(table_or_game)


def _scene(thing: object) -> Scene:
    if isinstance(thing, Table):
        return table_scene(thing)
    if isinstance(thing, Scene | Pictured):
        return thing if isinstance(thing, Scene) else thing.scene()
    raise impossible("Figures", f"{thing!r:.60} has no picture. Give a table, a game with a map, or a scene.")
