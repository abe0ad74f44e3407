"""Terrain as GeoJSON: in table coordinates, or a real map that is shrunk to fit a table."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from kit.files.disk import decode
from kit.files.json_files import JsonFormat, Members
from kit.files.problems import Problems, Unclear
from kit.files.sheets.cells import File
from kit.files.sheets.columns import Context, Reading, length_unit, size, title
from kit.files.sheets.reading import MOST_ROWS
from kit.files.terrain.pieces import Entry, TerrainFile
from kit.files.terrain.sheet import DEEPEST
from kit.play.names import counted, fold, listed
from kit.play.objections import BadFile
from kit.table.geometry.shapes import FURTHEST, fitting, scaled, sound, widened
from kit.table.table import MOST_PIECES, Piece, Table
from kit.table.units import Unit

NO_KIND = "terrain"
LEAST_LARGEST = 2  # if no piece spans this many units, they are probably degrees
MARGIN = 0.02  # of the table, left bare round a fitted map
MOST_LISTED = 20

_AREAS, _LINES = ("Polygon", "MultiPolygon"), ("LineString", "MultiLineString")
_TYPES = (*_AREAS, *_LINES, "Point", "MultiPoint", "GeometryCollection")
_KIND = ("kind", "terrain", "type")
_READ = {
    "type",
    "features",
    "geometry",
    "coordinates",
    "properties",
    "name",
    "kind",
    "width",
    "part of",
    "unit",
    "side",
}
_JSON = JsonFormat(
    "GeoJSON", "map", "type", "Export the map as a GeoJSON FeatureCollection.", "Save it again.", DEEPEST
)


class _Feature(NamedTuple):
    number: int
    properties: dict[str, Any]
    shape: Geometry

    @property
    def place(self) -> str:
        return _place(self.number, self.properties)


def _place(number: int, properties: dict[str, Any]) -> str:
    name = "".join(filter(str.isprintable, str(properties.get("name") or "")[:40]))
    return f"feature {number} ({name})" if name else f"feature {number}"


def is_save(file: File) -> bool:
    """Whether an upload is meant for a save: a file that says so, or any JSON that isn't GeoJSON."""
    text = decode(file.content)
    mapped = re.search(r'(?i)"type"\s*:\s*"(Feature|Geometry|(Multi)?(Polygon|LineString|Point))', text)
    return bool(re.search(r'"zerzura"\s*:', text)) or (file.name.lower().endswith(".json") and not mapped)


def is_json(file: File) -> bool:
    return bool(re.match(r'\s*(\[\s*)*{\s*["}]', decode(file.content[:400]))) or file.name.lower().endswith("json")


def read_geojson(file: File, unit: Unit, fit: Table | None, kind: str, most: int) -> TerrainFile:
    """A piece for each area, and for each line with a `width`. `kind` is for those that have none."""
    document, terrain = _parsed(file), TerrainFile(Problems(file.name))
    context = Context(unit)
    with terrain.problems.checking(0, "unit"):
        context = Context(unit, _value(document, context, length_unit, "unit", "units"))
    with terrain.problems.checking(0, "table"):
        if isinstance(table := document.get("table"), dict):
            width, depth = (_value(table, context, size, side) for side in ("width", "depth"))
            terrain.size = (width, depth) if width and depth else None
    terrain.units = {context.stated}
    features = list(_usable(document, terrain.problems))
    terrain.require_at_most(min(most, MOST_PIECES), sum(not each.properties.get("part of") for each in features))
    shapes = _placed([each.shape for each in features], document, terrain, context, fit)
    entries = []
    for feature, shape in zip(features, shapes, strict=True):
        with terrain.problems.checking(feature.number, feature.place):
            entries.append(_entry(feature._replace(shape=shape), context, kind, fit))
    terrain.gather(entries, renaming=True)
    terrain.kindless = sum(not _value(each.properties, context, title, *_KIND) for each in features)
    if terrain.kindless and kind == NO_KIND:
        plural = counted(terrain.kindless, "feature has", "features have")
        terrain.problems.notes.append(f"{plural} no property called kind, so the kind is just {NO_KIND!r}.")
    return terrain


