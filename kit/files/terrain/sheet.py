"""Terrain as a sheet's rows: a rectangle or an ellipse by its measurements, or any shape as WKT."""

import math
import re
from itertools import chain
from typing import Any

import numpy as np
import shapely
from shapely import Geometry

from kit.files.json_files import depth_of
from kit.files.problems import Unclear
from kit.files.quantities import ratio
from kit.files.sheets.columns import UNIT, Column, Context, angle, as_typed, count, distance, size, title, word
from kit.files.sheets.reading import Row, Sheet
from kit.files.terrain.pieces import Entry, TerrainFile
from kit.play.checked import Point
from kit.play.names import Name
from kit.table.geometry.shapes import mended, moved, scaled, sound
from kit.table.table import MOST_OWNED, MOST_PIECES

DEEPEST = 32  # brackets within brackets
ELLIPSE_CORNERS = 64


class Shape(Name):
    RECTANGLE = "rectangle"
    ELLIPSE = "ellipse"


_FACTORS = (1, ratio("cm", "in"), ratio("mm", "in"), ratio("in", "cm"))
_TURNS = np.linspace(0, 2 * np.pi, ELLIPSE_CORNERS, endpoint=False)
_CORNERS = {
    Shape.RECTANGLE: shapely.get_coordinates(shapely.box(-0.5, -0.5, 0.5, 0.5))[:-1],
    Shape.ELLIPSE: np.column_stack([np.cos(_TURNS), np.sin(_TURNS)]) / 2,
}
_named_shape = word(
    Shape,
    dict.fromkeys(["rect", "box", "square"], Shape.RECTANGLE)
    | dict.fromkeys(["oval", "circle", "round"], Shape.ELLIPSE),
)


def measured_outline(shape: Shape, centre: Point, width: float, depth: float, angle: float) -> Geometry:
    """Its corners are rounded, so that every computer makes the same ones."""
    outline = moved(shapely.Polygon(_CORNERS[shape] * (width, depth)), centre, angle % 360)
    return shapely.transform(outline, lambda corners: corners.round(10) + 0.0)


def read_shape(cell: str | float, context: Context) -> Shape | Geometry | None:
    """The name of a shape, or the geometry that WKT spells out."""
    text = as_typed(cell)
    if "(" not in text:
        return _named_shape(text, context)
    if depth_of(text, b"(", b")") > DEEPEST:
        raise Unclear(f"Its brackets nest more than {DEEPEST} deep. Give one plain POLYGON.")
    try:
        with np.errstate(all="ignore"):
            shape = shapely.from_wkt(re.sub(r"\s", " ", text), on_invalid="fix")
    except (shapely.errors.ShapelyError, NotImplementedError, ValueError):
        shape = None
    if shape is None:
        raise Unclear("It is not WKT. Type corners with decimal points, as in POLYGON ((0 0, 8 0, 4 6.5, 0 0)).")
    return scaled(sound(mended(shape)), context.scale())


def outline_cells(shape: Geometry) -> dict[str, object]:
    """Measurements if they give back exactly this shape, or an ellipse but for dust; and otherwise WKT."""
    corners = shapely.get_coordinates(shape)[:-1]
    name = next((name for name, model in _CORNERS.items() if len(model) == len(corners)), None)
    if name and shape.geom_type == "Polygon":
        along, across, centre = np.linalg.lstsq(np.c_[_CORNERS[name], np.ones(len(corners))], corners)[0].tolist()
        lengths, turn = (*centre, math.hypot(*along), math.hypot(*across)), math.degrees(math.atan2(along[1], along[0]))
        # Its lengths were most likely typed as round numbers, in this unit or another.
        trials = [[round(n / factor, 6) * factor for n in lengths] + [round(turn, 6)] for factor in _FACTORS]
        trials.append([round(n, 9) for n in (*lengths, turn)])
        made = [(measured_outline(name, (t[0], t[1]), *t[2:]), t) for t in trials if min(t[2:4]) > 0.001]
        exact = (trial for outline, trial in made if outline == shape)
        near = (trial for outline, trial in made if name is Shape.ELLIPSE and outline.hausdorff_distance(shape) < 1e-8)
        if best := next(chain(exact, near), None):
            return dict(zip(("x", "y", "width", "depth", "angle", "shape"), (*best, name), strict=True))
    return {"shape": _wkt(shape)}


