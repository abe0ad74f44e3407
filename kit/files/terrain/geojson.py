"""Terrain as GeoJSON: in table coordinates, or a real map that is shrunk to fit a table."""

import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from kit.files.disk import decode
from kit.files.json_files import JsonFormat, Members
from kit.files.problems import Problems, Unclear, first_few
from kit.files.quantities import ratio, unit_named
from kit.files.sheets.cells import File
from kit.files.sheets.columns import Context, Reading, length_unit, size, title
from kit.files.sheets.reading import MOST_ROWS
from kit.files.terrain.pieces import Entry, TerrainFile
from kit.files.terrain.sheet import DEEPEST
from kit.play.names import fold, listed
from kit.play.objections import BadFile
from kit.table.geometry.shapes import FURTHEST, MOST_CORNERS, fitting, from_geojson, mended, scaled, sound, widened
from kit.table.table import MOST_PIECES, Piece, Table
from kit.table.units import Unit

LEAST_LARGEST = 2  # units: a map that spans less is probably in degrees
SPECK = 0.1  # and so is one with no piece as large as this
MARGIN = 0.02  # of the table, left bare round a fitted map

_AREAS, _LINES = ("Polygon", "MultiPolygon"), ("LineString", "MultiLineString")
_TYPES = (*_AREAS, *_LINES, "Point", "MultiPoint", "GeometryCollection")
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


# OpenStreetMap's tags, as the kinds that they stand for. The first that fits is taken, and "*" is any value.
TAGS = (
    ("building", "*",                                                          "building"),
    ("natural",  "wood tree_row",                                              "wood"),
    ("landuse",  "forest orchard",                                             "wood"),
    ("landuse",  "farmland vineyard allotments",                               "crops"),
    ("landuse",  "residential farmyard",                                       "village"),
    ("waterway", "river stream canal riverbank",                               "river"),
    ("water",    "river stream canal",                                         "river"),
    ("waterway", "wadi",                                                       "wadi"),
    ("natural",  "water",                                                      "water"),
    ("landuse",  "reservoir basin",                                            "water"),
    ("natural",  "wetland",                                                    "marsh"),
    ("natural",  "sand dune beach",                                            "soft sand"),
    ("natural",  "scrub heath scree bare_rock",                                "uneven ground"),
    ("natural",  "hill",                                                       "hill"),
    ("natural",  "cliff",                                                      "escarpment"),
    ("highway",  "motorway trunk primary secondary tertiary unclassified road", "road"),
    ("highway",  "residential living_street service track",                    "road"),
    ("railway",  "rail narrow_gauge light_rail",                               "railway"),
    ("barrier",  "wall city_wall hedge",                                       "wall"),
)  # fmt: skip
# For a line with no width of its own: inches on a six-foot table, by its tag or else its kind.
WIDTHS = {"road": 1.5, "track": 1, "service": 1, "river": 2.5, "stream": 1, "wadi": 3, "railway": 1, "wall": 0.4}
WIDTHS |= {"escarpment": 1.5, "tree_row": 1}
_MAP_TYPES = (None, "node", "way", "relation", "multipolygon", "boundary")  # which name no kind of terrain
_MAP_KEYS = {key for key, *_ in TAGS} | {"@id", "osm id", "amenity", "leisure", "boundary", "power", "man made"}


class _Feature(NamedTuple):
    number: int
    properties: dict[str, Any]
    shape: Geometry

    @property
    def place(self) -> str:
        return _place(self.number, self.properties)


def _tagged(properties: dict[str, Any]) -> tuple[str, str]:
    """The kind that a feature's tags stand for and the tag's value; both empty if there is none."""
    for key, values, kind in TAGS:
        value = str(properties.get(key) or "no").lower().removesuffix("_link")
        if value != "no" and (values == "*" or value in values.split()):
            return kind, value
    return "", ""


def _is_from_a_map(properties: dict[str, Any]) -> bool:
    return any(properties.get(key) for key in _MAP_KEYS) and not (properties.get("kind") or properties.get("terrain"))


def _kind(properties: dict[str, Any], context: Context) -> Any:
    if _is_from_a_map(properties) and (kind := _tagged(properties)[0]):
        return kind
    return _value(properties, context, title, "kind", "terrain", "type")


def _usual_width(properties: dict[str, Any]) -> float | None:
    kind, tag = _tagged(properties) if _is_from_a_map(properties) else (fold(str(properties.get("kind"))), "")
    return WIDTHS.get(tag) or WIDTHS.get(kind)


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