def _parsed(file: File) -> dict[str, Any]:
    document = _JSON.read(file.content, file.name, _in_one_case, parse_int=float)
    if isinstance(document, list):
        return {"type": "FeatureCollection", "features": document}
    if isinstance(document, dict) and "zerzura" in document:
        raise BadFile(f"{file.name}: this is a save, not GeoJSON. Open it in the File tab, or with kit.load.")
    if not isinstance(document, dict) or _type(document) not in ("FeatureCollection", "Feature", *_TYPES):
        raise _JSON.foreign(file.name, "it is JSON of another sort")
    return document


def _in_one_case(pairs: Members) -> Members:
    """Keys that aren't read may clash, as a map's "Note" and "note" do."""
    folded = [(fold(key), value) for key, value in pairs]
    return [*dict(reversed(folded)).items(), *((key, value) for key, value in folded if key in _READ)]


def _type(thing: Any) -> str | None:
    typed = fold(str(thing.get("type"))) if isinstance(thing, dict) else ""
    return next((each for each in ("FeatureCollection", "Feature", *_TYPES) if fold(each) == typed), None)


def _usable(document: dict[str, Any], problems: Problems) -> Iterator[_Feature]:
    """The features that can be terrain. The rest are listed in a note."""
    members = document.get("features") if _type(document) == "FeatureCollection" else [document]
    if not isinstance(members, list) or not members:
        raise BadFile(f"{problems.name}: the collection is empty: it has no features. Draw some polygons first.")
    if len(members) > MOST_ROWS:
        raise BadFile(f"{problems.name}: it has over the limit of {MOST_ROWS:,} features. Export a smaller area.")
    left_out: list[str] = []
    found = False
    for number, member in enumerate(members, 1):
        given = member.get("properties") if isinstance(member, dict) else None
        properties = given if isinstance(given, dict) else {}
        with problems.checking(number, place := _place(number, properties)):
            shape = _geometry(
                member if _type(member) in _TYPES or not isinstance(member, dict) else member.get("geometry")
            )
            kept, spare = _sorted_out(shape, properties)
            left_out += [f"{place} {why}" for why in spare]
            if kept is not None:
                found = True
                yield _Feature(number, properties, kept)
    if len(left_out) > MOST_LISTED:
        left_out[MOST_LISTED:] = [f"{len(left_out) - MOST_LISTED} more"]
    listing = listed(left_out)
    if not found:
        problems.raise_faults()
        raise BadFile(f"{problems.name}: nothing in it can be terrain: {listing}. Draw each piece as a polygon.")
    if left_out:
        problems.notes.append(f"Left out, as they can't be terrain: {listing}.")


def _geometry(given: Any) -> Geometry | None:
    if given is None:
        return None
    if _type(given) not in _TYPES:
        raise Unclear("Its geometry is of no type that GeoJSON has. Draw it again as a Polygon.")
    try:
        with np.errstate(all="ignore"):
            shape = shapely.force_2d(shapely.geometry.shape(given))
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, shapely.errors.ShapelyError):
        raise Unclear("Its coordinates are damaged, or too few. Draw it again, with three corners or more.") from None
    if not (abs(shapely.get_coordinates(shape)) < 1e12).all():
        raise Unclear("A corner is missing, infinite or huge. Give it plain numbers.")
    return None if shape.is_empty else shape


def _sorted_out(shape: Geometry | None, properties: dict[str, Any]) -> tuple[Geometry | None, list[str]]:
    """What can be terrain, and why the rest can't."""
    if shape is None:
        return None, ["has no geometry"]
    if (
        properties.get("part of")
        or shape.geom_type in _AREAS
        or (shape.geom_type in _LINES and properties.get("width"))
    ):
        return shape, []
    if shape.geom_type != "GeometryCollection":
        return None, ["is a line with no width property" if shape.geom_type in _LINES else "is a point"]
    members = [shape]
    while any(each.geom_type.startswith(("Multi", "Geometry")) for each in members):
        members = list(shapely.get_parts(members))
    areas = [each for each in members if each.geom_type == "Polygon" and not each.is_empty]
    whole = shapely.MultiPolygon(areas) if areas[1:] else next(iter(areas), None)
    return whole, ["has points or lines"] if len(areas) < len(members) else []