def _wkt(shape: Geometry) -> str:
    """GEOS's own WKT drops the last figures of some numbers."""
    if shape.geom_type == "GeometryCollection":
        return f"GEOMETRYCOLLECTION ({', '.join(map(_wkt, shape.geoms))})"
    corners = shape.__geo_interface__["coordinates"]
    return f"{shape.geom_type.upper()} {_bracketed([corners] if shape.geom_type == 'Point' else corners)}"


def _bracketed(corners: Any) -> str:
    if corners and isinstance(corners[0], float):
        return " ".join(repr(number).removesuffix(".0") for number in corners)
    return f"({', '.join(map(_bracketed, corners))})" if corners else "EMPTY"


NAME = Column("name", title, also=("piece", "piece name", "label"))

PLACE = (
    Column("x", distance, also=("centre x", "center x", "x centre", "x center")),
    Column("y", distance, also=("centre y", "center y", "y centre", "y center")),
)

SIZE = (Column("width", size, also=("w",)), Column("depth", size, also=("d",), like=("height", "length")))

TERRAIN = (
    NAME,
    Column("kind", title, also=("type", "terrain", "terrain type"), needed=True),
    *PLACE,
    *SIZE,
    Column(
        "angle",
        angle,
        also=("rotation", "rotate", "orientation"),
        like=("rotation", "facing", "bearing", "direction", "turn", "degrees"),
    ),
    Column("shape", read_shape, also=("wkt", "geometry", "outline")),
    Column("part of", title),
    Column("side", title),
    Column("table width", size),
    Column("table depth", size),
    UNIT,
)

COLLECTION = (*TERRAIN, count(0, MOST_OWNED))


def pieces_in(sheet: Sheet, owned: bool) -> TerrainFile:
    pieces = [row for row in sheet.rows if not row["part of"]]
    measures = SIZE if owned else (*PLACE, *SIZE)
    spelt_out = all("(" in str(row.cells.get("shape")) for row in pieces)
    named = () if owned else (NAME,)
    sheet.require(named if spelt_out else (*named, *measures))
    terrain = TerrainFile(sheet.problems, sheet.units)
    sizes = ((row["table width"], row["table depth"]) for row in sheet.rows)
    terrain.size = next((each for each in sizes if all(each)), None)
    terrain.require_at_most(MOST_OWNED if owned else MOST_PIECES, sum(map(_copies, pieces)))
    entries = []
    for row in sheet.rows:
        if not (owned or row["part of"]):
            row.require("name", mend="Give the piece one.")
        shape = _outline(row, [column.name for column in measures], owned)
        kind = row["kind"] if row.sound else None
        entries.append(
            Entry(row.number, row.place(), row["name"], kind, shape, row["part of"], _copies(row), row["side"])
        )
    terrain.gather(entries, renaming=owned)
    return terrain


def _copies(row: Row) -> int:
    return int(row.given("count").get("count", 1))


def _outline(row: Row, measures: list[str], owned: bool) -> Geometry | None:
    shape = row["shape"]
    if isinstance(shape, Geometry):
        west, south, east, north = shape.bounds
        astray = len(row.given("x", "y")) == 2 and not (west <= row["x"] <= east and south <= row["y"] <= north)
        if row["angle"] or (astray and not owned):
            row.problems.notes.append(f"Row {row.number} lies where its WKT says, whatever its x, y and angle.")
        return shape
    whole_piece = row["part of"] and not row.given("x", "y", "width", "depth", "shape")
    if whole_piece or (row.cells.get("shape", "") != "" and "shape" not in row.values):
        return None
    row.require(*measures, mend="Type a number.")
    if not row.sound:
        return None
    centre = row["x"] or 0, row["y"] or 0
    return measured_outline(shape or Shape.RECTANGLE, centre, row["width"], row["depth"], row["angle"] or 0)
