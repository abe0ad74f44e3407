"""Ready-made pieces, for a player who has not drawn their own."""

from collections.abc import Iterable

import shapely
from shapely import Geometry

from kit.games.flames_of_war.rules.house_rules import inch
from kit.games.flames_of_war.rules.kinds import Outline, TerrainKind
from kit.games.flames_of_war.terrain.kinds import SHIPPED
from kit.play.checked import Point
from kit.play.names import choose, unused
from kit.table.design.plan import Cut, ReadyMade
from kit.table.table import Piece, Table
from kit.table.units import Unit


def ready_made(kind: TerrainKind) -> ReadyMade:
    """A kind's usual piece, in inches."""
    cut = {Outline.PATCH: Cut.PATCH, Outline.EDGE_TO_EDGE: Cut.STRIP}.get(kind.outline, Cut.BLOCK)
    through = kind.outline is Outline.EDGE_TO_EDGE
    return ReadyMade(cut, kind.width, kind.depth, line=kind.outline.is_line, through=through)


# fmt: off
STOCK = {name: ready_made(kind) for name, kind in SHIPPED.items()} | {
    "wadi":          ReadyMade(Cut.STRIP, 17, 4),
    "escarpment":    ReadyMade(Cut.STRIP, 18, 2),
    "oasis":         ReadyMade(Cut.PATCH, 6, 4.5),
    "wreckage":      ReadyMade(Cut.PATCH, 9, 6),
    "uneven ground": ReadyMade(Cut.PATCH, 9, 6),
    "village":       ReadyMade(Cut.PATCH, 7.5, 7),
}
"""In inches."""
# fmt: on


def stock_piece(table: Table, kind: str, at: Point, angle: float = 0, scale: float = 1) -> Piece:
    """A piece of the usual size and a natural outline, with a name that the table hasn't used."""
    kind = choose(kind, STOCK, "kind of terrain")
    name = unused(kind.capitalize(), (piece.name for piece in table))
    piece = Piece(name, kind, STOCK[kind].scaled(scale * inch(table.unit)).outline(name))
    return piece.moved((at[0] - piece.centre[0], at[1] - piece.centre[1]), angle)


def stock_table(rows: Iterable[tuple[str, str, Geometry, Point, float]], unit: str) -> Table:
    """A table of 72 × 48 in or 180 × 120 cm, from each piece's name, kind, outline, centre in inches and angle."""
    scale, pieces = inch(Unit(unit)), []
    for name, kind, outline, at, angle in rows:
        shape = Piece(name, kind, outline).moved(at, angle).shape
        pieces.append(Piece(name, kind, shapely.transform(shape, lambda corners: (corners * scale).round(2))))
    return Table(72 * scale, 48 * scale, Unit(unit), tuple(pieces))
