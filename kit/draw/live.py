"""Scenes drawn with bokeh: one empty plot, and the rows that fill its layers."""

import json
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from math import nan
from operator import itemgetter
from typing import Any

from kit.draw.marks import LIGHT, Layer, Mark, take_apart
from kit.draw.scene import Scene

Column = Callable[[dict[str, Any]], object]  # reads one value from a mark's row or a label's

_STROKE = {"line_color": "line", "line_width": "width", "line_dash": "dash"}


@cache
def empty_plot() -> str:
    """A borderless plot with a named source for each layer's areas and lines."""
    from bokeh.embed import json_item
    from bokeh.models import ColumnDataSource, MultiLine, MultiPolygons, Plot, Range1d

    plot = Plot(x_range=Range1d(), y_range=Range1d(), sizing_mode="stretch_both", name="map")
    plot.update(toolbar_location=None, min_border=0, outline_line_color=None)
    plot.update(background_fill_color=None, border_fill_color=None)

    def add(name: str, layer: Layer, glyph: type, columns: dict[str, str]) -> None:
        source = ColumnDataSource({column: [] for column in columns.values()}, name=name)
        fields = {key: {"field": column} for key, column in columns.items()}
        # Bokeh's overlay is a canvas of its own, so moving a team doesn't paint the terrain again.
        plot.add_glyph(
            source, glyph(**fields, line_join="round"), level="overlay" if layer > Layer.TERRAIN else "glyph"
        )

    for layer in Layer:
        fill = {"fill_color": "fill", "fill_alpha": "opacity"}
        add(f"areas {layer}", layer, MultiPolygons, {"xs": "xs", "ys": "ys"} | fill | _STROKE)
        add(f"lines {layer}", layer, MultiLine, {"xs": "xs", "ys": "ys"} | _STROKE)
    return json.dumps(json_item(plot))


def scene_figure(scene: Scene) -> Any:
    """A scene as an ordinary bokeh figure, in the table's own coordinates and the light inks."""
    from bokeh.models import ColumnDataSource, Range1d
    from bokeh.plotting import figure

    def source(rows: list[dict[str, Any]], **columns: Column) -> Any:
        return ColumnDataSource({name: list(map(read, rows)) for name, read in columns.items()})

    def rings(axis: int) -> Column:
        return lambda mark: [[[point[axis] for point in ring] for ring in area] for area in mark["areas"]]

    def runs(axis: int) -> Column:
        return lambda mark: [value for line in mark["lines"] for value in (*(point[axis] for point in line), nan)]

    def ink(key: str) -> Column:
        return lambda row: LIGHT.get(row[key], row[key] or None)

    def dash(mark: dict[str, Any]) -> object:
        return "dashed" if mark["dashed"] else "solid"

    margin = scene.margin
    stroke: dict[str, Column] = {"line": ink("line"), "width": itemgetter("width"), "dash": dash}
    width, depth = (round((side + 2 * margin) / scene.pixel) for side in (scene.width, scene.depth))
    plot = figure(frame_width=width, frame_height=depth, height=depth + 10, tools="pan,wheel_zoom,reset,save")
    plot.update(x_range=Range1d(-margin, scene.width + margin), y_range=Range1d(-margin, scene.depth + margin))
    plot.update(background_fill_color=LIGHT["paper"], outline_line_color=None)
    plot.axis.visible = plot.grid.visible = False  # a scene has its own
    for marks in map(json.loads, layer_rows(scene)):
        if areas := [mark for mark in marks if mark["areas"]]:
            data = source(areas, xs=rings(0), ys=rings(1), fill=ink("fill"), opacity=itemgetter("opacity"), **stroke)
            plot.multi_polygons("xs", "ys", source=data, fill_color="fill", fill_alpha="opacity", **_STROKE)
        if lines := [mark for mark in marks if mark["lines"]]:
            plot.multi_line("xs", "ys", source=source(lines, xs=runs(0), ys=runs(1), **stroke), **_STROKE)
    words = {key: itemgetter(key) for key in ("x", "y", "text", "right", "down")}
    data = source(json.loads(label_rows(scene)), **words, ink=ink("ink"), size=lambda label: f"{label['size']}px")
    lettering = {"text_color": "ink", "text_font_size": "size", "text_align": "center", "text_baseline": "middle"}
    plot.text("x", "y", "text", x_offset="right", y_offset="down", source=data, **lettering)
    return plot


def layer_rows(scene: Scene, terrain_parts: int = 1) -> list[str]:
    """Each layer's marks as JSON, in order, with the terrain's cut into so many parts.

    A mark that is drawn again costs nothing, so games cache their marks.
    """
    layers: list[list[str]] = [[] for _ in Layer]
    for mark in scene.drawn:
        layers[mark.role.layer].append(mark.remembered(_row))
    ground, terrain, *above = layers
    cuts = pairwise(len(terrain) * part // terrain_parts for part in range(terrain_parts + 1))
    return [f"[{','.join(rows)}]" for rows in (ground, *(terrain[start:end] for start, end in cuts), *above)]


def label_rows(scene: Scene) -> str:
    """Each label by its pin and an offset in pixels, so that it keeps by its owner or its leader at any zoom."""
    rows = [
        {"x": round(pin[0], 3), "y": round(pin[1], 3), "text": text, "ink": ink, "size": size, "tag": tag}
        | {"right": round((x - pin[0]) / scene.pixel), "down": round((pin[1] - y) / scene.pixel)}
        for x, y, text, ink, size, tag, pin, _ in scene.labels
    ]
    return json.dumps(rows, separators=(",", ":"))


def _row(mark: Mark) -> str:
    areas, lines = take_apart(mark.shape)
    role = mark.role
    row = {
        "areas": [[ring.round(3).tolist() for ring in area] for area in areas],
        "lines": [line.round(3).tolist() for line in lines],
        **{key: getattr(role, key) for key in ("fill", "line", "width", "opacity", "dashed")},
        **{key: value for key in ("tip", "key", "group", "movable", "turnable") if (value := getattr(mark, key))},
    }
    return json.dumps(row, separators=(",", ":"))
