"""Pieces that mark a place on the table, and are not terrain."""

from kit.table.table import DEPLOYMENT_AREA, Piece, Table

OBJECTIVE = "objective"
MARKERS = frozenset({DEPLOYMENT_AREA, OBJECTIVE})


def terrain_of(table: Table) -> list[Piece]:
    """Every piece but the markers."""
    return [piece for piece in table if piece.kind not in MARKERS]