def _placed(
    shapes: list[Geometry], document: dict[str, Any], terrain: TerrainFile, context: Context, fit: Table | None
) -> list[Geometry]:
    """The shapes in table coordinates."""
    bounds = shapely.bounds(shapes)
    low, high = bounds[:, :2].min(axis=0), bounds[:, 2:].max(axis=0)
    areas = bounds[shapely.get_dimensions(shapes) == 2]
    small = np.max(areas[:, 2:] - areas[:, :2] if len(areas) else high - low) < LEAST_LARGEST
    on_the_globe = (np.maximum(-low, high) <= (180, 90)).all()
    degrees = not context.stated and on_the_globe and (small or re.search("4326|CRS84", str(document.get("crs"))))
    terrain.real_map = bool(degrees or (not context.stated and np.maximum(-low, high).max() > FURTHEST / 100))
    if fit:
        squeeze = np.array([math.cos(math.radians((low[1] + high[1]) / 2)) if degrees else 1, 1])
        table = np.array([fit.width, fit.depth])
        onto = fitting([low * squeeze, high * squeeze], [table * MARGIN, table * (1 - MARGIN)])
        return list(shapely.transform(shapes, lambda corners: onto(corners * squeeze)))
    mend = "To shrink or stretch a real map onto a table, pass fit=kit.Table(72, 48)."
    if degrees:
        doubt = (
            f"Its coordinates look like longitude and latitude, but are read as {context.wanted.plural} on the table."
        )
        terrain.problems.notes.append(f"{doubt} {mend}")
    elif terrain.real_map:
        raise BadFile(
            f"{terrain.problems.name}: its coordinates are too large for a table, like a map's metres. {mend}"
        )
    return [scaled(shape, context.scale()) for shape in shapes]


def _entry(feature: _Feature, context: Context, usual_kind: str, fit: Table | None) -> Entry:
    properties, shape = feature.properties, feature.shape
    name = _value(properties, context, title, "name", "title", "label")
    kind = _value(properties, context, title, *_KIND) or usual_kind
    owner = _value(properties, context, title, "part of")
    if shape.geom_type in _LINES and not owner:
        if not (width := _value(properties, context, size, "width")):
            raise Unclear("It is a line, and its width is no number. Give it one, such as 2.")
        shape = widened(sound(shape), width)
        shape = shape.intersection(fit.shape) if fit else shape
    return Entry(
        feature.number, feature.place, name, kind, sound(shape), owner, side=_value(properties, context, title, "side")
    )


def _value(members: dict[str, Any], context: Context, read: Reading, *keys: str) -> Any:
    """The first of some members that is given."""
    for key in keys:
        if (value := members.get(key)) is not None and str(value).strip():
            try:
                return read(value if isinstance(value, float) and math.isfinite(value) else _text(value), context)
            except Unclear as error:
                raise Unclear(f"Its {key} is {value!r:.40}. {error}") from None
    return None


def _text(value: object) -> str:
    if isinstance(value, dict | list):
        raise Unclear("Give it one plain value.")
    return str(value).strip()


def geojson_bytes(pieces: Sequence[Piece], unit: Unit, table_size: tuple[float, float] | None) -> bytes:
    """A feature a line, with the unit and the table's size as foreign members."""
    features = []
    for piece in pieces:
        features.append(
            ({"name": piece.name, "kind": piece.kind} | ({"side": piece.side} if piece.side else {}), piece.shape)
        )
        features += [({"kind": part.kind, "part of": piece.name}, part.shape) for part in piece.parts]
    lines = (
        json.dumps(
            {"type": "Feature", "properties": properties, "geometry": shape.__geo_interface__}, ensure_ascii=False
        )
        for properties, shape in features
    )
    head: dict[str, object] = {"type": "FeatureCollection", "unit": unit}
    if table_size:
        head["table"] = {"width": table_size[0], "depth": table_size[1]}
    return (json.dumps(head)[:-1] + ', "features": [\n' + ",\n".join(lines) + "\n]}\n").encode()
