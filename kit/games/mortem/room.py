"""Every slide that takes a shape wholly into a region, as one region."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

NOWHERE = shapely.Polygon()
MOST_TRACKS = 3_000
PARALLEL = 1e-9  # radians


def slides_into(free: Geometry, shape: Geometry) -> Geometry:
    """The offsets at which `free` covers a polygon.

    Their border is traced while a corner of one rubs along an edge of the other. Those tracks cut the plane into
    faces that are wholly legal or wholly not, so one trial settles each face.

    >>> slides_into(shapely.box(0, 0, 10, 6), shapely.box(0, 0, 4, 4)).bounds
    (0.0, 0.0, 6.0, 2.0)
    """
    low, high = np.reshape(np.subtract(free.bounds, shape.bounds), (2, 2))
    if free.area < shape.area or (low > high).any():
        return NOWHERE
    corners = shapely.get_coordinates(shapely.orient_polygons(shape).exterior)
    walls, body = _walls(free), _edges(shapely.LinearRing(-corners))
    tracks = np.vstack([_rubbing(walls, body), _rubbing(body, walls)])
    tracks = tracks[((tracks.max(axis=1) >= low - 1e-9) & (tracks.min(axis=1) <= high + 1e-9)).all(axis=1)]
    if len(tracks) > MOST_TRACKS and not shape.equals(hull := shape.convex_hull):
        return slides_into(free, hull)  # for a very ragged shape, erring on the safe side
    faces = shapely.get_parts(shapely.polygonize([shapely.union_all(shapely.linestrings(tracks))]))
    trials = shapely.polygons(corners + shapely.get_coordinates(shapely.point_on_surface(faces))[:, None])
    shapely.prepare(free)
    legal = faces[shapely.covers(free, trials)]
    return shapely.union_all(legal) if len(legal) else NOWHERE


class _Edges(NamedTuple):
    """A row for each edge, with the solid on its left."""

    ends: np.ndarray
    headings: np.ndarray
    turns: np.ndarray  # to the left, from the edge before


@lru_cache(maxsize=32)
def _walls(free: Geometry) -> _Edges:
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(free, exterior_cw=True)))
    return _Edges(*map(np.concatenate, zip(*map(_edges, rings), strict=True)))


def _edges(ring: Geometry) -> _Edges:
    corners = shapely.get_coordinates(shapely.remove_repeated_points(ring))
    headings = np.arctan2(*np.diff(corners, axis=0).T[::-1])
    turns = (headings - np.roll(headings, 1) + np.pi) % (2 * np.pi) - np.pi
    return _Edges(np.stack([corners[:-1], corners[1:]], axis=1), headings, turns)


def _rubbing(rails: _Edges, rider: _Edges) -> np.ndarray:
    """The tracks of the rider's convex corners along those of the rails that they can touch."""
    short = (rider.headings - rails.headings[:, None] + PARALLEL) % (2 * np.pi)
    rail, corner = np.nonzero(short <= rider.turns + 2 * PARALLEL)
    return np.asarray(rails.ends[rail] + rider.ends[corner, :1])
