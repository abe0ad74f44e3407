"""Terrain and collections, from and to sheets and GeoJSON."""

from collections.abc import Iterable

from shapely import Geometry

from kit.files.columns import UNIT, Column, angle, count, distance, size, title
from kit.files.disk import FilePath, ending_of, write_bytes
from kit.files.geojson import NO_KIND, geojson_bytes, is_json, read_geojson
from kit.files.grids import File, Source, fetched
from kit.files.outlines import Shape, measured_outline, outline_cells, read_shape
from kit.files.reading import Row, Sheet, read_sheet
from kit.files.sheets import ENDINGS, records, sheet_bytes
from kit.files.survey import Entry, Survey
from kit.play.checked import instance
from kit.play.names import require_unique
from kit.play.objections import impossible
from kit.table.design.plan import MOST_OWNED
from kit.table.table import MOST_PIECES, Piece, Table, scaled_piece
from kit.table.units import Unit

TERRAIN_ENDINGS = (*ENDINGS, ".geojson")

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
    Column("table width", size),
    Column("table depth", size),
    UNIT,
)
COLLECTION = (*TERRAIN, count(0, MOST_OWNED))


def read_terrain(path: Source, unit: str = "in", *, sheet: str | None = None, fit: Table | None = None) -> list[Piece]:
    """The pieces in a CSV, xlsx or GeoJSON file or a DataFrame, measured in `unit`, as its bare numbers are.

    `sheet` names one of several worksheets. With `fit`, a GeoJSON map of a real place is scaled onto that table.
    """
    survey = survey_terrain(path, Unit(unit) if fit is None else instance(fit, Table, "fit").unit, sheet, fit)
    survey.findings.warn()
    return survey.pieces


def read_collection(path: Source, unit: str = "in", *, sheet: str | None = None) -> list[Piece]:
    """The pieces that a player owns, measured in `unit`: as `read_terrain`, but with a count and no need of a place."""
    survey = survey_collection(path, Unit(unit), sheet)
    survey.findings.warn()
    return survey.pieces


def write_terrain(table_or_pieces: Table | Iterable[Piece], path: FilePath, unit: str | None = None) -> None:
    """Write a table or a collection to a .csv, .xlsx or .geojson file, which states its unit.

    Loose pieces are taken to be measured in `unit`, or in inches. A table is converted to it.
    """
    write_bytes(path, terrain_bytes(table_or_pieces, path, unit))


def survey_terrain(
    source: Source, unit: Unit, worksheet: str | None = None, fit: Table | None = None, kind: str = NO_KIND
) -> Survey:
    if isinstance(file := fetched(source), File) and is_json(file):
        return read_geojson(file, unit, fit, kind, MOST_PIECES)
    if fit:
        raise impossible("Terrain", "Only a GeoJSON map is fitted to a table. Leave fit out for a sheet.")
    return _surveyed(read_sheet(file, "terrain", TERRAIN, unit, worksheet), owned=False)


def survey_collection(source: Source, unit: Unit, worksheet: str | None = None) -> Survey:
    if isinstance(file := fetched(source), File) and is_json(file):
        return read_geojson(file, unit, None, NO_KIND, MOST_OWNED)
    return _surveyed(read_sheet(file, "collection", COLLECTION, unit, worksheet), owned=True)


def _surveyed(sheet: Sheet, owned: bool) -> Survey:
    pieces = [row for row in sheet.rows if not row["part of"]]
    measures = SIZE if owned else (*PLACE, *SIZE)
    spelt_out = all("(" in str(row.cells.get("shape")) for row in pieces)
    sheet.require([*[NAME] * (not owned), *measures * (not spelt_out)])
    survey = Survey(sheet.findings, sheet.units)
    sizes = ((row["table width"], row["table depth"]) for row in sheet.rows)
    survey.size = next((each for each in sizes if all(each)), None)
    survey.require_at_most(MOST_OWNED if owned else MOST_PIECES, sum(map(_copies, pieces)))
    entries = []
    for row in sheet.rows:
        if not (owned or row["part of"]):
            row.require("name", mend="Give the piece one.")
        shape = _outline(row, [column.name for column in measures], owned)
        kind = row["kind"] if row.sound else None
        entries.append(Entry(row.number, row.place(), row["name"], kind, shape, row["part of"], _copies(row)))
    survey.gather(entries, renaming=owned)
    return survey


def _copies(row: Row) -> int:
    return int(row.given("count").get("count", 1))


def _outline(row: Row, measures: list[str], owned: bool) -> Geometry | None:
    shape = row["shape"]
    if isinstance(shape, Geometry):
        west, south, east, north = shape.bounds
        astray = len(row.given("x", "y")) == 2 and not (west <= row["x"] <= east and south <= row["y"] <= north)
        if row["angle"] or (astray and not owned):
            row.findings.notes.append(f"Row {row.number} lies where its WKT says, whatever its x, y and angle.")
        return shape
    whole_piece = row["part of"] and not row.given("x", "y", "width", "depth", "shape")
    if whole_piece or (row.cells.get("shape", "") != "" and "shape" not in row.values):
        return None
    row.require(*measures, mend="Type a number.")
    if not row.sound:
        return None
    centre = row["x"] or 0, row["y"] or 0
    return measured_outline(shape or Shape.RECTANGLE, centre, row["width"], row["depth"], row["angle"] or 0)


def terrain_bytes(thing: Table | Iterable[Piece], path: FilePath, unit: str | None = None) -> bytes:
    """The content of a file of this name."""
    if isinstance(thing, str) or not isinstance(thing, Iterable):
        mend = "A game's is game.state.table, and the path goes second."
        raise impossible("Terrain", f"Give a table or some pieces, not {thing!r:.40}. {mend}")
    own = Unit(getattr(thing, "unit", unit or Unit.INCH))
    wanted = Unit(unit or own)
    factor = own.mm / wanted.mm
    pieces = [scaled_piece(instance(piece, Piece, "each piece"), factor) for piece in getattr(thing, "pieces", thing)]
    if not pieces:
        raise impossible("Terrain", "There are no pieces to write. Add some first.")
    require_unique((piece.name for piece in pieces), "pieces")
    table_size = (thing.width * factor, thing.depth * factor) if isinstance(thing, Table) else None
    if ending_of(path, TERRAIN_ENDINGS) == ".geojson":
        return geojson_bytes(pieces, wanted, table_size)
    rows: list[dict[str, object]] = []
    for piece in pieces:
        rows.append({"name": piece.name, "kind": piece.kind, **outline_cells(piece.shape)})
        rows += [{"kind": part.kind, "part of": piece.name, **outline_cells(part.shape)} for part in piece.parts]
    rows[0] |= dict(zip(("table width", "table depth"), table_size or (), strict=False))
    used = [c for c in TERRAIN if c in (*PLACE, *SIZE) or any(c.name in row for row in rows)]
    headers = {c.name: c.name + f" ({wanted})" * (c.read in (distance, size)) for c in used}
    return sheet_bytes(records(rows, headers), path)
