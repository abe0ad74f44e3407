"""A `Piece` as this game reads it: its type, a Terrained Hill's slope, and a hill's ridge."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import shapely
from shapely import Geometry

from kit.games.mortem.terrain import SLOPES, Going, Screen, Terrain
from kit.play.names import choose
from kit.play.objections import impossible
from kit.table.table import Part, Piece

RIDGE = "ridge"
RIDGE_SHARE = 0.6  # of the hill's length


def slope_of(piece: Piece) -> Terrain | None:
    """The terrain on a Terrained Hill, which is a part of that kind."""
    return next((Terrain(part.kind) for part in piece.parts if part.kind in SLOPES), None)


def kinds_of(piece: Piece) -> tuple[Terrain, ...]:
    """Every row of the terrain table that applies to a piece."""
    slope = slope_of(piece)
    return (Terrain(piece.kind), slope) if slope else (Terrain(piece.kind),)


def going_of(piece: Piece) -> Going:
    return kinds_of(piece)[-1].row.going


def is_hill(piece: Piece) -> bool:
    return any(kind.row.screen is Screen.RIDGE for kind in kinds_of(piece))


def ridge_of(piece: Piece) -> Geometry:
    """The piece's own ridge, or else a line along its length through its broadest part."""
    ridges = piece.shapes_of(RIDGE)
    return shapely.union_all(ridges) if ridges else _spine(piece.shape)


@lru_cache(maxsize=256)
def _spine(shape: Geometry) -> Geometry:
    legs = np.diff(shapely.get_coordinates(shapely.oriented_envelope(shape))[:3], axis=0)
    along, summit = (
        max(legs, key=lambda leg: round(np.hypot(*leg), 6)),
        shapely.maximum_inscribed_circle(shape).coords[0],
    )
    chords = shapely.get_parts(shapely.LineString([summit - along, summit + along]).intersection(shape))
    chord = min(chords, key=shapely.Point(summit).distance)
    return shapely.LineString([chord.interpolate(0.5 + way * RIDGE_SHARE / 2, normalized=True) for way in (-1, 1)])


def furnished(piece: Piece, slope: Terrain | None = None) -> Piece:
    """A piece with its slope and ridge as parts, so that they move with it."""
    kind, slope = Terrain(piece.kind), slope or slope_of(piece)
    if (kind is Terrain.TERRAINED_HILLS) != bool(slope):
        raise impossible("Terrained Hills", "Terrained Hills, and nothing else, take a slope, such as slope='brush'.")
    parts = [Part(choose(slope.value, SLOPES, "slope"), piece.shape)] if slope else []
    parts += [Part(RIDGE, ridge_of(piece))] if kind.row.screen is Screen.RIDGE else []
    return replace(piece, kind=kind.value, parts=tuple(parts))