def read_geojson(
    file: File, unit: Unit, fit: Table | None, kind: str, most: int, of_a_table: bool = False
) -> TerrainFile:
    """A piece for each area, and for each line that has a width. `kind` is for those that have none.

    What looks like longitude and latitude is refused, unless it is to `fit` a table or is said to be `of_a_table`.
    """
    document, terrain = _parsed(file), TerrainFile(Problems(file.name))
    features = list(_usable(document, terrain.problems))
    context = Context(unit)
    with terrain.problems.checking(0, "unit"):
        context = Context(unit, _value(document, context, length_unit, "unit", "units") or _unit_of(features))
    with terrain.problems.checking(0, "table"):
        table = document.get("table") if isinstance(document.get("table"), dict) else {}
        sizes = [
            {f"table {key}": value for key, value in dict(table or {}).items()},
            *(each.properties for each in features),
        ]
        given = next((each for each in sizes if each.get("table width") and each.get("table depth")), {})
        width, depth = (_value(given, context, size, f"table {side}") for side in ("width", "depth"))
        terrain.size = (width, depth) if width and depth else None
    terrain.units = {context.stated}
    terrain.require_at_most(min(most, MOST_PIECES), sum(not each.properties.get("part of") for each in features))
    shapes = _placed([each.shape for each in features], document, terrain, context, fit, of_a_table)
    surface = fit.shape if fit else shapely.box(0, 0, *terrain.size or (FURTHEST, FURTHEST))
    entries = []
    for feature, shape in zip(features, shapes, strict=True):
        with terrain.problems.checking(feature.number, feature.place):
            entries.append(_entry(feature._replace(shape=shape), context, kind, fit, surface))
    terrain.gather(entries, renaming=True)
    kindless = sum(not _kind(each.properties, context) for each in features)
    terrain.note_kindless(kindless, kind, "feature", "property called kind")
    return terrain


def _unit_of(features: list[_Feature]) -> str | None:
    """The unit in the features' properties, which mapping programs keep when they drop the file's own."""
    units = sorted({unit_named(str(each.properties.get("unit"))[:20]) or "" for each in features} & {"in", "cm", "mm"})
    if units[1:]:
        raise Unclear(f"Its features are in {listed(units)}. Convert them all to one.")
    return units[0] if units else None


def _parsed(file: File) -> dict[str, Any]:
    document = _JSON.read(decode(file.content), file.name, _in_one_case, parse_int=float)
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
        if isinstance(tags := properties.get("tags"), dict):
            properties = tags | properties
        with problems.checking(number, place := _place(number, properties)):
            shape = _geometry(
                member if _type(member) in _TYPES or not isinstance(member, dict) else member.get("geometry")
            )
            kept, spare = _sorted_out(shape, properties)
            left_out += [f"{place} {why}" for why in spare]
            if kept is not None:
                found = True
                yield _Feature(number, properties, kept)
    listing = first_few(left_out)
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
    damaged = "Its coordinates are damaged, or too few. Draw it again, with three corners or more."
    shape = shapely.force_2d(from_geojson(given, damaged))
    if not (abs(shapely.get_coordinates(shape)) < 1e12).all():
        raise Unclear("A corner is missing, infinite or huge. Give it plain numbers.")
    return None if shape.is_empty else shape


def _sorted_out(shape: Geometry | None, properties: dict[str, Any]) -> tuple[Geometry | None, list[str]]:
    """What can be terrain, and why the rest can't."""
    if shape is None:
        return None, ["has no geometry"]
    if _is_from_a_map(properties):
        if not _tagged(properties)[0] and properties.get("type") in _MAP_TYPES:
            return None, ["has no tag that is known here"]
        is_ring = shape.geom_type == "LineString" and shape.is_closed and len(shape.coords) > 3
        if is_ring and not _usual_width(properties):
            return shapely.Polygon(shape), []
    has_width = properties.get("width") or _usual_width(properties)
    if properties.get("part of") or shape.geom_type in _AREAS or (shape.geom_type in _LINES and has_width):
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
    shapes: list[Geometry],
    document: dict[str, Any],
    terrain: TerrainFile,
    context: Context,
    fit: Table | None,
    of_a_table: bool,
) -> list[Geometry]:
    """The shapes in table coordinates."""
    bounds = shapely.bounds(shapes)
    low, high = bounds[:, :2].min(axis=0), bounds[:, 2:].max(axis=0)
    areas = bounds[shapely.get_dimensions(shapes) == 2]
    largest = np.max(areas[:, 2:] - areas[:, :2] if len(areas) else high - low)
    small = largest < LEAST_LARGEST and (max(high - low) < LEAST_LARGEST or largest < SPECK or min(low) < -1)
    on_the_globe = (np.maximum(-low, high) <= (180, 90)).all()
    degrees = not context.stated and on_the_globe and (small or re.search("4326|CRS84", str(document.get("crs"))))
    # One slip in one corner doesn't make a map of a table.
    metres = not context.stated and np.median(abs(shapely.get_coordinates(shapes)).max(axis=1)) > FURTHEST / 100
    terrain.real_map = bool(degrees or metres)
    if fit:
        squeeze = np.array([math.cos(math.radians((low[1] + high[1]) / 2)) if degrees else 1, 1])
        table = np.array([fit.width, fit.depth])
        onto = fitting([low * squeeze, high * squeeze], [table * MARGIN, table * (1 - MARGIN)])
        return list(shapely.transform(shapes, lambda corners: onto(corners * squeeze)))
    mend = "To shrink or stretch a real map onto a table, pass fit=kit.Table(72, 48)."
    if degrees and not of_a_table:
        mend += ' If they are on a table already, give a feature the property "unit", as "in" or "cm".'
        raise BadFile(f"{terrain.problems.name}: its coordinates look like longitude and latitude. {mend}")
    if metres:
        raise BadFile(
            f"{terrain.problems.name}: its coordinates are too large for a table, like a map's metres. {mend}"
        )
    return [scaled(shape, context.scale()) for shape in shapes]


