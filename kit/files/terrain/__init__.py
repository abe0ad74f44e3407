"""Terrain and collections, from and to sheets and GeoJSON, and from SVG. It may use `kit.files.sheets`."""

from collections.abc import Iterable

from kit.files.disk import FilePath, ending_of, write_bytes
from kit.files.sheets.cells import File, Source, fetched
from kit.files.sheets.columns import distance, size
from kit.files.sheets.reading import read_sheet
from kit.files.sheets.writing import ENDINGS, records, sheet_bytes
from kit.files.terrain.geojson import geojson_bytes, is_json, read_geojson
from kit.files.terrain.pieces import NO_KIND, TerrainFile
from kit.files.terrain.sheet import COLLECTION, PLACE, SIZE, TERRAIN, outline_cells, pieces_in
from kit.files.terrain.svg import is_svg, read_svg
from kit.play.checked import instance
from kit.play.names import require_unique
from kit.play.objections import impossible
from kit.table.table import MOST_OWNED, MOST_PIECES, Piece, Table, scaled_piece
from kit.table.units import Unit

TERRAIN_ENDINGS = (*ENDINGS, ".geojson")


def read_terrain(path: Source, unit: str = "in", *, sheet: str | None = None, fit: Table | None = None) -> list[Piece]:
    """The pieces in a CSV, Excel, GeoJSON or SVG file or a DataFrame, measured in `unit`, as its bare numbers are.

    `sheet` names one of several worksheets. With `fit`, a GeoJSON map of a real place is scaled onto that table.
    """
    terrain = parse_terrain(path, Unit(unit) if fit is None else instance(fit, Table, "fit").unit, sheet, fit)
    terrain.problems.warn()
    return terrain.pieces


def read_collection(path: Source, unit: str = "in", *, sheet: str | None = None) -> list[Piece]:
    """The pieces that a player owns, measured in `unit`: as `read_terrain`, but with a count and no need of a place."""
    terrain = parse_terrain(path, Unit(unit), sheet, owned=True)
    terrain.problems.warn()
    return terrain.pieces


def write_terrain(table_or_pieces: Table | Iterable[Piece], path: FilePath, unit: str | None = None) -> None:
    """Write a table or a collection to a .csv, .xlsx or .geojson file, which states its unit.

    Loose pieces are taken to be measured in `unit`, or in inches. A table is converted to it.
    """
    write_bytes(path, terrain_bytes(table_or_pieces, path, unit))


def parse_terrain(
    source: Source,
    unit: Unit,
    worksheet: str | None = None,
    fit: Table | None = None,
    kind: str = NO_KIND,
    of_a_table: bool = False,
    owned: bool = False,
) -> TerrainFile:
    """The pieces in any sort of file: those on a table, or those that are `owned`."""
    most, what, columns = (MOST_OWNED, "collection", COLLECTION) if owned else (MOST_PIECES, "terrain", TERRAIN)
    if isinstance(file := fetched(source), File) and is_json(file):
        return read_geojson(file, unit, fit, kind, most, of_a_table)
    if fit:
        raise impossible("Terrain", "Only a GeoJSON map is fitted to a table. Leave fit out for a sheet or SVG.")
    if isinstance(file, File) and is_svg(file):
        return read_svg(file, unit, kind, most)
    return pieces_in(read_sheet(file, what, columns, unit, worksheet), owned)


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
        rows.append({"name": piece.name, "kind": piece.kind, "side": piece.side, **outline_cells(piece.shape)})
        rows += [{"kind": part.kind, "part of": piece.name, **outline_cells(part.shape)} for part in piece.parts]
    rows[0] |= dict(zip(("table width", "table depth"), table_size or (), strict=False))
    used = [c for c in TERRAIN if c in (*PLACE, *SIZE) or any(row.get(c.name) is not None for row in rows)]
    headers = {c.name: c.name + (f" ({wanted})" if c.read in (distance, size) else "") for c in used}
    return sheet_bytes(records(rows, headers), path)
