"""An outline in a sheet's row: a rectangle or an ellipse by its measurements, or any shape as WKT."""

import math
import re
from typing import Any

import numpy as np
import shapely
from shapely import Geometry

from kit.files.columns import Context, as_typed, word
from kit.files.figures import Unclear
from kit.play.checked import Point
from kit.play.names import Name
from kit.table.geometry import moved, scaled, sound

DEEPEST = 32  # brackets within brackets
ELLIPSE_CORNERS = 64


class Shape(Name):
    RECTANGLE = "rectangle"
    ELLIPSE = "ellipse"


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


def depth_of(text: str, opening: bytes, closing: bytes) -> int:
    """How deep its brackets nest, found before a parser that recurses can be given them."""
    letters = np.frombuffer(text.encode(errors="replace"), np.uint8)
    steps = np.isin(letters, list(opening)).astype(np.int32) - np.isin(letters, list(closing))
    return int(steps[steps != 0].cumsum().max(initial=0))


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
    return scaled(sound(shape), context.scale())


def outline_cells(shape: Geometry) -> dict[str, object]:
    """Measurements if they give back exactly this shape, and otherwise WKT."""
    corners = shapely.get_coordinates(shape)[:-1]
    for name, model in _CORNERS.items():
        if len(corners) == len(model):
            along, across, centre = np.linalg.lstsq(np.c_[model, np.ones(len(model))], corners)[0].tolist()
            turn = math.degrees(math.atan2(along[1], along[0]))
            x, y, width, depth, angle = (round(n, 6) for n in (*centre, math.hypot(*along), math.hypot(*across), turn))
            if min(width, depth) > 0.001 and measured_outline(name, (x, y), width, depth, angle) == shape:
                return {"x": x, "y": y, "width": width, "depth": depth, "angle": angle, "shape": name}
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
