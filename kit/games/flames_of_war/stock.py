"""Ready-made pieces, for a player who has not drawn their own."""

from kit.games.flames_of_war.ground import KINDS
from kit.games.flames_of_war.measures import inch
from kit.play.checked import Point
from kit.play.names import choose, unused
from kit.table.geometry import rectangle
from kit.table.outlines import blob, ribbon
from kit.table.table import Piece, Table

STRIPS = {"wadi": (17, 4), "escarpment": (18, 2), "road": (24, 2), "river": (24, 3)}
BLOCKS = {"building": (3, 2.5), "wall": (8, 0.4), "crops": (8, 6)}
PATCHES = {"oasis": (6, 4.5), "village": (7.5, 7), "hill": (12, 8), "palm grove": (6, 4)}
PATCH = (9, 6)


def stock_piece(table: Table, kind: str, at: Point, angle: float = 0, scale: float = 1) -> Piece:
    """A piece of the usual size and a natural outline, with a name that the table hasn't used."""
    kind = choose(kind, KINDS, "kind of terrain")
    width, depth = (side * scale * inch(table.unit) for side in (STRIPS | BLOCKS | PATCHES).get(kind, PATCH))
    name = unused(kind.capitalize(), (piece.name for piece in table))
    if kind in BLOCKS:
        outline = rectangle((0, 0), width, depth)
    else:
        outline = (ribbon if kind in STRIPS else blob)(width, depth, seed=name)
    piece = Piece(name, kind, outline)
    return piece.moved((at[0] - piece.centre[0], at[1] - piece.centre[1]), angle)