def _entry(feature: _Feature, context: Context, usual_kind: str, fit: Table | None, surface: Geometry) -> Entry:
    properties, shape = feature.properties, _rewound(feature.shape, str(feature.properties.get("reversed rings")))
    name = _value(properties, context, title, "name", "title", "label")
    kind = _kind(properties, context) or usual_kind
    owner = _value(properties, context, title, "part of")
    if fit and shapely.get_num_coordinates(shape) > MOST_CORNERS / 10:
        shape = shape.simplify(fit.width / 5000)
    if shape.geom_type in _LINES and not owner:
        inch = max(fit.width, fit.depth) / 72 if fit else ratio("in", context.wanted)
        if properties.get("width") and not (fit and _is_from_a_map(properties) and _usual_width(properties)):
            width = _value(properties, context, size, "width")
        else:  # a real map's widths are in metres, and too fine to play on
            width = (_usual_width(properties) or 0) * inch
        if not width:
            raise Unclear("It is a line, and its width is no number. Give it one, such as 2.")
        strip = widened(sound(shape), width)
        shape = strip.intersection(surface) if surface.covers(shape) and not surface.covers(strip) else strip
    return Entry(
        feature.number,
        feature.place,
        name,
        kind,
        sound(mended(shape)),
        owner,
        side=_value(properties, context, title, "side"),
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
    """A feature a line, with the unit and the table's size both as foreign members and as properties."""
    # Mapping programs drop foreign members, but keep properties.
    shared = {"unit": unit} | dict(zip(("table width", "table depth"), table_size or (), strict=False))
    lines = []
    for piece in pieces:
        own = {"name": piece.name, "kind": piece.kind} | ({"side": piece.side} if piece.side else {})
        lines.append(_feature(own | shared, piece.shape))
        lines += [_feature({"kind": part.kind, "part of": piece.name} | shared, part.shape) for part in piece.parts]
    head: dict[str, object] = {"type": "FeatureCollection", "unit": unit}
    if table_size:
        head["table"] = {"width": table_size[0], "depth": table_size[1]}
    return (json.dumps(head)[:-1] + ', "features": [\n' + ",\n".join(lines) + "\n]}\n").encode()


def _feature(properties: Mapping[str, object], shape: Geometry) -> str:
    """Rings follow the right-hand rule. Those that are reversed for it are listed, so as to be read back exactly."""
    written = shapely.orient_polygons(shape)
    before, after = (shapely.is_ccw(shapely.get_rings(shapely.get_parts(each))) for each in (shape, written))
    if numbers := " ".join(map(str, np.flatnonzero(before != after))):
        properties = {**properties, "reversed rings": numbers}
    feature = {"type": "Feature", "properties": properties, "geometry": written.__geo_interface__}
    return json.dumps(feature, ensure_ascii=False)


def _rewound(shape: Geometry, numbers: str) -> Geometry:
    """An area with some of its rings, counted from 0, running the other way."""
    if shape.geom_type not in _AREAS or not (wanted := re.findall(r"(?<![.\d])\d+", numbers)):
        return shape
    rings = enumerate(shapely.get_rings(shapely.get_parts(shape)))
    corners = [shapely.get_coordinates(ring)[:: -1 if str(number) in wanted else 1] for number, ring in rings]
    return shapely.transform(shape, lambda _: np.vstack(corners))
